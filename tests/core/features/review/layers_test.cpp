#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/case_document.h"
#include "core/features/review/report_lines.h"
#include "core/features/review/tooth_edits.h"
#include "core/features/review/worklist_query.h"
#include "tests/core/features/review/review_fixture.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

void renumber(CaseDocument& document, int tooth, int newId) {
    document.edit("renumber", [&](Review& review) { edits::renumber(review, tooth, newId); });
}

} // namespace

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void analysisIsKeptWithOutlinesAndImplants() {
        SampleProject sample;
        Analysis analysis = sampleAnalysis();
        analysis.teeth.front().predictions.back().outline = filled({40, 30, 5, 7});
        analysis.teeth.push_back({toothId(46, ToothKind::Implant), filled(sampleBox(46)), 0.9});
        sample.cases.saveAnalysis(1, analysis);
        QVERIFY(sample.cases.modelAnalysis(1) == analysis);
    }

    void analysisIsKeptWithItsHeatMaps() { QVERIFY(SampleProject().cases.modelAnalysis(1) == sampleAnalysis()); }

    void reanalysisLeavesAPersonsWork() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        const Mask corrected = filled({sampleBox(36).x, 210, 40, 150});
        document.edit("correct", [&](Review& review) { edits::setOutline(review, 36, corrected); });
        judge(document, {36, "caries"}, Verdict::Absent);

        Analysis second = sampleAnalysis(); // it mixes up 36 and 37, and is surer of the caries
        for (Tooth& tooth : second.teeth)
            if (tooth.number == 36 || tooth.number == 37) {
                tooth.number = 73 - tooth.number;
                tooth.predictions[1].probability += 0.125;
            }
        sample.cases.saveAnalysis(1, second);
        sample.cases.saveTeeth(1, LayerKind::ImportedTeeth, second);

        QVERIFY(document.reload());
        QCOMPARE(document.review().verdict({36, "caries"}), Verdict::Absent);
        const Analysis current = *sample.cases.currentTeeth(1);
        QVERIFY(findTooth(current, 36)->mask == corrected);
        QCOMPARE(findTooth(current, 36)->prediction("caries")->probability, 0.945);
        QVERIFY(findTooth(*sample.cases.modelAnalysis(1), 37)->mask == filled(sampleBox(36)));
        QCOMPARE(sample.cases.layers(1).size(), 4U);
    }

    void eachPersonHasTheirOwnLayer() {
        SampleProject sample;
        CaseDocument ana(sample.project, 1, "Ana");
        renumber(ana, 47, 46);
        judge(ana, {36, "caries"});
        CaseDocument bo(sample.project, 1, "Bo'; --");
        QVERIFY(bo.review().verdicts.empty());
        QVERIFY(findTooth(bo.teeth(), 46)); // he starts from the corrected outlines
        judge(bo, {36, "caries"}, Verdict::Absent);
        QCOMPARE(ReviewStore(sample.project).load(1, "Ana").verdict({36, "caries"}), Verdict::Present);
        QVERIFY(findTooth(*sample.cases.currentTeeth(1), 46));
    }

    void undoingEverythingFollowsTheModelAgain() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        renumber(document, 47, 46);
        document.undo();
        QVERIFY(sample.cases.currentTeeth(1) == sampleAnalysis());
        const std::vector<Revision> history = ReviewStore(sample.project).history(1);
        QCOMPARE(history.size(), 2U);
        document.restore(history.front().id);
        QVERIFY(findTooth(*sample.cases.currentTeeth(1), 46));
    }

    void labelsOfOutlinesFollowThemAndThoseOfReportsDoNot() {
        SampleProject sample;
        sample.cases.saveLabels(1, LabelSource::Imported, "set", {{47, "caries"}}, {{47, filled(sampleBox(47))}});
        sample.cases.saveLabels(1, LabelSource::Report, "report", {{47, "caries"}});
        CaseDocument document(sample.project, 1, "Ana");
        renumber(document, 47, 46);
        QVERIFY(document.label({46, "caries"}, LabelSource::Imported));
        QVERIFY(document.label({47, "caries"}, LabelSource::Report));
    }

    void implantsStayOutOfStudies() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        renumber(document, 36, toothId(36, ToothKind::Implant));
        QVERIFY(findTooth(document.teeth(), 236)->predictions.empty());
        QCOMPARE(sample.cases.currentTeeth(1)->teeth.size(), 29U);
    }

    void failedSaveChangesNothing() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        judge(document, {36, "caries"});
        const Review before = document.review();
        sample.project.database().script("PRAGMA max_page_count = 1");
        const std::string note(200000, 'x');
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { document.setField("note", field::notes, note); }), "disk is full");
        QVERIFY(document.review() == before && document.undoAction() == "judge");
        Project reopened = Project::open(sample.project.folder());
        QVERIFY(ReviewStore(reopened).load(1, "Ana") == before);
    }

    void secondWindowIsNeverOverwritten() {
        SampleProject sample;
        Project other = Project::open(sample.project.folder());
        CaseDocument first(sample.project, 1, "Ana");
        CaseDocument second(other, 1, "Ana");
        renumber(first, 47, 46);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { judge(second, {36, "caries"}); }), "another window");
        QVERIFY(second.reload() && second.review() == first.review());
    }

    void numberedFormListsConfirmedFindingsByCondition() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        for (const Finding& finding :
             {Finding{18, missingTooth}, {46, missingTooth}, {13, "included_impacted"}, {38, "included_impacted"}})
            judge(document, finding);
        judge(document, {11, "caries"}, Verdict::Unsure);
        document.setField("note", field::notes, "Mild bone loss.\n");
        document.signOff();
        QVERIFY(document.undoAction().empty());
        QCOMPARE(numbered(sample.buildReport().text.numberedLines),
                 Lines({"01: Missing teeth: 18 and 46.", "02: Teeth 13 and 38: included and impacted.",
                        "03: Mild bone loss.", "04: Tooth 11: Possible caries."}));
    }

    void worklistFiltersAndSorts() {
        SampleProject sample(3);
        Analysis doubtful = sampleAnalysis();
        doubtful.teeth[0].predictions[1].probability = 0.39;
        sample.cases.saveAnalysis(3, doubtful);
        CaseDocument document(sample.project, 2, "Ana");
        judge(document, {36, "caries"}, Verdict::Absent);
        const auto rows = WorklistStore(sample.project).rows();
        using Places = std::vector<std::size_t>;
        QCOMPARE(selectRows(rows, {"CASE2"}), Places({1}));
        QCOMPARE(selectRows(rows, {.status = CaseStatus::InProgress}), Places({1}));
        QCOMPARE(selectRows(rows, {.condition = "caries"}), Places({0, 2}));
        QCOMPARE(selectRows(rows, {.condition = "caries", .unaided = true}), Places());
        QCOMPARE(selectRows(rows, {.order = WorklistOrder::Uncertainty}), Places({2, 0, 1}));
    }

    void earlierRadiographsNeedTheSamePatient() {
        SampleProject sample(3);
        const std::array<std::pair<const char*, const char*>, 3> details = {
            {{"Ana", "2024-05-01"}, {"Ana", "2019-01-01"}, {"Bo", "2018-01-01"}}};
        for (RadiographRecord record : sample.cases.radiographs()) {
            record.patient = "7";
            std::tie(record.patientName, record.date) = details.at(record.id - 1);
            sample.cases.updateDetails(record);
        }
        const auto earlier = sample.cases.earlierRadiographs(sample.cases.radiograph(1));
        QVERIFY(earlier.size() == 1 && earlier.front().id == 2);
        QVERIFY(sample.cases.earlierRadiographs(sample.cases.radiograph(2)).empty());
    }

    void aVerdictWaitsForTheAnalysis() {
        SampleProject sample;
        const Id id = sample.cases.addRadiograph({0, "new", "new.png", sample.cases.radiograph(1).file, 900, 400});
        CaseDocument document(sample.project, id, "Ana");
        QVERIFY_THROWS_EXCEPTION(EditError, judge(document, {48, missingTooth}));
        sample.cases.saveAnalysis(id, sampleAnalysis());
        document.reload();
        QCOMPARE(document.teeth().teeth.size(), 30U);
    }

    void theDraftListsWhatTheSignatureWill() {
        PatientProject sample;
        Analysis imported = sampleAnalysis();
        imported.teeth.push_back({toothId(46, ToothKind::Implant), filled(sampleBox(46))});
        sample.cases.saveTeeth(1, LayerKind::ImportedTeeth, imported);
        CaseDocument document(sample.project, 1, "Ana");
        const auto lines = [&] { return buildCaseReport(sample.project, document, Notation::Fdi).text.numberedLines; };
        QCOMPARE(lines(), Lines());
        judge(document, {toothId(46, ToothKind::Implant), implantFinding});
        QCOMPARE(lines(), Lines({"Implant in the region of 46."}));
        judge(document, {11, "resorption"}); // as a model of another project predicts it
        document.signOff();
        QCOMPARE(lines(), Lines({"Implant in the region of 46.", "Tooth 11: resorption."}));
    }

    void everyModelThatAnsweredIsNamed() {
        SampleProject sample;
        Analysis outside = sampleAnalysis();
        outside.model = "HTC";
        sample.cases.saveTeeth(1, LayerKind::OutsideModel, outside);
        QCOMPARE(sample.cases.currentTeeth(1)->model, "HTC");
        for (Tooth& tooth : outside.teeth)
            tooth.predictions.pop_back();
        sample.cases.saveTeeth(1, LayerKind::OutsideModel, outside);
        QCOMPARE(sample.cases.currentTeeth(1)->model, "HTC + " + sampleAnalysis().model);
    }
};

PANTOMO_TEST(LayersTest)
#include "layers_test.moc"
