#include "core/domain/stored_text.h"
#include "core/domain/tooth_id.h"
#include "core/features/agreement/results.h"
#include "core/features/agreement/results_json.h"
#include "core/features/review/report_lines.h"
#include "core/features/study/package.h"
#include "core/features/study/study_events.h"
#include "core/project/storage/migrations/legacy_study_text.h"
#include "tests/support/study_fixture.h"

#include <QRegularExpression>

using namespace pantomo;

class CatalogueTest : public QObject {
    Q_OBJECT

    static const Language& language(const char* locale) { return closestLanguage({locale}); }

    /// All that a study stores and exports for programs, but for the times.
    static QString recordOfAStudy() {
        test::StudyFixture fixture(2, 11);
        Study study = fixture.create(fixture.design(SamplingMethod::ModelErrors));
        test::StudyFixture::simulate(study, "Ana");
        study.amend({.ties = TieRule::Present, .quorum = 3}, "x");
        writePackage(study, study.readerNamed("Bo").id, fixture.scratch / "bo.pantomo-reader", noProgress);
        Results results = Results::of(study);
        results.compute(Results::Intervals::Without);
        std::string record = protocolJson(results.protocol, results.history) + resultsJson(results);
        for (auto row = fixture.project.database().query("SELECT name, definition FROM conditions"); row.next();)
            record += row.text(0) + row.text(1);
        return toQt(record).remove(QRegularExpression("[0-9-]{10}T[0-9:.]+Z?"));
    }

private slots:
    void readsWhatTranslatorsToolsWrite() {
        const Catalogue catalogue(
            "# note\r\nmsgid \"\"\r\nmsgstr \"Language: es\\n\"\r\n\r\nmsgctxt \"tooth\"\r\n"
            "msgid \"Missing\"\r\nmsgstr \"Ausente\"\r\n\r\nmsgid \"\"\n\"a \\\"b\\\"\\n\"\n\"c\"\n"
            "msgstr \"\"\n\"x\"\n\"y\"\n\nmsgid \"open\"\nmsgstr \"\"\n");
        QCOMPARE(*catalogue.find("Missing", "tooth"), "Ausente");
        QCOMPARE(*catalogue.find("a \"b\"\nc"), "xy");
        QVERIFY(!catalogue.find("Missing") && !catalogue.find("open") && !catalogue.find(""));
    }

    void takesTheFirstLanguageThatItSpeaks() {
        QCOMPARE(closestLanguage({"de-DE", "pt-PT", "es"}).id, "pt_BR");
        QCOMPARE(closestLanguage({"es_MX.UTF-8"}).id, "es");
        QCOMPARE(closestLanguage({"en-GB", "ja"}).id, "en");
        QCOMPARE(closestLanguage({"C.UTF-8", "", "jam"}).id, "en");
    }

    void wordsTeethAndReports() {
        const InLanguage portuguese(language("pt"));
        QCOMPARE(toothDescription(54), "Primeiro molar decíduo superior direito");
        const test::StudyFixture fixture(0);
        Review review;
        review.verdicts = {{{36, "caries"}, Verdict::Present}, {{46, "caries"}, Verdict::Present}};
        QCOMPARE(reportLines(review, fixture.project.conditions(), Notation::Fdi).at(0), "Dentes 36 e 46: cárie.");
        const InLanguage japanese(language("ja"));
        QCOMPARE(toothDescription(74), "下顎左側第一乳臼歯");
    }

    void storesAndExportsTheSameInEveryLanguage() {
        const QString english = recordOfAStudy();
        PANTOMO_VERIFY_CONTAINS(english, "Not assessed by the model");
        for (const Language& each : languages().subspan(1)) {
            const InLanguage speaking(each);
            QCOMPARE(recordOfAStudy(), english);
        }
    }

    void showsStoredSentencesInTheReadersLanguage_data() {
        QTest::addColumn<QString>("stored");
        QTest::addColumn<QString>("shown");
        QTest::newRow("nested") << "Reason: Metallic core" << "Motivo: Perno metálico";
        QTest::newRow("a name") << "Reader 'Model' (expert) was added." << "Se añadió al lector 'Model' (experto).";
        QTest::newRow("sentences") << "The quorum changed from 2 to 3. Reason: a typo. Sorry"
                                   << "El cuórum cambió de 2 a 3. Motivo: a typo. Sorry";
        QTest::newRow("a list")
            << "Not assessed by the model, so no cases were drawn for: Root fragment, Metallic core."
            << "El modelo no los evalúa, así que no se extrajeron casos de: Resto radicular, Perno "
               "metálico.";
        QTest::newRow("unknown") << "100% my own words" << "100% my own words";
    }
    void showsStoredSentencesInTheReadersLanguage() {
        QFETCH(QString, stored);
        QFETCH(QString, shown);
        const InLanguage spanish(language("es"));
        QCOMPARE(toQt(describeStudyEvent(v2::parseLegacyStudyText(stored.toStdString()))), shown);
    }

    void keepsAProjectsOwnNameForACondition() {
        const InLanguage spanish(language("es"));
        QCOMPARE(shownCondition({"root_fragment", "Stump"}).name, "Stump");
        QCOMPARE(storedCondition({"own", "Resto radicular"}).name, "Resto radicular");
    }

    void theEngineSpeaksItToo() {
        const test::Scratch scratch;
        writeFile(scratch / "empty.png", "");
        qputenv(languageVariable, "ja");
        const test::Outcome outcome =
            test::runCli({"analyze", pathToQt(scratch / "empty.png"), "--coco", pathToQt(scratch / "out.json")});
        qputenv(languageVariable, "en");
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "ファイルが空です");
    }
};

PANTOMO_TEST(CatalogueTest)
#include "catalogue_test.moc"
