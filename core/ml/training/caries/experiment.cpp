#include "core/ml/training/caries/experiment.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"
#include "core/ml/classical/caveats.h"
#include "core/ml/classical/tooth_images.h"
#include "core/ml/inference/caries/in_parallel.h"
#include "core/ml/inference/caries/predictor.h"
#include "core/ml/training/caries/cross_validation.h"
#include "core/ml/training/caries/deep_features.h"
#include "core/ml/training/caries/stopwatch.h"

namespace pantomo::caries {
namespace {

/// A sample's teeth on their way to features.
class Experiment {
public:
    Experiment(const Request& request, const Reporter& reporter, const TextureSettings& settings, std::size_t mostTeeth,
               const std::set<std::uint64_t>& learnt = {})
        : request_(request), reporter_(reporter) {
        if (request.sample.teeth.size() > mostTeeth)
            throw Error("there are %1 teeth, and the limit is %2; take a smaller sample", request.sample.teeth.size(),
                        mostTeeth);
        Stopwatch clock;
        teeth = loadTeeth(request.sample, reporter, learnt);
        if (teeth.images.empty())
            throw Error("no tooth's image could be used");
        record = {
            .seed = request.seed, .levels = settings.levels, .distance = settings.distance, .caveats = teeth.caveats};
        for (std::size_t index = 0; index < teeth.places.size(); ++index)
            record.teeth.push_back({teeth.places[index] + 1, source(index).carious, teeth.patients[index], 0,
                                    source(index).radiograph, source(index).number});
        record.times.loading = clock.lap();
        texture = textureRows(teeth.images, settings);
        record.times.texture = clock.lap();
    }

    const LabelledTooth& source(std::size_t index) const { return request_.sample.teeth[teeth.places[index]]; }

    void dealInto(int folds) {
        const std::vector<int> dealt = dealFolds(teeth.labels, teeth.patients, folds, request_.seed);
        record.folds = folds;
        for (std::size_t index = 0; index < dealt.size(); ++index)
            record.teeth[index].fold = dealt[index];
    }

    std::vector<NetworkFeatures> features(const std::vector<FoundNetwork>& networks) {
        std::vector<NetworkFeatures> all;
        for (const FoundNetwork& network : networks) {
            Stopwatch clock;
            const DeepFeatures deep =
                deepFeatures(network, teeth.images, request_.cache,
                             reporter_.stage(message("Features of %1", describe(network.choice))));
            record.times.deep += clock.lap();
            record.times.cached += deep.cached;
            all.push_back({network.choice, deep.rows, fuse(deep.rows, texture)});
            record.times.fusion += clock.lap();
        }
        return all;
    }

    /// Only if it has assessed every tooth, so that all methods are scored on the same ones.
    void addProjectModel() {
        Method method{Method::Role::ProjectModel};
        for (std::size_t index = 0; index < teeth.places.size(); ++index) {
            const LabelledTooth& tooth = source(index);
            if (tooth.modelProbability < 0)
                return;
            method.probabilities.push_back(tooth.modelProbability);
            method.calls.push_back(tooth.modelProbability >= tooth.modelThreshold);
        }
        record.methods.push_back(std::move(method));
    }

