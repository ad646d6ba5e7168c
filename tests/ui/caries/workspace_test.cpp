#include "core/features/study/candidates.h"
#include "core/project/storage/case_reviews.h"
#include "tests/support/caries_teeth.h"
#include "tests/support/ui/study_window.h"
#include "ui/caries/caries_workspace.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"

#include <QCheckBox>
#include <QComboBox>

using namespace pantomo;

class CariesWorkspaceTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    std::optional<Project> project_;

    static void chooseTheEncoder(const test::StudyWindow& window) {
        QTRY_VERIFY(window.child<QAction>("cariesEvaluate")->isEnabled());
        window.child<QCheckBox>("use_resnet18")->setChecked(false);
        window.child<QCheckBox>("use_encoder")->setChecked(true);
    }
    static void finish(const test::StudyWindow& window) {
        QTRY_VERIFY_WITH_TIMEOUT(window.child<QAction>("cariesEvaluate")->isEnabled(), 120000);
        QCoreApplication::processEvents();
    }

private slots:
    /// Seven drawn radiographs, the last for testing. Their first molars are labelled carious.
    void initTestCase() {
        const QString drawn = pathToQt(scratch_ / "drawn");
        QCOMPARE(test::runCli({"synth", drawn, "--count", "7", "--width", "900", "--height", "480"}).status, 0);
        QCOMPARE(test::runCli({"import", pathToQt(scratch_ / "project"), drawn + "/images"}).status, 0);
    }
    void init() {
        const Path projectDirectory = scratch_ / QTest::currentTestFunction();
        copy(scratch_ / "project", projectDirectory, std::filesystem::copy_options::recursive);
        project_ = Project::open(projectDirectory);
        CaseStore cases(*project_);
        for (RadiographRecord record : cases.radiographs()) {
            cases.saveLabels(record.id, LabelSource::Imported, "test", {{16, "caries"}, {36, "caries"}});
            record.split = record.id == 7 ? "test" : "train";
            cases.updateDetails(record);
        }
    }

    void takesVerdictsAndKeepsTestPatientsOut() {
        const auto teethOf = [&](caries::Part part, Id radiograph) {
            std::map<int, bool> labels;
            for (const caries::LabelledTooth& tooth : caries::labelledTeeth(*project_, part).teeth)
                if (tooth.radiograph == radiograph)
                    labels[tooth.number] = tooth.carious;
            return labels;
        };
        QVERIFY(teethOf(caries::Part::Training, 7).empty() && teethOf(caries::Part::HeldOut, 1).empty());
        QVERIFY(!teethOf(caries::Part::HeldOut, 7).empty());
        const std::map<int, bool> before = teethOf(caries::Part::Training, 1);
        const auto [flipped, carious] = *before.begin();
        const int unsure = before.rbegin()->first;
        ReviewStore(*project_).append(1, "Ana", "test",
                                      {.verdicts = {{{flipped, "caries"}, carious ? Verdict::Absent : Verdict::Present},
                                                    {{unsure, "caries"}, Verdict::Unsure}}});
        const std::map<int, bool> after = teethOf(caries::Part::Training, 1);
        QCOMPARE(after.at(flipped), !carious);
        QVERIFY(!after.contains(unsure));
    }

    void aTestPatientIsScoredWithAllTheirRadiographs() {
        const Transaction undone(project_->database());
        CaseStore cases(*project_);
        for (const Id id : {1, 7}) {
            RadiographRecord record = cases.radiograph(id);
            record.patient = "same";
            cases.updateDetails(record);
        }
        QVERIFY(std::ranges::count(caries::labelledTeeth(*project_, caries::Part::HeldOut).teeth, 1,
                                   &caries::LabelledTooth::radiograph) > 0);
    }

    void evaluatesTheProjectAndRemembersIt() {
        QString headline;
        {
            const test::StudyWindow window(*project_, "caries");
            chooseTheEncoder(window);
            QVERIFY(!window.child<QAction>("cariesExport")->isEnabled());
            window.trigger("cariesEvaluate");
            finish(window);
            headline = window.text("cariesHeadline");
            PANTOMO_VERIFY_CONTAINS(headline, "in 5 folds");
            PANTOMO_VERIFY_CONTAINS(window.text("cariesCaveats"), "Enriched sample");
            QCOMPARE(window.child<ResultTableView>("cariesClassifiers")->table().rows().size(), std::size_t{36});
            QCOMPARE(window.child<ResultTableView>("cariesOverview")->table().columns().back(), "The project's model");
            window.child<QComboBox>("cariesCurve")->setCurrentIndex(1);
            QCOMPARE(window.child<ChartView>("cariesRocChart")->chart().series.size(), std::size_t{7});
            window.findChild<CariesWorkspace*>()->exportTo(scratch_ / "export");
            finish(window);
            QVERIFY(exists(scratch_ / "export/report.html"));
        }
        const test::StudyWindow again(*project_, "caries");
        QTRY_COMPARE(again.text("cariesHeadline"), headline);
    }

    void aFittedPredictorReachesReviewAndStudies() {
        const test::StudyWindow window(*project_, "caries");
        auto* workspace = window.findChild<CariesWorkspace*>();
        chooseTheEncoder(window);
        const Path predictor = scratch_ / "predictor.safetensors";
        workspace->fit(predictor);
        finish(window);
        workspace->score(predictor);
        finish(window);
        const caries::Summary scored = *caries::lastSummary(project_->folder());
        workspace->adopt(predictor);
        const CaseStore cases(*project_);
        QTRY_VERIFY_WITH_TIMEOUT(cases.modelAnalysis(7)->model.contains("caries-"), 120000);

        Protocol protocol{.conditions = {{{"caries"}}}};
        protocol.models = {cases.modelAnalysis(7)->model};
        const std::vector<Candidate> candidates = projectTeeth(*project_, protocol);
        for (std::size_t index = 0; const caries::TestedTooth& tooth : scored.evaluation.teeth) {
            const auto same =
                std::ranges::find(candidates, std::pair(std::optional<Id>(7), tooth.number),
                                  [](const Candidate& one) { return std::pair(one.radiograph, one.tooth); });
            PANTOMO_VERIFY_NEAR(same->outputs.at(0).probabilities[0], scored.evaluation.methods[0].probabilities[index],
                                1e-3);
            ++index;
        }
        window.trigger("cariesGoBack");
        QTRY_VERIFY_WITH_TIMEOUT(!cases.modelAnalysis(7)->model.contains("caries-"), 120000);
    }
};

PANTOMO_TEST(CariesWorkspaceTest)
#include "workspace_test.moc"
