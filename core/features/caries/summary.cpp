#include "core/features/caries/summary.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"
#include "core/ml/classical/caveats.h"
#include "core/ml/classical/learners.h"
#include "core/stats/cluster_bootstrap.h"
#include "core/stats/patients.h"

namespace pantomo::caries {
namespace {

constexpr int resamples = 1000;
using Values = std::array<double, measureCount>;

std::size_t patientCount(const Evaluation& evaluation) {
    return std::ranges::max(evaluation.teeth, {}, &TestedTooth::patient).patient + 1;
}

/// One method's results on one fold.
class FoldResults {
public:
    FoldResults(const Evaluation& evaluation, const Method& method, int fold) {
        for (std::size_t index = 0; index < evaluation.teeth.size(); ++index)
            if (const TestedTooth& tooth = evaluation.teeth[index]; tooth.fold == fold)
                teeth_.push_back({method.probabilities[index], method.calls[index], tooth.carious, tooth.patient});
        std::ranges::sort(teeth_, {}, &Result::probability); // which makes each resample's sort quick
    }

    std::pair<Confusion, std::optional<RocCurve>> counted(const ClusterBootstrap& bootstrap, std::size_t sample) const {
        Scores probabilities;
        Labels calls;
        Labels truth;
        for (auto tooth = teeth_.rbegin(); tooth != teeth_.rend(); ++tooth) {
            for (int copy = 0; copy < bootstrap.getWeight(tooth->patient, sample); ++copy) {
                probabilities.push_back(tooth->probability);
                calls.push_back(toAnswer(tooth->called));
                truth.push_back(toAnswer(tooth->carious));
            }
        }
        return {tabulate(calls, truth), rocCurve(probabilities, truth)};
    }

private:
    struct Result {
        double probability;
        bool called;
        bool carious;
        int patient;
    };
    std::vector<Result> teeth_;
};

Values valuesOf(const Confusion& table, const std::optional<RocCurve>& curve) {
    const auto [hits, falseAlarms, misses, rejections] = table;
    return {(hits + rejections) / table.total(), hits / table.positives(),
            rejections / table.negatives(),      hits / (hits + falseAlarms),
            rejections / (rejections + misses),  2 * hits / (2 * hits + falseAlarms + misses),
            curve ? curve->area : undefined,     matthews(table)};
}

/// Fills in the performance, and returns each mean in every resample.
std::array<Samples, measureCount> assess(Performance& performance, const Evaluation& evaluation,
                                         const ClusterBootstrap& bootstrap) {
    std::vector<SampleMean> means(measureCount, SampleMean(bootstrap.getSampleCount()));
    std::array<Samples, measureCount> samples;
    samples.fill(Samples(bootstrap.getSampleCount()));
    for (int fold = 0; fold < evaluation.folds; ++fold) {
        const FoldResults results(evaluation, performance.method, fold);
        for (std::size_t round = 0; round < bootstrap.getSampleCount(); ++round) {
            const auto [table, curve] = results.counted(bootstrap, round);
            const Values values = valuesOf(table, curve);
            for (int measure = 0; measure < measureCount; ++measure)
                samples[measure][round] = values[measure];
            if (round > 0)
                continue;
            performance.table += table;
            performance.curves.push_back(curve.value_or(RocCurve()));
            std::ranges::transform(values, performance.folds.emplace_back().begin(), ifDefined);
        }
        for (int measure = 0; measure < measureCount; ++measure)
            means[measure].add(samples[measure]);
    }
    for (int measure = 0; measure < measureCount; ++measure) {
        samples[measure] = means[measure].result();
        performance.means[measure] =
            estimateFrom(samples[measure], measure == Ppv || measure == Npv ? Gap::OneCategory : Gap::OneClass);
    }
    return samples;
}

/// Where the curve rises straight up, the top counts.
double sensitivityAt(const std::vector<RocPoint>& points, double rate) {
    const auto after = std::ranges::upper_bound(points, rate, {}, &RocPoint::falsePositiveRate);
    if (after == points.end())
        return points.back().sensitivity;
    const RocPoint& before = *std::prev(after);
    return std::lerp(before.sensitivity, after->sensitivity,
                     (rate - before.falsePositiveRate) / (after->falsePositiveRate - before.falsePositiveRate));
}

} // namespace

const std::vector<std::string>& measureIds() {
    static const std::vector<std::string> ids = {"accuracy", "sensitivity", "specificity", "ppv",
                                                 "npv",      "f1",          "auc",         "mcc"};
    return ids;
}

std::string describe(Measure measure) {
    const std::array titles = {message("Accuracy"), message("Sensitivity"), message("Specificity"), message("PPV"),
                               message("NPV"),      message("F1"),          message("AUC"),         message("MCC")};
    return titles.at(measure);
}

std::vector<const Performance*> Summary::withRole(Method::Role role) const {
    std::vector<const Performance*> found;
    for (const Performance& performance : performances)
        if (performance.method.role == role)
            found.push_back(&performance);
    return found;
}

std::vector<std::string> Summary::caveats() const {
    std::vector<std::string> shown = describeCaveats(evaluation.caveats);
    if (const auto few = fewPatients(patientCount(evaluation)))
        shown.push_back(*few);
    return shown;
}

Summary summarise(Evaluation evaluation, const Progress& progress) {
    const ClusterBootstrap bootstrap(patientCount(evaluation), resamples, evaluation.seed);
    Summary summary{std::move(evaluation)};
    std::array<Samples, measureCount> before; // a network's deep features come just before its fused ones
    for (const Method& method : summary.evaluation.methods) {
        progress(summary.performances.size(), summary.evaluation.methods.size());
        Performance& performance = summary.performances.emplace_back(method);
        const auto samples = assess(performance, summary.evaluation, bootstrap);
        for (int measure = 0; method.role == Method::Role::Fused && measure < measureCount; ++measure) {
            Samples gains = samples[measure];
            std::ranges::transform(gains, before[measure], gains.begin(), std::minus());
            performance.gains[measure] = estimateFrom(gains, Gap::OneCategory);
        }
        before = samples;
    }
    return summary;
}

const Method& mainMethod(const Summary& summary) {
    const auto selected = summary.withRole(Method::Role::Selected);
    return selected.empty() ? summary.performances.front().method : selected.front()->method;
}

std::vector<std::size_t> mistakes(const Summary& summary) {
    const Method& method = mainMethod(summary);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < method.calls.size(); ++place)
        if (method.calls[place] != summary.evaluation.teeth[place].carious)
            places.push_back(place);
    std::ranges::stable_sort(places, {}, [&](std::size_t place) {
        return method.calls[place] ? 3 - method.probabilities[place] : method.probabilities[place];
    });
    return places;
}

std::vector<RocPoint> meanCurve(const std::vector<RocCurve>& curves) {
    const auto count = std::ranges::count_if(curves, [](const RocCurve& curve) { return !curve.points.empty(); });
    if (count == 0)
        return {};
    std::vector<RocPoint> mean(1);
    for (int step = 0; step <= 100; ++step) {
        RocPoint& point = mean.emplace_back(step / 100.0);
        for (const RocCurve& curve : curves)
            if (!curve.points.empty())
                point.sensitivity += sensitivityAt(curve.points, point.falsePositiveRate) / static_cast<double>(count);
    }
    return mean;
}

std::string describe(const Method& method) {
    switch (method.role) {
    case Method::Role::Texture:
        return message("Texture alone");
    case Method::Role::Classifier:
        return describe(fromId<Learner>(method.name, learnerIds()));
    case Method::Role::Selected:
        return message("Best in training");
    case Method::Role::ProjectModel:
        return message("The project's model");
    case Method::Role::Predictor:
        return message("Predictor: %1", method.name);
    default:
        return method.name;
    }
}

} // namespace pantomo::caries
