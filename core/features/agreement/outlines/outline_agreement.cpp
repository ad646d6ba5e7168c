#include "core/features/agreement/outlines/outline_agreement.h"

#include "core/features/agreement/outlines/mask_fusion.h"
#include "core/stats/cluster_bootstrap.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

namespace pantomo {
namespace {

/// Sums that determine OutlineMetrics. They are additive over radiographs, so a resample is a weighted sum of them.
struct OutlineSums {
    double matched = 0;
    double unmatched = 0;
    double sameNumber = 0;
    double dice = 0;
    double agreement = 0; ///< the numerator of kappa's observed agreement, over `agreementCases`
    double agreementCases = 0;
    double marginalCases = 0;
    /// By tooth id: the first and the second annotator's frequency. For Fleiss' kappa both are the pooled one.
    std::map<int, std::array<double, 2>> marginals;

    void addTally(const OutlineTally& tally) {
        matched += static_cast<double>(tally.matchedCount);
        unmatched += static_cast<double>(tally.unmatchedCount);
        sameNumber += static_cast<double>(tally.sameNumberCount);
        dice += tally.diceSum;
    }
};

struct ComparisonData {
    std::size_t radiographCount = 0;
    std::map<std::size_t, OutlineSums> sumsByPatient;
};

OutlineMetrics estimateMetrics(const ComparisonData& data, const ClusterBootstrap& bootstrap) {
    const std::size_t sampleCount = bootstrap.getSampleCount();
    const auto makeSamples = [&] { return Samples(sampleCount); };
    Samples matched = makeSamples();
    Samples unmatched = makeSamples();
    Samples sameNumber = makeSamples();
    Samples dice = makeSamples();
    Samples agreement = makeSamples();
    Samples agreementCases = makeSamples();
    Samples marginalCases = makeSamples();
    std::map<int, std::array<Samples, 2>> marginals;
    Samples weights = makeSamples();
    const auto accumulate = [&](Samples& totals, double value) {
        totals.resize(sampleCount);
        for (std::size_t sample = 0; sample < sampleCount; ++sample)
            totals[sample] += weights[sample] * value;
    };
    for (const auto& [patient, sums] : data.sumsByPatient) {
        for (std::size_t sample = 0; sample < sampleCount; ++sample)
            weights[sample] = bootstrap.getWeight(patient, sample);
        accumulate(matched, sums.matched);
        accumulate(unmatched, sums.unmatched);
        accumulate(sameNumber, sums.sameNumber);
        accumulate(dice, sums.dice);
        accumulate(agreement, sums.agreement);
        accumulate(agreementCases, sums.agreementCases);
        accumulate(marginalCases, sums.marginalCases);
        for (const auto& [tooth, frequencies] : sums.marginals) {
            accumulate(marginals[tooth][0], frequencies[0]);
            accumulate(marginals[tooth][1], frequencies[1]);
        }
    }
    const auto divide = [](double numerator, double denominator) {
        return denominator > 1e-12 ? numerator / denominator : std::numeric_limits<double>::quiet_NaN();
    };
    Samples detection = makeSamples();
    Samples kappa = makeSamples();
    for (std::size_t sample = 0; sample < sampleCount; ++sample) {
        double chance = 0;
        for (const auto& [first, second] : std::views::values(marginals))
            chance += divide(first[sample] * second[sample], marginalCases[sample] * marginalCases[sample]);
        kappa[sample] = divide(divide(agreement[sample], agreementCases[sample]) - chance, 1 - chance);
        detection[sample] = divide(2 * matched[sample], 2 * matched[sample] + unmatched[sample]);
        dice[sample] = divide(dice[sample], matched[sample]);
        sameNumber[sample] = divide(sameNumber[sample], matched[sample]);
    }
    return {data.radiographCount,
            static_cast<std::size_t>(matched[0]),
            static_cast<std::size_t>(unmatched[0]),
            estimateFrom(dice, Gap::NoPairs),
            estimateFrom(detection, Gap::NoAnswers),
            estimateFrom(sameNumber, Gap::NoPairs),
            estimateFrom(kappa, matched[0] > 0 ? Gap::OneCategory : Gap::NoPairs)};
}

class OutlineAccumulator {
public:
    void add(const AnnotatedRadiograph& radiograph) {
        const std::size_t patient =
            patientIndexes_.try_emplace(radiograph.record.getPatientKey(), patientIndexes_.size()).first->second;
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        for (const std::size_t first : radiograph.annotators)
            for (const std::size_t second : radiograph.annotators)
                if (first < second)
                    ++pairs_[pairs.emplace_back(first, second)].radiographCount;
        ++overall_.radiographCount;
        OutlineTally& radiographTally = result_.radiographs[radiograph.record.id];
        for (const ToothCluster& cluster : radiograph.clusters) {
            OutlineTally tally;
            for (const auto& pair : pairs)
                tally.merge(addPair(cluster, pair, pairs_[pair].sumsByPatient[patient]));
            radiographTally.merge(tally);
            result_.teeth[addCluster(cluster, tally, overall_.sumsByPatient[patient])].merge(tally);
        }
    }

