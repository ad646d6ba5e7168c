#include "core/features/reports/extractor.h"
#include "tests/support/describe.h"
#include "tests/support/fuzzer.h"
#include "tests/support/test.h"

using namespace pantomo;
using namespace pantomo::reports;

class ReadingRulesTest : public QObject {
    Q_OBJECT

    Lexicon lexicon_;

    /// The labels of the first report of `batch`, or "unread: " and the cause. Tooth 0 means unknown.
    QString extract(const std::vector<std::string_view>& batch, ExtractionOptions options = {}) const {
        Extractor extractor(lexicon_, std::move(options));
        extractor.surveyNumbering(batch);
        try {
            return test::describe(extractor.extract(batch.front()));
        } catch (const Unreadable& problem) {
            return "unread: " + toQt(problem.what());
        }
    }

    static void addRows(std::initializer_list<std::pair<const char*, const char*>> rows) {
        QTest::addColumn<QString>("expected");
        for (const auto& [report, expected] : rows)
            QTest::newRow(report) << expected;
    }

    void compareLabels() const {
        QFETCH(QString, expected);
        QCOMPARE(extract({QTest::currentDataTag()}), expected);
    }

private slots:
    void leavesReportUnread_data() {
        addRows({{"Pas de carie sur la dent 36.", "another language"},
                 {"Geen cariës in element 46.", "another language"},
                 {"Nessuna carie sul dente 26.", "another language"},
                 {"Ingen caries i 36.", "another language"},
                 {"Nav caries zobam 36.", "another language"},
                 {"Caries in 16.\nZahn 36: Karies distal.", "another language"},
                 {"右下6番にう蝕。", "no finding"},
                 {"NULL", "no finding"},
                 {"N/A", "no finding"},
                 {"Panoramic radiograph report\nImplant planning", "no finding"},
                 {"Caries:\nImpacted teeth:", "no finding"},
                 {"Clinical question: caries in 36?", "no finding"},
                 {"☐ caries ☐ impaction", "no finding"},
                 {"Implant planning. Report to follow.", "pending"},
                 {"Image could not be assessed.", "could not be assessed"},
                 {"Laudo pendente.", "pending"},
                 {"<finding tooth='36'>caries</finding>", "markup"},
                 {"C\\u00e1rie no 36. Dente 48 incluso.", "markup"},
                 {"CÃ¡rie no 36. Dente 48 incluso.", "markup"},
                 {"C?rie no 36. Dente 48 incluso.", "markup"},
                 {"\x1B[32mCaries in 36.", "markup"},
                 {"Caries on #14.", "FDI or Universal"},
                 {"Caries in teeth 16 and 19.", "FDI or Universal"},
                 {"Caries on #3 and #36.", "both FDI and Universal"}});
    }
    void leavesReportUnread() {
        QFETCH(QString, expected);
        const QString result = extract({QTest::currentDataTag()});
        PANTOMO_VERIFY_CONTAINS(result, "unread: ");
        PANTOMO_VERIFY_CONTAINS(result, expected);
    }

    void readsNormalResults_data() {
        addRows({{"Normal", ""},
                 {"No abnormality detected.", ""},
                 {"NAD", ""},
                 {"Sem alterações.", ""},
                 {"Sin hallazgos patológicos.", ""},
                 {"The condyles could not be assessed. Caries in 36.", "36:caries"},
                 {"Dr van der Berg, 21 Een Street\nCaries in 36.", "36:caries"}});
    }
    void readsNormalResults() { compareLabels(); }

    void leavesUnclearFindingUnknown_data() {
        addRows({{"Caries caused by the impacted 48.", "0:caries 48:included_impacted"},
                 {"The impacted 48 has caused caries.", "0:caries 48:included_impacted"},
                 {"38 is impacted, with caries in the adjacent tooth.", "0:caries 38:included_impacted"},
                 {"The upper first and second molars are carious.", "0:caries"},
                 {"There is caries in the molars and 38 is impacted.", "0:caries 38:included_impacted"},
                 {"Post in 11. Caries 36?", "0:caries 11:metallic_core"},
                 {"Post in 11, ?caries 36.", "0:caries 11:metallic_core"},
                 {"Post in 11. Caries in 36 cannot be assessed.", "0:caries 11:metallic_core"},
                 {"Caries in 36; 37 is monitored.", "0:caries 36:caries"},
                 {"The periapical lesion at 34 is not redemonstrated.", "0:periapical_rarefaction"},
                 {"There was a periapical lesion at 42; the bone is now normal.", "0:periapical_rarefaction"},
                 {"No spread of the periapical infection from 36 to 37.", "36:periapical_rarefaction"},
                 {"No evidence of a periapical lesion at 36 extending to 37.", ""},
                 {"Caries in 36? Yes.", "36:caries"},
                 {"Caries in 36? No.", ""},
                 {"Indication: caries in 36.\nTooth 36 is sound.", ""}});
    }
    void leavesUnclearFindingUnknown() { compareLabels(); }

