#include "core/features/study/web/html_package.h"
#include "core/features/study/web/page_texts.h"
#include "tests/support/web/http_client.h"
#include "tests/support/web/web_fixture.h"

#include <QRegularExpression>
#include <format>
#include <nlohmann/json.hpp>

using namespace pantomo;

/// Searches everything that a reader receives for what they must not know.
class BlindingTest : public QObject {
    Q_OBJECT

    /// The package, and the headers and bodies of every route.
    static QString collectReaderBytes(const Study& study, const StudyServer& server, const std::string& name) {
        PageImageCache images;
        const Id reader = study.readerNamed(name).id;
        std::string bytes = renderHtmlPackage(study, reader, images);
        std::vector<std::string> routes{"", "/feedback", "/practice", "/answers", "/example/0", "/image/0"};
        for (const StudyTask& task : study.store().tasks(reader))
            routes.append_range(std::array{"/image/" + task.token, "/whole/" + task.token});
        const std::string link = test::WebFixture::getLink(study, server, name);
        for (const std::string& route : routes) {
            const test::HttpReply reply = test::sendRequest(link + route);
            bytes += std::format("{}\n{}{}", reply.status, reply.headers, reply.body);
        }
        return toQt(bytes + test::sendRequest(link + "/answers", "{}").body);
    }

    static QString removeBase64(QString text) { return text.remove(QRegularExpression("[A-Za-z0-9+/]{40,}")); }

private slots:
    void holdsNoIdentifier() {
        test::WebFixture fixture;
        StudyDesign design = fixture.makeDesign();
        design.protocol.sampling.method = SamplingMethod::ModelErrors;
        design.protocol.view.wholeImage = true;
        design.protocol.repeats = design.protocol.practice = 1;
        Study study = fixture.create(design);
        study.addReader({"CANARY reader", Group::Student});
        const QString bytes = removeBase64(collectReaderBytes(study, *fixture.startServer(study), "Di"));
        QStringList secrets{"CANARY", "0.4375", "\"aid\":", "\"consensus\":", pathToQt(fixture.project.folder())};
        for (const StudyCase& item : study.store().cases())
            secrets << toQt('"' + item.code + '"') << toQt('"' + item.patient + '"');
        for (const StudyCase& item : study.store().cases())
            if (!item.practice)
                secrets << toQt(item.stratum);
        for (const StudyTask& task : study.store().tasks(study.readerNamed("Ana").id))
            secrets << toQt(task.token);
        QVERIFY(bytes.contains("bitDepth"));
        for (const QString& secret : secrets)
            QVERIFY2(!bytes.contains(secret), qPrintable(secret));
    }

    /// Stronger than a search: whatever the encoding, no byte may depend on the secrets.
    void isIndependentOfPredictionsLabelsAndOtherReaders() {
        test::WebFixture fixture;
        StudyDesign design = fixture.makeDesign();
        design.protocol.practice = 1;
        const Study study = fixture.create(design);
        ProjectReading(study, study.readerNamed("Di").id).answer(0, decodeAnswers("100"), 1000); // the practice case
        const auto server = fixture.startServer(study);
        const QString before = collectReaderBytes(study, *server, "Di");
        test::WebFixture::answerCases(study, "Ana", {"111", "101", "000", "011"});
        Database& database = fixture.project.database();
        database.run("UPDATE study_responses SET answers = iif(answers = '111', '000', '111'), probabilities = "
                     "'0.9 0.9 0.9 ' WHERE reader != ?",
                     study.readerNamed("Di").id);
        database.run(
            "UPDATE study_cases SET stratum = 'x', patient = 'y', source = 'z', code = code || '0', tooth = 11");
        QVERIFY(collectReaderBytes(study, *server, "Di") == before);
        ProjectReading(study, study.readerNamed("Di").id).answer(1, decodeAnswers("100"), 1000);
        QVERIFY(collectReaderBytes(study, *server, "Di") != before);
    }

    void showsModelOnlyInAidedSession() {
        test::WebFixture fixture;
        Study study = fixture.create(fixture.makeCrossoverDesign(28));
        const std::string unaided = test::WebFixture::findStudentInArm(study, "unaided");
        const std::string aided = test::WebFixture::findStudentInArm(study, "aided");
        const auto server = fixture.startServer(study);
        const QString unaidedBytes = removeBase64(collectReaderBytes(study, *server, unaided));
        QVERIFY(!unaidedBytes.contains("\"aid\":") && !unaidedBytes.contains("Use the model."));
        const QString aidedBytes = removeBase64(collectReaderBytes(study, *server, aided));
        QVERIFY(aidedBytes.contains("\"aid\":") && !aidedBytes.contains("CANARY"));

        const Id reader = study.readerNamed(unaided).id;
        const std::string link = test::WebFixture::getLink(study, *server, unaided);
        test::WebFixture::answerCases(study, unaided, std::vector<std::string>(test::WebFixture::caseCount, "000"));
        const nlohmann::json washout = test::parsePageData(test::sendRequest(link).body);
        QVERIFY(washout["cases"].empty() && !washout["opensAt"].get<std::string>().empty());
        QCOMPARE(test::sendRequest(link + "/image/" + study.store().tasks(reader).back().token).status, 404);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writeHtmlPackage(study, reader, fixture.scratch / "a.html"); }),
                                "washout");
    }

    void loadsNothingFromElsewhere() {
        test::WebFixture fixture;
        const Study study = fixture.create(fixture.makeDesign());
        PageImageCache images;
        const QString html = removeBase64(toQt(renderHtmlPackage(study, study.readerNamed("Di").id, images)));
        QVERIFY(html.contains("default-src 'none'") && !html.contains("connect-src") && !html.contains("unsafe-"));
        QVERIFY(!html.contains("://") && !html.contains("innerHTML"));
    }

    void definesEveryTextThatThePageUses() {
        const std::map<std::string, std::string> texts = getPageTexts();
        const QRegularExpression use("(?:translate\\(|data-text=|data-label=)\"(\\w+)\"");
        int useCount = 0;
        for (const auto& entry : std::filesystem::directory_iterator(test::sourcePath("resources/web"))) {
            for (const QRegularExpressionMatch& match : use.globalMatch(toQt(readFile(entry.path(), mebibyte)))) {
                QVERIFY2(texts.contains(match.captured(1).toStdString()), qPrintable(match.captured(1)));
                ++useCount;
            }
        }
        QCOMPARE_GT(useCount, 40);
    }
};

PANTOMO_TEST(BlindingTest)
#include "blinding_test.moc"
