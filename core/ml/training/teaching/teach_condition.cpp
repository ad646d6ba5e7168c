#include "core/ml/training/teaching/teach_condition.h"

#include "core/domain/tooth_id.h"
#include "core/imaging/crop.h"
#include "core/imaging/picture_area.h"
#include "core/imaging/radiograph.h"
#include "core/ml/data/pictures.h"
#include "core/ml/data/regions.h"
#include "core/ml/io/model_file.h"
#include "core/ml/nn/classifier_net.h"
#include "core/stats/calibration.h"
#include "core/stats/folds.h"

namespace pantomo::ml {
namespace {

constexpr int foldCount = 5;

/// The inputs of the classifier's last layers for every labelled tooth.
struct ToothFeatures {
    Tensor cells;      ///< [cell, channel]: the features and the trunk's map, for one tooth after another
    Tensor cellShares; ///< [cell]: the fraction of the cell that belongs to its tooth
    Tensor cellTeeth;  ///< [cell]: the index of its tooth
    Tensor hidden;     ///< [tooth, unit]: the input of the verdict layer
    caries::Labels labels;
    std::vector<int> patients;
};

/// A network whose outputs are the inputs of the base model's verdict layer.
ClassifierNet createFeatureNetwork(const ModelFile& base) {
    const std::int64_t unitCount = base.weights.at("verdict.weight").size(1);
    ClassifierNet network(base.manifest.at("trunk").get<std::vector<int>>(), static_cast<int>(unitCount));
    TensorMap state = stateOf(*network);
    for (const char* name : ClassifierNetImpl::conditionWeights)
        state.at(name).zero_();
    state.at("verdict.weight").copy_(torch::eye(unitCount));
    for (const char* name : ClassifierNetImpl::conditionWeights)
        state.erase(name);
    copyState(base.weights, state, base.path);
    freeze(*network);
    return network;
}

ToothFeatures extractFeatures(const engine::TeachingRequest& request, const ModelFile& base, const Progress& progress) {
    ClassifierNet network = createFeatureNetwork(base);
    const cv::Size inputSize(base.manifest.at("width"), base.manifest.at("height"));
    const torch::NoGradGuard noGradients;
    ToothFeatures features;
    std::vector<Tensor> cells;
    std::vector<Tensor> cellShares;
    std::vector<Tensor> cellTeeth;
    std::vector<Tensor> hidden;
    std::size_t doneCount = 0;
    for (const auto& [image, patient, analysis] : request.cases) {
        progress(doneCount++, request.cases.size() + foldCount + 1);
        const cv::Mat pixels = loadRadiograph(image).pixels;
        const Box picture = pictureArea(pixels);
        const Box view = dentitionArea(analysis.teeth, picture);
        std::vector<const Mask*> masks;
        std::vector<std::int64_t> sites;
        for (const Tooth& tooth : analysis.teeth) {
            masks.push_back(&tooth.mask);
            sites.push_back(slotOf(successorOf(tooth.number)).value());
        }
        const ClassifierMaps maps = network(
            networkInput(cutOut(pixels, view), inputSize),
            toTensor(drawTerritories(masks, {view, inputSize / 4}, picture)).unsqueeze(0), torch::tensor(sites));
        const Tensor imageCells = torch::cat({maps.features[0], maps.trunk[2][0]}).flatten(1).t();
        for (std::int64_t index = 0; index < std::ssize(analysis.teeth); ++index) {
            if (analysis.teeth[index].predictions.empty())
                continue;
            const Tensor share = maps.share[0][index].flatten();
            const Tensor indices = share.nonzero().squeeze(1);
            cells.push_back(imageCells.index_select(0, indices));
            cellShares.push_back(share.index_select(0, indices));
            cellTeeth.push_back(torch::full_like(indices, std::ssize(hidden)));
            hidden.push_back(maps.teeth[0][index].clone());
            features.labels.push_back(toAnswer(analysis.teeth[index].predictions.front().positive()));
            features.patients.push_back(patient);
        }
    }
    features.cells = torch::cat(cells);
    features.cellShares = torch::cat(cellShares);
    features.cellTeeth = torch::cat(cellTeeth);
    features.hidden = torch::stack(hidden);
    return features;
}

/// A linear function of standardised inputs, so that one weight penalty suits all of them.
class StandardisedLinear {
public:
    StandardisedLinear(const Tensor& inputs, double initialBias)
        : mean_(inputs.mean(0)), scale_(1 / (inputs.std(0) + 0.1 * inputs.std())),
          parameters_(torch::cat({torch::zeros_like(mean_), torch::full({1}, initialBias)}).requires_grad_()) {}

