#include "core/ml/inference/caries/predictor.h"

#include "core/base/ids.h"
#include "core/formats/models/model_manifest.h"
#include "core/ml/classical/tooth_images.h"
#include "core/ml/data/pictures.h"
#include "core/ml/inference/caries/feature_network.h"

namespace pantomo::caries {
namespace {

using nlohmann::json;
/// Not manifestKey, under which an encoder's own manifest must stay.

cv::Mat matrixIn(const ml::TensorMap& tensors, const std::string& name) {
    const auto values = tensors.at("caries." + name).accessor<float, 2>();
    return cv::Mat(static_cast<int>(values.size(0)), static_cast<int>(values.size(1)), CV_32F,
                   const_cast<float*>(values.data()))
        .clone();
}

PredictorParts partsOf(const json& manifest, const ml::TensorMap& tensors) {
    const cv::Mat weights = matrixIn(tensors, "weights");
    Fitted fitted{fromId<Learner>(manifest.at("classifier").get<std::string>(), learnerIds()),
                  {manifest.at("setting"), manifest.at("gamma")},
                  matrixIn(tensors, "rows"),
                  {weights.ptr<float>(), weights.ptr<float>() + weights.total()},
                  manifest.at("bias")};
    return {{manifest.at("network"), manifest.at("layer")},
            {manifest.at("levels"), manifest.at("distance")},
            {{matrixIn(tensors, "mean"), matrixIn(tensors, "gain")},
             std::move(fitted),
             {manifest.at("slope"), manifest.at("intercept"), manifest.at("threshold")}},
            manifest.at("offsets"),
            {"caries", manifest.at("threshold"), figureIn(manifest, "mcc"), figureIn(manifest, "sensitivity"),
             figureIn(manifest, "precision"), manifest.at("positives")},
            manifest.value("learnt", std::set<std::uint64_t>())};
}

} // namespace

void writePredictor(const Path& file, const PredictorParts& parts, const Path& weights) {
    const Pipeline& pipeline = parts.pipeline;
    const Fitted& fitted = pipeline.fitted;
    ml::TensorFile content = ml::readTensors(weights);
    content.tensors["caries.mean"] = ml::toTensor(pipeline.scaling.mean);
    content.tensors["caries.gain"] = ml::toTensor(pipeline.scaling.gain);
    content.tensors["caries.rows"] = ml::toTensor(fitted.rows);
    content.tensors["caries.weights"] = torch::tensor(fitted.weights).unsqueeze(0);
    content.metadata[cariesPredictorKey] = json{
        {"format", modelFormat},
        {"network", parts.network.id},
        {"layer", parts.network.layer},
        {"levels", parts.texture.levels},
        {"distance", parts.texture.distance},
        {"classifier", idOf(fitted.learner, learnerIds())},
        {"setting", fitted.setting.value},
        {"gamma", fitted.setting.gamma},
        {"bias", fitted.bias},
        {"slope", pipeline.calibration.slope},
        {"intercept", pipeline.calibration.intercept},
        {"threshold", pipeline.calibration.threshold},
        {"offsets", parts.offsets},
        {"learnt", parts.learnt},
        {"mcc", parts.reliability.mcc},
        {"sensitivity", parts.reliability.sensitivity},
        {"precision", parts.reliability.precision},
        {"positives",
         parts.reliability.positives}}.dump();
    OutputFile output = createModelOutput(file, ModelKind::CariesPredictor);
    ml::writeTensors(output.getStagingPath(), content);
    output.commit();
}

Predictor::Predictor(const Path& file) {
    ml::TensorFile content = ml::readTensors(file);
    if (!content.metadata.contains(cariesPredictorKey))
        throw Error("%1: this is not a caries predictor", file);
    const ModelManifest manifest = parseManifest(content.metadata, file);
    try {
        parts_ = partsOf(manifest.fields, content.tensors);
    } catch (const std::exception& error) {
        throw Error("%1: the model's manifest is damaged: %2", file, error.what());
    }
    id_ = manifest.id;
    network_ = std::make_unique<FeatureNetwork>(parts_.network, file, content.tensors);
    const cv::Size row(network_->width() + static_cast<int>(std::tuple_size_v<TextureFeatures>), 1);
    const auto& [mean, gain] = parts_.pipeline.scaling;
    if (mean.size() != row || gain.size() != row || !parts_.pipeline.fitted.suits(row.width))
        throw Error("%1: this predictor is damaged: its classifier does not fit its network", file);
}

Predictor::~Predictor() = default;

Scores Predictor::probabilities(const cv::Mat& features, const std::vector<int>& numbers) const {
    Scores scores = parts_.pipeline.score(features);
    for (std::size_t tooth = 0; tooth < scores.size(); ++tooth) {
        ml::Calibration calibration = parts_.pipeline.calibration;
        if (const auto offset = parts_.offsets.find(toothType(numbers[tooth])); offset != parts_.offsets.end())
            calibration.intercept += offset->second;
        scores[tooth] = calibration.probability(scores[tooth]);
    }
    return scores;
}

void Predictor::predict(const cv::Mat& pixels, std::vector<Tooth>& teeth) const {
    const ConditionReliability& caries = parts_.reliability;
    const cv::Mat greys = radiographGreys(pixels);
    std::vector<cv::Mat> images;
    std::vector<int> numbers;
    for (Tooth& tooth : teeth) {
        std::erase_if(tooth.predictions, [&](const Prediction& old) { return old.condition == caries.condition; });
        if (cv::Mat image = toothImage(greys, tooth.mask.box()); isUsable(image)) {
            images.push_back(std::move(image));
            numbers.push_back(tooth.number);
        }
    }
    if (images.empty())
        return;
    const Scores found = probabilities(fuse(network_->features(images), textureRows(images, parts_.texture)), numbers);
    for (std::size_t place = 0; place < found.size(); ++place)
        std::ranges::find(teeth, numbers[place], &Tooth::number)
            ->predictions.push_back({caries.condition, found[place], caries.threshold});
}

} // namespace pantomo::caries
