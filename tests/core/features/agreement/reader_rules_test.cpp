#include "core/features/agreement/methods.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/overview.h"
#include "core/features/agreement/results_json.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/ratings_table.h"
#include "tests/core/stats/tiny_ratings.h"
#include "tests/support/test.h"

#include <nlohmann/json.hpp>

using namespace pantomo;

class ReaderRulesTest : public QObject {
    Q_OBJECT

    static Results analyse(Ratings ratings, const AnalysisPlan& plan, double minimumCompletion = 0) {
        Results results = Results::of(std::move(ratings), {});
        results.protocol.plan = plan;
        results.excludeReaders({}, minimumCompletion);
        results.compute(Results::Intervals::With);
        results.runChecks();
        return results;
    }

    const std::string truth_ = "10101010101010101010";

private slots:
    void fewPatientsSupportNoVerdict() {
        const auto analyseWith = [&](std::size_t casesPerPatient) {
            return analyse(
                test::tinyRatings({{"E1", truth_}, {"E2", truth_}, {"S1", truth_}, {"M1", truth_}}, casesPerPatient),
                {.primary = PrimaryComparison()});
        };
        QCOMPARE(describeOutcome(analyseWith(2)).headline, "M1: non-inferior to Students at the margin of 0.1.");
        QCOMPARE(describeOutcome(analyseWith(4)).verdict, ClaimVerdict::Undecided);
        QVERIFY(!analyseWith(20).primary->difference.interval);
    }

    void modelsAreNeverPooled() {
        const Ratings ratings = test::tinyRatings(
            {{"E1", truth_}, {"E2", truth_}, {"S1", truth_}, {"M1", truth_}, {"M2", "01010101010101010101"}});
        const Results unnamed = analyse(ratings, {.primary = PrimaryComparison(), .resamples = 50});
        QVERIFY(!unnamed.primary);
        const auto json = nlohmann::json::parse(resultsJson(unnamed));
        QVERIFY(!json["groups"].contains("model"));
        std::map<std::string, double> differences;
        for (const auto& entry : json["differences"])
            if (entry["difference"].is_number())
                differences[entry["first"].get<std::string>() + '-' + entry["second"].get<std::string>()] =
                    entry["difference"];
        QCOMPARE(differences, (std::map<std::string, double>{{"M1-student", 0}, {"M2-student", -2}, {"M2-M1", -2}}));
        const PrimaryComparison paired{Group::Model, Group::Model, Standard::Majority, 0, "M1", "M2"};
        QCOMPARE(describeOutcome(analyse(ratings, {.primary = paired})).headline, "M1: superior to M2.");
    }

    void shortensOwnModelNameAndWarnsOfMissingModel() {
        const test::Scratch scratch;
        const std::string name = "segmenter-01234567 classifier-89abcdef";
        writeFile(scratch / "table.csv",
                  "case,reader,group,condition,answer\nc1,Mine,model,caries,1\nc1," + name + ",model,caries,0\n");
        const Results results = analyse(readRatings(scratch / "table.csv"), {.resamples = 0});
        QCOMPARE(results.raterName(1), "Pantomo");
        PANTOMO_VERIFY_CONTAINS(toQt(methodsParagraph(results)), "The tables call it 'Pantomo'.");
        Project project = Project::openOrCreate(scratch / "project");
        importAsStudy(project, results.ratings, "Table");
        Study study = Study::named(project, "Table");
        AnalysisPlan plan = study.protocol().plan;
        plan.primary = {Group::Model, Group::Model, Standard::Majority, 0, "Mien", name};
        study.amend(plan, "two models");
        QCOMPARE(describeMissingModels(study).size(), 1U);
        PANTOMO_VERIFY_CONTAINS(toQt(describeStudy(study)), "names the model 'Mien'");
    }

    void incompleteAndFlaggedReadersAreReportedWithAndWithout() {
        Ratings ratings = test::tinyRatings({{"E1", truth_},
                                             {"E2", truth_},
                                             {"M1", truth_},
                                             {"S1", truth_},
                                             {"S2", "0101----------------"},
                                             {"S3", std::string(20, '0')},
                                             {"S4", "10101010100101010101"}});
        for (std::size_t item = 0; item < 20; ++item) {
            ratings.setSeconds(3, item, item == 0 ? 0.1 : 4);
            ratings.setSeconds(6, item, item == 0 ? 60 : 0.2);
        }
        const Results results = analyse(ratings, {.primary = PrimaryComparison(), .resamples = 100}, 0.8);
        QCOMPARE(results.listExcludedPeople(), std::vector<std::string>{"S2"});
        QCOMPARE(results.listFlaggedPeople(), (std::vector<std::string>{"S3", "S4"}));
        QVERIFY(results.quality[5].isConstant && results.quality[6].isFast);
        QCOMPARE(results.readerSets.size(), 3U);
        PANTOMO_NEAR(results.primary->difference.value, 2.0 / 3, 1e-12);
        PANTOMO_NEAR(results.readerSets[1].primary->difference.value, 1, 1e-12);
        PANTOMO_NEAR(results.readerSets[2].primary->difference.value, 0, 1e-12);
        PANTOMO_VERIFY_CONTAINS(toQt(describeOutcome(results).detail), "Without the flagged readers: 0.000");
        const QString methods = toQt(methodsParagraph(results));
        PANTOMO_VERIFY_CONTAINS(methods, "included 2 experts and 3 students");
        PANTOMO_VERIFY_CONTAINS(methods, "The minimum completion of 80% excluded 1 reader.");
    }

