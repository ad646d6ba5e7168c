#include "core/features/demo/demo_project.h"
#include "core/features/study/study.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/project/analysis/engine.h"
#include "core/project/storage/case_store.h"
#include "tests/support/describe.h"
#include "tests/support/test.h"

using namespace pantomo;

class DemoProjectTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    std::optional<Project> project_;

private slots:
    void initTestCase() {
        demo::buildProject(scratch_ / "João 歯/demo/", noProgress);
        project_ = Project::open(scratch_ / "João 歯/demo");
    }

    void predictionsComeFromTheModels() {
        QVERIFY(project_->isSynthetic());
        const CaseStore cases(*project_);
        QCOMPARE(cases.radiographs().size(), demo::radiographCount);
        const Analysis stored = cases.modelAnalysis(1).value();
        const Analysis fresh = Engine().analyse(cases.radiograph(1).file);
        QCOMPARE(stored.model, fresh.model);
        QCOMPARE(stored.teeth.size(), fresh.teeth.size());
        for (const Tooth& tooth : fresh.teeth)
            QVERIFY(std::ranges::find(stored.teeth, tooth.number, &Tooth::number)->mask == tooth.mask);
    }

    void theSegmenterFindsTheDrawnTeeth() {
        const Analysis found = CaseStore(*project_).modelAnalysis(1).value();
        const std::vector<Tooth> drawn = synth::drawPanoramic(demo::firstSeed).teeth;
        const auto right = std::ranges::count_if(drawn, [&](const Tooth& tooth) {
            const auto match = std::ranges::find(found.teeth, tooth.number, &Tooth::number);
            return match != found.teeth.end() && intersectionOverUnion(match->mask, tooth.mask) > 0.5;
        });
        QCOMPARE_GE(right, std::ssize(drawn) - 2);
    }

    void theReportsReadBackAsTheTruth() {
        for (std::size_t index = 0; index < demo::radiographCount; ++index) {
            const auto reported = CaseStore(*project_).labels(static_cast<Id>(index) + 1, LabelSource::Report);
            QCOMPARE(test::describe(reported.value()),
                     test::describe(synth::drawPanoramic(demo::firstSeed + index, {400, 210}).labels()));
        }
    }

    void simulatedReadersErrAndOnePlaceIsFree() {
        const Study study = Study::named(*project_, "");
        const Ratings ratings = study.ratings();
        const std::size_t truth = ratings.firstMember(Group::Report).value();
        std::map<Group, double> errorsEach;
        for (const Group group : {Group::Expert, Group::Student}) {
            for (const std::size_t rater : ratings.members(group)) {
                QCOMPARE(ratings.raters()[rater].simulated, ratings.raters()[rater].name != "You");
                QCOMPARE(ratings.hasAnswered(rater), ratings.raters()[rater].simulated);
                for (std::size_t condition = 0; condition < ratings.conditions().size() && ratings.hasAnswered(rater);
                     ++condition)
                    for (std::size_t item = 0; item < ratings.cases().size(); ++item)
                        if (ratings.answers(rater, condition)[item] != ratings.answers(truth, condition)[item])
                            errorsEach[group] += group == Group::Expert ? 1.0 / 4 : 1.0 / 5;
            }
        }
        QCOMPARE_GT(errorsEach[Group::Expert], 1);
        QCOMPARE_GT(errorsEach[Group::Student], errorsEach[Group::Expert]);
    }

    void cancellingLeavesNothing() {
        const auto cancel = [](std::size_t done, std::size_t) {
            if (done == 1)
                throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, demo::buildProject(scratch_ / "stopped/demo", cancel));
        QVERIFY(std::filesystem::is_empty(scratch_ / "stopped"));
    }

    void anExistingProjectIsNeverOverwritten() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { demo::buildProject(project_->folder(), noProgress); }),
                                "new or empty folder");
    }
};

PANTOMO_TEST(DemoProjectTest)
#include "demo_project_test.moc"