    Tensor getWeights() const { return parameters_.slice(0, 0, -1) * scale_; }
    Tensor getBias() const { return parameters_[-1] - getWeights().dot(mean_); }
    Tensor apply(const Tensor& inputs) const { return inputs.mv(getWeights()) + getBias(); }
    Tensor computePenalty() const { return parameters_.slice(0, 0, -1).square().sum(); }
    const Tensor& getParameters() const { return parameters_; }

private:
    Tensor mean_;
    Tensor scale_;
    Tensor parameters_;
};

/// The classifier's evidence and verdict layers for one condition, with an evidence gain of 1.
struct ConditionHead {
    StandardisedLinear evidence;
    StandardisedLinear verdict;

    Tensor computeLogits(const ToothFeatures& features) const {
        const Tensor strengths = features.cellShares * evidence.apply(features.cells).clamp(-30, 30).exp();
        const Tensor sums = torch::zeros({features.hidden.size(0)}).index_add(0, features.cellTeeth, strengths);
        return (sums + 1e-9).log() + verdict.apply(features.hidden);
    }
};

/// Minimises the penalised cross-entropy of the teeth whose `isTraining` is 1, by full-batch Adam.
ConditionHead fitHead(const ToothFeatures& features, const Tensor& isTraining) {
    constexpr int stepCount = 120;
    constexpr double learningRate = 0.03;
    constexpr double weightPenalty = 5; // against the sum of the teeth's losses, so it fades with more labels
    std::vector<float> labels;
    for (const Answer label : features.labels)
        labels.push_back(label == Answer::Present ? 1 : 0);
    const Tensor targets = torch::tensor(labels);
    ConditionHead head{{features.cells, -7}, {features.hidden, 0}};
    const std::vector<Tensor> parameters = {head.evidence.getParameters(), head.verdict.getParameters()};
    std::vector<Tensor> means;
    std::vector<Tensor> squares;
    for (const Tensor& parameter : parameters) {
        means.push_back(torch::zeros_like(parameter));
        squares.push_back(torch::zeros_like(parameter));
    }
    for (int step = 1; step <= stepCount; ++step) {
        const Tensor losses =
            torch::binary_cross_entropy_with_logits(head.computeLogits(features), targets, {}, {}, at::Reduction::None);
        ((losses * isTraining).sum() + weightPenalty * (head.evidence.computePenalty() + head.verdict.computePenalty()))
            .backward();
        const torch::NoGradGuard noGradients;
        const std::vector<Tensor> gradients = {std::exchange(parameters[0].mutable_grad(), {}),
                                               std::exchange(parameters[1].mutable_grad(), {})};
        at::_fused_adamw_(parameters, gradients, means, squares, {},
                          std::vector(2, torch::full({}, static_cast<float>(step))),
                          learningRate * (1 - (step - 1.0) / stepCount), 0.9, 0.99, 0, 1e-8, false, false);
    }
    return head;
}

} // namespace

void teachCondition(const engine::TeachingRequest& request, const Progress& progress) {
    const ModelFile base = readModel(request.baseModel, ModelKind::Classifier);
    const ToothFeatures features = extractFeatures(request, base, progress);
    const std::size_t stepCount = request.cases.size() + foldCount + 1;

    const std::vector<int> folds = caries::dealFolds(features.labels, features.patients, foldCount, 1);
    std::vector<ScoredTooth> scores;
    for (int fold = 0; fold < foldCount; ++fold) {
        progress(request.cases.size() + fold, stepCount);
        const Tensor logits = fitHead(features, torch::tensor(folds) != fold).computeLogits(features).detach();
        for (const int tooth : caries::splitAt(folds, fold).testing)
            scores.push_back({logits[tooth].item<double>(), features.labels[tooth] == Answer::Present,
                              static_cast<std::size_t>(features.patients[tooth])});
    }
    nlohmann::json entry = {{"id", request.condition}};
    recordCalibration(entry, scores, scores);

    progress(stepCount - 1, stepCount);
    const ConditionHead head = fitHead(features, torch::ones({features.hidden.size(0)}));
    TensorMap weights = base.weights;
    std::erase_if(weights, [](const auto& weight) {
        return weight.first.starts_with("outline.") || weight.first.starts_with("lesions.");
    });
    const Tensor cellWeights = head.evidence.getWeights().view({1, -1, 1, 1});
    weights["evidence.weight"] = cellWeights.slice(1, 0, ClassifierNetImpl::featureChannels).contiguous();
    weights["trunk_evidence"] = cellWeights.slice(1, ClassifierNetImpl::featureChannels).contiguous();
    weights["evidence.bias"] = head.evidence.getBias().view({1});
    weights["evidence_gain"] = torch::ones({1});
    weights["verdict.weight"] = head.verdict.getWeights().view({1, -1});
    weights["verdict.bias"] = head.verdict.getBias().view({1});
    nlohmann::json manifest = {{"conditions", nlohmann::json::array({entry})},
                               {"taught_on", base.id},
                               {"teeth", features.labels.size()},
                               {"training_digests", request.digests}};
    for (const char* key : {"trunk", "width", "height", "deciduous"})
        if (base.manifest.contains(key))
            manifest[key] = base.manifest[key];
    writeModel(request.output, ModelKind::Classifier, manifest, weights);
}

} // namespace pantomo::ml