    ToothImages teeth;
    cv::Mat texture;
    Evaluation record;

private:
    const Request& request_;
    const Reporter& reporter_;
};

/// A sample has far more carious teeth than a clinic. So the held-out teeth are given the odds of their type in the
/// project and are counted as often as such teeth occur there, and the calibration and threshold are fitted to that.
void calibrateToProject(PredictorParts& parts, const Experiment& experiment, const std::map<int, double>& offsets) {
    ml::Calibration& calibration = parts.pipeline.calibration;
    std::vector<ml::ScoredTooth> population;
    for (std::size_t index = 0; index < experiment.teeth.places.size(); ++index) {
        const LabelledTooth& tooth = experiment.source(index);
        const auto offset = offsets.find(toothType(tooth.number));
        const double logit = calibration.slope * parts.pipeline.heldOut[index] + calibration.intercept +
                             (offset == offsets.end() ? 0 : offset->second);
        // A weight of 1.3 gives two copies to three teeth in ten.
        const auto copies = static_cast<std::size_t>(tooth.weight + std::fmod(0.618 * static_cast<double>(index), 1));
        population.insert(population.end(), copies, {logit, tooth.carious});
    }
    const ml::Calibration second = ml::calibrate(population);
    calibration = {second.slope * calibration.slope, second.slope * calibration.intercept + second.intercept,
                   second.threshold};
    for (const auto& [type, offset] : offsets)
        parts.offsets[type] = second.slope * offset;
    const Confusion table = ml::performance(second, population).table;
    parts.reliability = {"caries",
                         second.threshold,
                         ifDefined(matthews(table)),
                         table.sensitivity(),
                         ifDefined(table.truePositives / (table.truePositives + table.falsePositives)),
                         static_cast<int>(std::ranges::count(experiment.teeth.labels, Answer::Present))};
}

} // namespace

Evaluation evaluate(const Request& request, const Reporter& reporter) {
    if (request.folds < 3 || request.folds > 20)
        throw Error("the number of folds must be from 3 to 20");
    Experiment experiment(request, reporter, request.texture, mostTrainingTeeth);
    experiment.dealInto(request.folds);
    const auto features = experiment.features(findNetworks(request, reporter, experiment.record.caveats));
    crossValidate(experiment.record, experiment.texture, features, reporter.stage(message("Cross-validating")));
    experiment.addProjectModel();
    return experiment.record;
}

std::string fitPredictor(const Request& request, const Reporter& reporter) {
    std::vector<Learner> learners;
    for (std::size_t index = 0; index < learnerIds().size(); ++index)
        if (request.learner.empty() || fromId<std::size_t>(request.learner, learnerIds()) == index)
            learners.push_back(static_cast<Learner>(index));
    Experiment experiment(request, reporter, request.texture, mostTrainingTeeth);
    experiment.dealInto(3);
    std::vector<std::string>& lines = experiment.record.caveats;
    const std::vector<FoundNetwork> networks = findNetworks(request, reporter, lines);
    for (const FoundNetwork& network : networks)
        if (std::error_code ignored; equivalent(network.file, request.predictor, ignored))
            throw Error("%1: these are a network's weights; choose another file for the predictor", request.predictor);
    const std::vector<NetworkFeatures> features = experiment.features(networks);

    const auto bestOf = [&](const std::string& title, std::size_t count, const auto& taskAt) {
        std::vector<Pipeline> tried(count);
        inParallel(
            count,
            [&](std::size_t index) {
                const auto [learner, network] = taskAt(index);
                tried[index] = learn(learner, features[network].fused, experiment.teeth.labels,
                                     experiment.teeth.patients, request.seed);
            },
            reporter.stage(title));
        const auto best = std::ranges::max_element(tried, {}, &Pipeline::merit);
        return std::pair(static_cast<std::size_t>(best - tried.begin()), *best);
    };
    const std::size_t chosen = bestOf(message("Choosing the network"), features.size(), [](std::size_t index) {
                                   return std::pair(Learner::Svm, index);
                               }).first;
    PredictorParts parts{networks[chosen].choice, request.texture,
                         bestOf(message("Fitting"), learners.size(), [&](std::size_t index) {
                             return std::pair(learners[index], chosen);
                         }).second};
    parts.learnt = experiment.teeth.sources;
    calibrateToProject(parts, experiment, request.sample.offsets);
    writePredictor(request.predictor, parts, networks[chosen].file);

    lines = describeCaveats(lines);
    const Fitted& fitted = parts.pipeline.fitted;
    lines.insert(lines.begin(),
                 message("Fitted on %1 teeth: %2 with texture, %3, %4.", experiment.teeth.places.size(),
                         describe(parts.network), describe(fitted.learner), describe(fitted.learner, fitted.setting)));
    if (request.sample.teeth.front().box.empty())
        lines.push_back(message("Its probabilities hold for the prevalence of caries in the folders, and for teeth "
                                "that are cropped in the same way."));
    return joined(lines, "\n");
}

Evaluation scorePredictor(const Request& request, const Reporter& reporter) {
    const Predictor predictor(request.predictor);
    const PredictorParts& parts = predictor.parts();
    Experiment experiment(request, reporter, parts.texture, mostScoredTeeth, parts.learnt);
    const cv::Mat features = experiment.features({{parts.network, request.predictor}}).front().fused;
    Stopwatch clock;
    std::vector<int> numbers;
    numbers.reserve(experiment.record.teeth.size());
    for (const TestedTooth& tooth : experiment.record.teeth)
        numbers.push_back(tooth.number);
    Method method{Method::Role::Predictor, describe(parts.network), parts.network.layer,
                  predictor.probabilities(features, numbers)};
    for (const double probability : method.probabilities)
        method.calls.push_back(probability >= parts.reliability.threshold);
    experiment.record.methods.push_back(std::move(method));
    experiment.record.times.predicting = clock.lap();
    experiment.addProjectModel();
    return experiment.record;
}

} // namespace pantomo::caries
