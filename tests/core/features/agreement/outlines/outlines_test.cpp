#include "core/domain/tooth_matching.h"
#include "core/features/agreement/outlines/consensus.h"
#include "core/features/agreement/outlines/mask_fusion.h"
#include "core/features/agreement/outlines/outline_agreement.h"
#include "core/features/review/case_document.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/blind_outlining.h"
#include "tests/support/project/sample_case.h"

#include <array>

using namespace pantomo;
using namespace pantomo::test;

class OutlinesTest : public QObject {
    Q_OBJECT

    static constexpr std::array sites = {16, 15, 14, 36, 37, 38};

    /// Outlines the first teeth of `sites`, moved right by `offset` pixels, with the given numbers.
    static void annotate(SampleProject& sample, Id radiograph, const std::string& person,
                         const std::vector<int>& numbers, int offset = 0, bool isFinished = true) {
        CaseDocument(sample.project, radiograph, person).edit("outline", [&](Review& review) {
            review.teeth.clear();
            for (std::size_t index = 0; index < numbers.size(); ++index) {
                Box box = sampleBox(sites.at(index));
                box.x += offset;
                review.teeth[numbers[index]] = filled(box);
            }
            if (isFinished)
                review.fields[field::outlinesFinished] = "1";
        });
    }

    static OutlineAgreement measure(SampleProject& sample, const AnnotationSelection& selection = {}) {
        return measureOutlineAgreement(sample.project, selection, {200}, noProgress);
    }

private slots:
    /// The expected values are from SimpleITK 2.6.0: STAPLEImageFilter, LabelVoting and
    /// LabelOverlapMeasuresImageFilter.
    void fusionMatchesSimpleItk() {
        const std::vector<Mask> masks = {filled({10, 10, 20, 30}), filled({12, 8, 20, 30}), filled({9, 12, 24, 26}),
                                         filled({14, 14, 12, 20}), filled({6, 10, 22, 34})};
        const std::array sensitivities = {0.99999975, 0.85314988, 0.88092322, 0.40665242, 0.90544098};
        const std::array specificities = {0.99571339, 0.95786382, 0.95454102, 1.0, 0.90670747};
        const StapleResult staple = fuseByStaple(masks, {0, 0, 48, 60});
        for (std::size_t index = 0; index < masks.size(); ++index) {
            QCOMPARE_LT(std::abs(staple.sensitivities[index] - sensitivities.at(index)), 1e-6);
            QCOMPARE_LT(std::abs(staple.specificities[index] - specificities.at(index)), 1e-6);
        }
        QCOMPARE(staple.mask.area(), 596);
        QCOMPARE(fuseByMajority(masks).area(), 552);
        QCOMPARE(computeDice(masks[0], masks[2]), 0.8496732026143791);
        QVERIFY(fuseByStaple({masks[0], masks[0]}, masks[0].box()).mask == masks[0]);
    }

    /// The expected values are from statsmodels' fleiss_kappa and scikit-learn's cohen_kappa_score.
    void kappasMatchStatsmodelsAndScikitLearn() {
        SampleProject sample(2);
        setBlindStart(sample.project, BlindStart::Empty);
        const std::vector<int> correct(sites.begin(), sites.end());
        annotate(sample, 1, "A", correct);
        annotate(sample, 2, "A", correct);
        annotate(sample, 1, "B", correct, 4);
        annotate(sample, 2, "B", {17, 16, 15, 36, 37, 38}, 4);
        annotate(sample, 1, "C", {16, 15, 14, 35, 36, 37});
        annotate(sample, 2, "C", correct);
        const OutlineAgreement agreement = measure(sample);
        QCOMPARE(agreement.overall.numberKappa.value.value(), 0.6072727272727272);
        QCOMPARE(agreement.pairs.at({0, 1}).numberKappa.value.value(), 0.7049180327868851);
        QCOMPARE(agreement.pairs.at({1, 2}).numberKappa.value.value(), 0.4193548387096774);
        QCOMPARE(agreement.pairs.at({0, 1}).dice.value.value(), 0.9);
        QVERIFY(agreement.pairs.at({0, 1}).numberKappa.interval->high == 1);

        for (const auto method : {FusionMethod::Majority, FusionMethod::Staple}) {
            QVERIFY(saveConsensus(sample.project, {.method = method}, noProgress).isClean());
            const Analysis consensus = sample.cases.currentTeeth(2).value();
            QCOMPARE(consensus.teeth.size(), sites.size());
            for (const Tooth& tooth : consensus.teeth)
                QVERIFY(tooth.mask == filled(sampleBox(tooth.number)));
            QCOMPARE(measure(sample).annotators.size(), 3U);
        }
        QVERIFY(hasTrustedTeeth(sample.project, 2));
    }

    void blindAnnotatorSeesNoOtherOutlines() {
        SampleProject sample;
        annotate(sample, 1, "A", {17}, 4);
        CaseDocument document(sample.project, 1, "B");
        QCOMPARE(document.teeth().teeth.size(), 1U);
        setBlindStart(sample.project, BlindStart::Empty);
        QVERIFY(document.reload() && document.teeth().teeth.empty());
        setBlindStart(sample.project, BlindStart::Model);
        QVERIFY(document.reload() && document.teeth().teeth == sample.cases.modelAnalysis(1)->teeth);
    }

    void onlyFinishedBlindWorkCounts() {
        SampleProject sample;
        annotate(sample, 1, "Before", {16});
        setBlindStart(sample.project, BlindStart::Empty);
        annotate(sample, 1, "A", {16, 15});
        annotate(sample, 1, "B", {17});
        annotate(sample, 1, "Unfinished", {16}, 0, false);
        QCOMPARE(ReviewStore(sample.project).lastToOutline(1), "B");
        setBlindStart(sample.project, std::nullopt);
        annotate(sample, 1, "B", {16, 15});
        const OutlineAgreement agreement = measure(sample);
        QCOMPARE(agreement.counts.excludedUnblinded, 1U);
        QCOMPARE(agreement.counts.excludedUnfinished, 1U);
        QCOMPARE(agreement.overall.numberAgreement.value, 0);
        QCOMPARE(agreement.overall.detectionF1.value.value(), 2.0 / 3);
        const OutlineAgreement oneNumber = measure(sample, {{"Before", "Unfinished"}, true});
        QCOMPARE(oneNumber.overall.numberKappa.gap, Gap::OneCategory);
        QVERIFY(formatOutlineJson(oneNumber).contains("\"value\": null"));
    }

    void tieNeedsTieBreakerAndVerdictsFollow() {
        SampleProject sample;
        setBlindStart(sample.project, BlindStart::Empty);
        annotate(sample, 1, "A", {16, 15});
        annotate(sample, 1, "B", {17}, 4);
        CaseDocument(sample.project, 1, "B").edit("verdict", [](Review& review) {
            review.verdicts[{17, "caries"}] = Verdict::Present;
        });
        PANTOMO_VERIFY_CONTAINS(toQt(saveConsensus(sample.project, {}, noProgress).formatText()), "has no majority");
        QVERIFY(saveConsensus(sample.project, {.tieBreaker = "A"}, noProgress).isClean());
        const Analysis consensus = sample.cases.currentTeeth(1).value();
        QVERIFY(consensus.teeth.size() == 2 && findTooth(consensus, 16)->mask == filled(sampleBox(16)));
        QCOMPARE(LabelResolver(sample.project).resolve(sample.cases.radiograph(1), consensus).get(16, "caries"), true);
    }
};

PANTOMO_TEST(OutlinesTest)
#include "outlines_test.moc"
