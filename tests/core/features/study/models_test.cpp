#include "core/features/study/model_table.h"
#include "core/features/study/study_events.h"
#include "tests/support/fuzzer.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

/// Named models, model tables and the radiographs that a study leaves out.
class ModelsTest : public QObject {
    Q_OBJECT

    static ModelTable readTable(test::StudyFixture& fixture, const std::string& text, const char* name = "Mine") {
        writeFile(fixture.scratch / "model.csv", text);
        return readModelTable(fixture.project, fixture.scratch / "model.csv", name, 0.3);
    }

private slots:
    void eachModelIsItsOwnReader() {
        test::StudyFixture fixture(2);
        CaseStore store(fixture.project);
        Analysis outside = *store.modelAnalysis(1);
        outside.model = "Outside";
        for (Tooth& tooth : outside.teeth)
            tooth.predictions = {{"endodontic_treatment", 0.96875, 0.25}};
        store.saveTeeth(1, LayerKind::OutsideModel, outside);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 36}, {2, 36}};
        design.protocol.plan.primary = PrimaryComparison();
        const Study study = fixture.create(design);
        QCOMPARE(study.protocol().models, (std::vector<std::string>{"Outside", "CANARY model"}));
        QCOMPARE(study.protocol().plan.primary->firstName, "Outside");
        const Ratings ratings = study.ratings();
        const std::size_t shared = study.store().cases()[0].radiograph == 1 ? 0 : 1;
        QCOMPARE(ratings.probabilities(0, 0)[shared], 0.96875);
        QCOMPARE(ratings.answers(0, 1)[shared], Answer::None);     // not filled in across conditions
        QCOMPARE(ratings.answers(0, 0)[1 - shared], Answer::None); // nor across cases
        QVERIFY(isDecided(ratings.answers(1, 0)[shared]) && ratings.probabilities(1, 0)[shared] != 0.96875);

        design.protocol.name = "Chosen";
        design.protocol.models = {"CANARY model"};
        QCOMPARE(fixture.create(design).ratings().members(Group::Model).size(), 1U);
        design.protocol.models = {"Other"};
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { drawCases(fixture.project, design); }), "there are: Outside");
    }

    void trainingPatientsAreLeftOutByDefault() {
        test::StudyFixture fixture(4); // radiograph 1 is in the training split, and 2 is of the same patient
        StudyDesign design = fixture.design();
        design.protocol.sampling = {.method = SamplingMethod::Random, .randomCases = 60, .split = ""};
        const Study study = fixture.create(design);
        QVERIFY(std::ranges::all_of(study.store().cases(), [](const StudyCase& item) { return item.radiograph > 2; }));
        QCOMPARE(describeStudyEvents(study.protocol().notes),
                 "Radiographs left out because a model was trained on their patients: 2.");
        design.protocol.name = "Flagged";
        design.protocol.sampling.includesTraining = true;
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudyEvents(fixture.create(design).protocol().notes)), "optimistic");
    }

    void burnedInTextIsLeftOutAndCounted() {
        test::StudyFixture fixture(3);
        const Study earlier = fixture.create(fixture.design());
        fixture.project.database().run("UPDATE radiographs SET burned_in_text = ? WHERE id = 2",
                                       BurnedInText::Unchecked);
        const Selection selection = drawCases(fixture.project, fixture.design());
        QVERIFY(std::ranges::all_of(selection.cases, [](const Candidate& item) { return item.radiograph == 3; }));
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudyEvents(selection.notes)), "burned-in text: 1.");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { earlier.requireReleasedImages(); }), "case c0");
    }

    void tableJoinsAStudyWithoutFreezingIt() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{2, 36}, {2, 11}};
        Study study = fixture.create(design);
        const std::string header = "Image;FDI;Condition;Probability\n";
        const ModelTable table = readTable(fixture, header + "scans/CANARY-1.jpg;36;Metallic core;0,35\n"
                                                             "elsewhere;36;caries;0,9\nCANARY-1;36;freckles;1\n");
        const ImportSummary summary = importModelTable(study, table);
        using enum ImportSummary::Unit;
        using enum ImportSummary::Outcome;
        QCOMPARE(summary.getCount(Row, Skipped), 2U);
        QCOMPARE(summary.getCount(Tooth, Imported), 1U);
        const Ratings ratings = study.ratings();
        const std::size_t rater = ratings.raters().size() - 1;
        const std::size_t item = study.store().cases()[0].tooth == 36 ? 0 : 1;
        QCOMPARE(ratings.raters()[rater].name, "Mine");
        QCOMPARE(ratings.answers(rater, 5)[item], Answer::Present);
        QCOMPARE(ratings.probabilities(rater, 5)[item], 0.35);
        QCOMPARE(ratings.answers(rater, 5)[1 - item], Answer::None);
        QVERIFY(study.history().frozen.empty());
        QCOMPARE(importModelTable(study, table).getCount(Tooth, Imported), 0U);
        const ModelTable changed = readTable(fixture, header + "CANARY-1;36;metallic_core;0,1\n");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { importModelTable(study, changed); }), "other values");
    }

    void wideTableHoldsCallsOrProbabilities() {
        test::StudyFixture fixture(1);
        const ModelTable table = readTable(
            fixture,
            "radiograph,tooth,caries,metallic_core,note\nCANARY-0,36,0.2,1,x\nCANARY-0,11,1,no,\nCANARY-0,12,,NA,\n");
        QCOMPARE(table.values.size(), 4U);
        QCOMPARE(table.values.at({1, 11, "caries"}).probability, 1.0);
        QCOMPARE(table.values.at({1, 36, "caries"}).answer, Answer::Absent);
        QVERIFY(table.values.at({1, 36, "metallic_core"}) == ModelTable::Value{Answer::Present});
        QVERIFY(table.values.at({1, 11, "metallic_core"}) == ModelTable::Value{Answer::Absent});
    }

    void badRowsAreRefusedByLine() {
        test::StudyFixture fixture(1);
        const auto getError = [&](const std::string& rows) {
            return test::errorOf([&] { readTable(fixture, "radiograph,tooth,condition,probability\n" + rows); });
        };
        PANTOMO_VERIFY_CONTAINS(getError("CANARY-0,36,caries,82\n"), "line 2: '82' is not a probability");
        PANTOMO_VERIFY_CONTAINS(getError("CANARY-0,19,caries,0.5\n"), "line 2: '19' is not an FDI");
        PANTOMO_VERIFY_CONTAINS(getError("CANARY-0,36,caries,0.5\nCANARY-0,36,caries,0.6\n"), "value in line 2");
        PANTOMO_VERIFY_CONTAINS(getError("other,36,caries,0.5\n"), "no row gives a value");
    }

    void mutatedTablesNeverCrash() {
        test::StudyFixture fixture(1);
        const Path file = fixture.scratch / "fuzzed.csv";
        test::fuzz(file,
                   {"radiograph,tooth,condition,probability,answer\nCANARY-0,36,caries,0.5,1\n",
                    "image;fdi;caries\nCANARY-0.png;11;0,25\n"},
                   [&] { readModelTable(fixture.project, file, "Mine"); });
        QCOMPARE(readTable(fixture, "image,fdi,caries\nCANARY-0,11,1\n").values.size(), 1U);
    }

    void tableModelSelectsTheCases() {
        test::StudyFixture fixture(1);
        std::string text = "radiograph,tooth,endodontic_treatment\n";
        for (const int tooth : fdi::permanent())
            text += "CANARY-0," + std::to_string(tooth) + (tooth < 20 ? ",0.9\n" : ",0.1\n");
        StudyDesign design = fixture.design(SamplingMethod::ModelErrors);
        design.protocol.conditions.resize(1);
        design.protocol.sampling.split.clear();
        design.modelTables = {readTable(fixture, text)};
        const Study study = fixture.create(design);
        QCOMPARE(study.protocol().models.front(), "Mine");
        QVERIFY(study.store().cases().size() >= 2);
        for (const StudyCase& item : study.store().cases())
            QCOMPARE(item.tooth < 20, item.stratum.ends_with("positive"));
    }
};

PANTOMO_TEST(ModelsTest)
#include "models_test.moc"