    OutlineAgreement finish(const OutlineResampling& resampling) {
        result_.patientCount = patientIndexes_.size();
        const ClusterBootstrap bootstrap(result_.patientCount, resampling.resampleCount, resampling.seed);
        result_.overall = estimateMetrics(overall_, bootstrap);
        for (const auto& [pair, data] : pairs_)
            result_.pairs[pair] = estimateMetrics(data, bootstrap);
        return std::move(result_);
    }

private:
    static OutlineTally addPair(const ToothCluster& cluster, std::pair<std::size_t, std::size_t> pair,
                                OutlineSums& sums) {
        OutlineTally tally;
        if (cluster.contains(pair.first) && cluster.contains(pair.second)) {
            const Tooth& first = cluster.at(pair.first);
            const Tooth& second = cluster.at(pair.second);
            tally = {1, 0, first.number == second.number ? 1U : 0U, computeDice(first.mask, second.mask)};
            sums.agreement += static_cast<double>(tally.sameNumberCount);
            ++sums.agreementCases;
            ++sums.marginalCases;
            ++sums.marginals[first.number][0];
            ++sums.marginals[second.number][1];
        } else if (cluster.contains(pair.first) || cluster.contains(pair.second)) {
            tally.unmatchedCount = 1;
        }
        sums.addTally(tally);
        return tally;
    }

    /// Returns the cluster's most frequent tooth id, the lowest of equally frequent ones.
    static int addCluster(const ToothCluster& cluster, const OutlineTally& tally, OutlineSums& sums) {
        sums.addTally(tally);
        if (tally.matchedCount > 0) {
            sums.agreement += static_cast<double>(tally.sameNumberCount) / static_cast<double>(tally.matchedCount);
            ++sums.agreementCases;
        }
        ++sums.marginalCases;
        std::map<int, int> voteCounts;
        for (const Tooth& tooth : std::views::values(cluster)) {
            ++voteCounts[tooth.number];
            for (double& frequency : sums.marginals[tooth.number])
                frequency += 1 / static_cast<double>(cluster.size());
        }
        return std::ranges::max_element(voteCounts, {}, [](const auto& entry) { return entry.second; })->first;
    }

    OutlineAgreement result_;
    std::map<std::string, std::size_t> patientIndexes_;
    ComparisonData overall_;
    std::map<std::pair<std::size_t, std::size_t>, ComparisonData> pairs_;
};

} // namespace

void OutlineTally::merge(const OutlineTally& other) {
    matchedCount += other.matchedCount;
    unmatchedCount += other.unmatchedCount;
    sameNumberCount += other.sameNumberCount;
    diceSum += other.diceSum;
}

OutlineAgreement measureOutlineAgreement(Project& project, const AnnotationSelection& selection,
                                         const OutlineResampling& resampling, const Progress& progress) {
    AnnotationLoader loader(project, selection);
    OutlineAccumulator accumulator;
    const std::vector<RadiographRecord> records = CaseStore(project).radiographs();
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        if (const auto radiograph = loader.load(records[index]))
            accumulator.add(*radiograph);
    }
    OutlineAgreement agreement = accumulator.finish(resampling);
    agreement.annotators = loader.getAnnotators();
    agreement.counts = loader.getCounts();
    agreement.isSynthetic = project.isSynthetic();
    progress(records.size(), records.size());
    return agreement;
}

} // namespace pantomo
