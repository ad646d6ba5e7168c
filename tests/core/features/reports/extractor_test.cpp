#include "core/features/reports/items.h"
#include "core/features/reports/phrases.h"
#include "core/features/reports/scoring.h"
#include "tests/support/describe.h"
#include "tests/support/test.h"

using namespace pantomo;
using namespace pantomo::reports;
using test::describe;

class ExtractorTest : public QObject {
    Q_OBJECT

    Lexicon lexicon_;

    QString labelsOf(std::string_view report, ExtractionOptions options = {}) const {
        return describe(Extractor(lexicon_, std::move(options)).extract(report));
    }

private slots:
    void modelWrittenItems_data() {
        QTest::addColumn<double>("lowestF1");
        QTest::newRow("linking.tsv") << 1.0;
        QTest::newRow("blind-first.tsv") << 1.0;
        QTest::newRow("blind-second.tsv") << 0.99;
        QTest::newRow("hard-wording.tsv") << 0.99;
        QTest::newRow("varied-wording.tsv") << 0.98;
        QTest::newRow("held-out-wording.tsv") << 1.0;
        QTest::newRow("development-wording.tsv") << 0.99;
        QTest::newRow("unseen-first.tsv") << 0.99;
        QTest::newRow("unseen-second.tsv") << 0.98;
    }
    void modelWrittenItems() {
        QFETCH(double, lowestF1);
        Extractor extractor(lexicon_, {});
        const Score score =
            scoreTable(test::sourcePath("tests/core/features/reports/data") / QTest::currentDataTag(), extractor);
        if (score.f1() < lowestF1)
            for (const std::string& error : score.errors)
                qWarning("%s", error.c_str());
        QCOMPARE_GE(score.f1().value(), lowestF1);
    }

    void items_data() {
        QTest::addColumn<QString>("report");
        QTest::addColumn<QString>("items");
        QTest::newRow("numbered") << "01:\tCaries in 16.\n02: Post in\nthe 21.\n3) Sinus."
                                  << "Caries in 16.|Post in the 21.|Sinus.";
        QTest::newRow("topic 11 is no tooth") << "09: a.\n10: b.\n11: Caries in 36." << "a.|b.|Caries in 36.";
        QTest::newRow("tooth 11 is no topic") << "11: caries\n12: post" << "11: caries|12: post";
        QTest::newRow("dotted tooth") << "1.4 resto radicular" << "1.4 resto radicular";
        QTest::newRow("heading") << "Caries:\n- 16\n• 26\nImpacted 38" << "Caries: 16|Caries: 26|Impacted 38";
        QTest::newRow("a gap ends a list")
            << "Caries:\n\n16\n\n26\n\n48 is impacted." << "Caries: 16|Caries: 26|48 is impacted.";
        QTest::newRow("a topic ends a list") << "01: Caries:\n16\n02: 48 is impacted." << "Caries: 16|48 is impacted.";
        QTest::newRow("numbered list") << "Caries:\n1) 16 mesial\n2) 26" << "Caries: 16 mesial|Caries: 26";
        QTest::newRow("findings before a heading")
            << "Caries in 36. Other findings:\nTooth 48: impacted." << "Caries in 36.|Tooth 48: impacted.";
        QTest::newRow("a finding with fields") << "Caries in 36:\nDepth: dentine." << "Caries in 36:|Depth: dentine.";
        QTest::newRow("a question is no finding")
            << "Caries (teeth 11 to 18):\nTooth 15: caries." << "Tooth 15: caries.";
        QTest::newRow("empty field") << "Caries:\nImpacted teeth: 38" << "Impacted teeth: 38";
        QTest::newRow("wrapped") << "There is a well-defined radiolucency around the apex of tooth\n36.\nEnd."
                                 << "There is a well-defined radiolucency around the apex of tooth 36.|End.";
    }
    void items() {
        QFETCH(QString, report);
        QFETCH(QString, items);
        QStringList found;
        for (const std::string& item : splitItems(report.toStdString()))
            found += toQt(item);
        QCOMPARE(found.join('|'), items);
    }

    void eachLabelKeepsItsSentence() {
        const auto labels = Extractor(lexicon_, {}).extract("Côndilos normais. Cárie no 3.6. Cárie generalizada.");
        QCOMPARE(describe(labels), "0:caries 36:caries");
        QCOMPARE(std::ranges::find(labels, 36, &ToothLabel::tooth)->evidence, "Cárie no 3.6.");
    }

    void universalNumbers() {
        const ExtractionOptions universal{.numbering = Numbering::Universal};
        QCOMPARE(labelsOf("Caries on #3, 14 and 30.", universal), "16:caries 26:caries 46:caries");
        QCOMPARE(labelsOf("Impacted 1 and 32.", universal), "18:included_impacted 48:included_impacted");
        QCOMPARE(labelsOf("Caries #7-10", universal), "11:caries 12:caries 21:caries 22:caries");
        QCOMPARE(labelsOf("Tooth 19 has 2 posts and a 4 mm cavity", universal), "36:caries 36:metallic_core");
        QCOMPARE(labelsOf("Retained teeth K and T", universal), "75:prolonged_retention 85:prolonged_retention");
    }