    void warnsIfVerdictDependsOnReadersOrMethod() {
        const Results robust =
            analyse(test::tinyRatings({{"E1", truth_}, {"E2", truth_}, {"S1", truth_}, {"M1", truth_}}),
                    {.primary = PrimaryComparison(), .resamples = 100});
        QVERIFY(listVerdictCaveats(robust).empty());
        const Results fragile =
            analyse(test::tinyRatings(
                        {{"E1", truth_}, {"E2", truth_}, {"M1", truth_}, {"S1", truth_}, {"S2", std::string(20, '0')}}),
                    {.primary = PrimaryComparison(), .resamples = 100});
        QCOMPARE(describeOutcome(fragile).verdict, ClaimVerdict::NonInferior);
        QCOMPARE(listVerdictCaveats(fragile), std::vector<std::string>{"The verdict depends on the interval's method"});
        PANTOMO_VERIFY_CONTAINS(toQt(describeOutcome(fragile).detail), "By the Obuchowski-Rockette method: 0.500");
        const Results superior =
            analyse(test::tinyRatings(
                        {{"E1", truth_}, {"E2", truth_}, {"M1", truth_}, {"S1", truth_}, {"S2", std::string(20, '0')}}),
                    {.primary = PrimaryComparison{.margin = 0}, .resamples = 100, .readers = ReaderEffect::Fixed});
        QVERIFY(std::ranges::contains(superior.caveats(), "The verdict depends on which readers are included"));
    }

    /// The limits are those of R's binom.test(10, 10) and binom.test(0, 10).
    void extremeRatesHaveExactIntervals() {
        const Results results = analyse(
            test::tinyRatings({{"E1", truth_}, {"E2", truth_}, {"M1", std::string(20, '1')}}), {.resamples = 100});
        const DiagnosticRates& rates = results.figures.against(Standard::Majority).group(Group::Model)->rates;
        QCOMPARE_LT(std::abs(rates.sensitivity.interval->low - 0.6915029), 1e-7);
        QCOMPARE_LT(std::abs(rates.specificity.interval->high - 0.3084971), 1e-7);
    }

    void methodsReportTheRecordNotThePlan() {
        Ratings ratings = test::tinyRatings({{"E1", "111100"}, {"E2", "000100"}, {"S1", "111100"}, {"A", "1-----"}}, 2);
        ratings.setRepeat(2, 0, 1, Answer::Present);
        Results results = analyse(ratings, {.ties = TieRule::Adjudicate, .resamples = 0});
        results.protocol.repeats = 4;
        const QString methods = toQt(methodsParagraph(results));
        PANTOMO_VERIFY_CONTAINS(methods, "3 ties, 1 were adjudicated and 2 were left out");
        PANTOMO_VERIFY_CONTAINS(methods, "1 reader read 1 of the cases a second time");
        results.history.record = {.patientCount = 3, .radiographCount = 4};
        PANTOMO_VERIFY_CONTAINS(toQt(methodsParagraph(results)), "4 radiographs of 3 patients");
        results.history.record = {.patientCount = 4, .radiographCount = 4, .anonymousRadiographCount = 4};
        PANTOMO_VERIFY_CONTAINS(toQt(methodsParagraph(results)), "4 radiographs without patient identifiers");
    }

    void importedStudyKeepsArmsRatingsAndAdjudicators() {
        const test::Scratch scratch;
        writeFile(scratch / "table.csv",
                  "case,reader,group,condition,answer,arm,grade,confidence,seconds,excluded\n"
                  "c001,Ana,expert,caries,1,,2\nc001,Bo,expert,caries,0,,0\n"
                  "c001,Di,student,caries,0,unaided,0,-1,4.5\nc001,Di,student,caries,1,aided,3,2.25,3\n"
                  "c001,Ed,student,caries,1,,,,,1\nc001,Ana,adjudicator,caries,1\n");
        const Ratings ratings = readRatings(scratch / "table.csv");
        QCOMPARE(ratings.getAdjudicatingExpert(0, 0), 0U);
        Project project = Project::openOrCreate(scratch / "project");
        importAsStudy(project, ratings, "Table");
        Study study = Study::named(project, "Table");
        const auto getSortedLines = [](const Ratings& some) {
            QStringList lines = toQt(ratingsCsv(some)).split('\n');
            lines.sort();
            return lines;
        };
        QCOMPARE(getSortedLines(study.ratings()), getSortedLines(ratings));
        QCOMPARE(importIntoStudy(study, ratings).known, 6);
    }
};

PANTOMO_TEST(ReaderRulesTest)
#include "reader_rules_test.moc"