    void readsForms_data() {
        addRows({{"Tooth 36: ☐ caries ☒ endodontic treatment", "36:endodontic_treatment"},
                 {"Tooth 36: caries ☐ endodontic treatment ☑", "36:endodontic_treatment"},
                 {"Dente 36 ( ) cárie (x) incluso ( ) raiz residual", "36:included_impacted"},
                 {"[x] Caries in 36\n[ ] Caries in 46", "36:caries"},
                 {"Caries in 36: ☐ yes ☒ no\nCaries in 46: ☒ yes ☐ no", "46:caries"},
                 {"Post in 11.\nCaries in 36: ☐ yes ☐ no", "0:caries 11:metallic_core"},
                 {"Tooth\tCaries\tImpacted\n16\tyes\tno\n48\t\tX", "16:caries 48:included_impacted"},
                 {"Dente\tCárie\tIncluso\n16\tnão\tnão", ""},
                 {"\t16\t48\nCaries\t☒\t☐\nImpacted\t☐\t☒", "16:caries 48:included_impacted"},
                 {"Tooth\tFinding\tTreatment plan\n36\tdeep caries\troot filling", "36:caries"},
                 {"Tooth\tCaries\tImpacted\n16\tyes\tno\n48\tX", "0:caries 0:included_impacted 16:caries"},
                 {"Tooth\tCaries\n3\tyes\n14\tyes\n30\tno", "16:caries 26:caries"}});
    }
    void readsForms() { compareLabels(); }

    void decidesNumberingFromBatch() {
        QCOMPARE(extract({"Teeth #1 and #16 are impacted."}), "18:included_impacted 28:included_impacted");
        QCOMPARE(extract({"Caries in 14.", "Caries in 3 and 30."}), "26:caries");
        QCOMPARE(extract({"Caries on #14.", "Caries on #46."}), "14:caries");
        QCOMPARE(extract({"Caries in the molar 14 and in 18."}), "26:caries 37:caries");
        QCOMPARE(extract({"Caries on #14 (first premolar)."}), "14:caries");
        QCOMPARE(extract({"Universal numbering is used.\nCaries in 14."}), "26:caries");
        QCOMPARE(extract({"Tooth #19 has 3 obturated canals."}), "36:endodontic_treatment");
        PANTOMO_VERIFY_CONTAINS(extract({"Caries in 14.", "Caries on #3.", "Caries in 46."}), "FDI or Universal");
        PANTOMO_VERIFY_CONTAINS(extract({"Caries on #3 and #14."}, {.numbering = Numbering::Fdi}), "set to FDI");
        PANTOMO_VERIFY_CONTAINS(extract({"Caries in 14, 46."}, {.numbering = Numbering::Universal}),
                                "set to Universal");
    }

    void sendsOnlyAnonymousFindingsToLanguageModel() {
        QStringList requests;
        const auto listPhrases = [&](const std::string& item) {
            requests += toQt(item);
            return std::vector{item};
        };
        QCOMPARE(extract({"Paciente: FULANA EXEMPLO, 36, CPF 000.000.000-00\nRua do Exemplo, 21\n\n"
                          "Nascida em 01/02/1980. Cárie no dente 46.\nFulana tem pino no dente 11.\nDente 38 incluso."},
                         {.listPhrases = listPhrases}),
                 "11:metallic_core 38:included_impacted 46:caries");
        QCOMPARE(requests.join('|'), "Cárie no dente 46.|Dente 38 incluso.");
    }

    void emptyModelReplyLeavesReportUnread() {
        const auto listNothing = [](const std::string&) { return std::vector<std::string>(); };
        PANTOMO_VERIFY_CONTAINS(extract({"Caries in 36."}, {.listPhrases = listNothing}), "listed no phrase");
    }

    void survivesFuzzedReports() {
        const test::Scratch scratch;
        test::fuzz(
            scratch / "report",
            {"Is 38 impacted? No. Both lower 8s (?) were removed after caries due to 1st molar E, not affected by",
             "Tooth\tCaries\n16\t☒\n\t16\t17\nPost\tx\t?\nTooth 36: caries ☐ post ☒. Lesion is an artefact: no"},
            [&] { extract({readFile(scratch / "report", 16 * mebibyte)}); });
    }
};

PANTOMO_TEST(ReadingRulesTest)
#include "reading_rules_test.moc"