    void thePapersRule() {
        const ExtractionOptions paper{.linking = Linking::Paper};
        QCOMPARE(labelsOf("Caries in 16; post in 21.", paper), "16:caries 16:metallic_core 21:caries 21:metallic_core");
        QCOMPARE(labelsOf("No caries in 16. Missing teeth: 18.", paper), "16:caries");
    }

    void onlyListedPhrasesThatAreInTheTextCount() {
        const auto lister = [](const std::string&) {
            return std::vector<std::string>{"Metal posts.", "periapical lesion", "tooth 47", "caries in 47"};
        };
        QCOMPARE(labelsOf("Tooth 21: metal post and caries.", {.listPhrases = lister}), "0:caries 21:metallic_core");
    }

    void phrasesAreGroupedAndDecisionsOverrideTheLexicon() {
        const char* report =
            "Bone loss at 16.\nMild bone loss, 17.\nRCT 11.\nRoot fillings 12.\nRoot filling 13.\nImplant 36.";
        Extractor extractor(lexicon_, {});
        extractor.extract(report);
        const std::vector<PhraseGroup> groups = groupPhrases(extractor.phrases(), {}, 1);
        QCOMPARE(groups.size(), 2U);
        QCOMPARE(groups[0].name, "endodontic_treatment");
        QCOMPARE(groups[0].count, 3);
        QCOMPARE(groups[0].variants.size(), 2U);
        QCOMPARE(groups[1].name, "Bone loss");
        QCOMPARE(labelsOf(report, {.decisions = {{"bone loss", {"loss"}}, {"root filling", {}}}}),
                 "11:endodontic_treatment 16:loss 17:loss");
    }

    void anotherLanguageIsUnknownRatherThanHealthy() {
        const char* german =
            "Zahn 36 wurzelgefüllt, deutliche Aufhellung an der Wurzelspitze. Weisheitszähne verlagert.";
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { labelsOf(german); }), "another language");
        QCOMPARE(labelsOf("Both condyles have smooth contours and the maxillary sinuses appear clear."), "");
    }

    void usersExtendTheLexicon() {
        const test::Scratch scratch;
        writeFile(scratch / "de.txt", "version 1\n[condition caries]\nKaries, kariös*\n[negation]\nkeine\n");
        const Lexicon extended(scratch / "");
        QCOMPARE(describe(Extractor(extended, {}).extract("36 kariös. Keine Karies an 37.")), "36:caries");
        writeFile(scratch / "de.txt", "[condition caries]\n@faul\n");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { const Lexicon broken(scratch / ""); }),
                                "de.txt, line 2: the set @faul");
    }

    void otherLanguagesAreUnreadable_data() {
        QTest::addColumn<QString>("report");
        QTest::newRow("Japanese") << "36に根管充填あり。48は埋伏。";
        QTest::newRow("German") << "Zahn 36 wurzelgefüllt, 48 verlagert.";
        QTest::newRow("French")
            << "Carie profonde de la 36. La dent de sagesse 48 reste enclavée contre la racine voisine. Reste de "
               "racine au niveau de la 25. Tenon radiculaire dans la 11. Les sinus maxillaires sont clairs.";
    }
    void otherLanguagesAreUnreadable() {
        QFETCH(QString, report);
        QVERIFY_THROWS_EXCEPTION(Unreadable, labelsOf(report.toStdString()));
    }

    void aWordyReportIsStillRead() {
        QCOMPARE(labelsOf("Kensington Imaging Centre, 21 Wellington Boulevard, Northumberland\nNo periapical lesion. "
                          "No impacted teeth.\nCaries in 36."),
                 "36:caries");
        QCOMPARE(labelsOf("Northfield Imaging Centre, Department of Oral and Maxillofacial Radiology\nReferring "
                          "clinician: Doctor Whitaker\nTechnique: digital panoramic examination, standard adult "
                          "programme, adequate positioning.\nBoth condylar heads appear rounded and symmetrical. "
                          "Maxillary antra look well aerated, without mucosal thickening. Nasal septum slightly "
                          "deviated. Elongated styloid processes bilaterally. Cervical vertebrae partly "
                          "superimposed.\nCaries in 36.\nElectronically verified. This communication contains "
                          "confidential information intended solely for the addressee; unauthorised disclosure, "
                          "copying or distribution is strictly prohibited. Please correlate clinically."),
                 "36:caries");
    }
};

PANTOMO_TEST(ExtractorTest)
#include "extractor_test.moc"
