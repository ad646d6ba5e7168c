#include "core/ml/inference/analyser.h"

#include "core/base/message.h"
#include "core/domain/tooth_id.h"
#include "core/formats/models/model_selection.h"
#include "core/imaging/picture_area.h"
#include "core/ml/data/regions.h"
#include "core/ml/inference/caries/predictor.h"
#include "core/ml/inference/classifier.h"
#include "core/ml/inference/crop_classifier.h"
#include "core/ml/inference/root_fragments.h"
#include "core/ml/inference/segmenter.h"
#include "core/ml/inference/tooth_corrections.h"

#include <algorithm>
#include <ranges>

namespace pantomo::ml {
namespace {

template <class Stage>
std::unique_ptr<Stage> load(const ModelFile& model) {
    try {
        return std::make_unique<Stage>(model);
    } catch (const nlohmann::json::exception& error) {
        throw Error("%1: the model's manifest is damaged: %2", model.path, error.what());
    }
}

ModelSelection selectModels(const Path& segmenter, const Path& classifier, const Path& caries) {
    ModelSelection models{segmenter};
    if (!classifier.empty() && !caries.empty()) {
        if (loadManifest(caries).kind != ModelKind::CariesPredictor)
            throw Error("%1: this is not a caries predictor", caries);
        models.addSource(caries);
    }
    if (!classifier.empty())
        models.addSource(classifier);
    return models;
}

} // namespace

/// One loaded model, of either class, with the conditions for which it answers.
struct Analyser::Source {
    std::string id;
    std::vector<std::string> conditions;
    std::unique_ptr<ConditionModel> classifier;
    std::unique_ptr<caries::Predictor> predictor;

    explicit Source(const ConditionSource& source) : conditions(source.conditions) {
        if (loadManifest(source.file).kind == ModelKind::CariesPredictor) {
            predictor = std::make_unique<caries::Predictor>(source.file);
            id = predictor->id();
            return;
        }
        const ModelFile model = readModel(source.file, ModelKind::Classifier);
        if (model.architecture == ModelArchitecture::VisionTransformer)
            classifier = load<CropClassifier>(model);
        else
            classifier = load<Classifier>(model);
        id = model.id;
    }

    /// Returns the root fragments that the model sees, if it answers for them.
    std::vector<MapRegion> appendPredictions(const cv::Mat& pixels, const Box& picture,
                                             std::vector<Tooth>& teeth) const {
        std::vector<std::vector<Prediction>> earlier;
        earlier.reserve(teeth.size());
        for (Tooth& tooth : teeth)
            earlier.push_back(std::exchange(tooth.predictions, {}));
        std::vector<MapRegion> roots;
        if (classifier && std::ranges::contains(conditions, rootFragmentId))
            roots = classifier->predictAndFindRoots(pixels, picture, teeth);
        else if (classifier)
            classifier->predict(pixels, picture, teeth);
        else
            predictor->predict(pixels, teeth);
        for (auto&& [tooth, predictions] : std::views::zip(teeth, earlier)) {
            for (Prediction& prediction : tooth.predictions) {
                prediction.model = id;
                if (std::ranges::contains(conditions, prediction.condition))
                    predictions.push_back(std::move(prediction));
            }
            tooth.predictions = std::move(predictions);
        }
        return roots;
    }
};

Analyser::Analyser(const Path& segmenter, const Path& classifier, const Path& caries)
    : Analyser(selectModels(segmenter, classifier, caries)) {}

Analyser::Analyser(const ModelSelection& models) {
    const ModelFile segmenter = readModel(models.segmenter, ModelKind::Segmenter);
    segmenter_ = load<Segmenter>(segmenter);
    model_.id = segmenter.id;
    for (const ConditionSource& selected : std::views::reverse(models.sources)) { // the general model first
        const Source& source = sources_.emplace_back(selected);
        model_.id += ' ' + source.id;
        for (const ConditionReliability& reliability :
             source.classifier ? source.classifier->conditions() : std::vector{source.predictor->parts().reliability})
            if (std::ranges::contains(source.conditions, reliability.condition))
                model_.conditions.push_back(reliability);
    }
}

Analyser::~Analyser() = default;

std::vector<MapRegion> Analyser::predictConditions(const cv::Mat& pixels, const Box& picture, Analysis& analysis) {
    // Implants have no tooth conditions. Their ids sort last.
    const auto firstImplant =
        std::ranges::find(analysis.teeth, ToothKind::Implant, [](const Tooth& tooth) { return kindOf(tooth.number); });
    const std::vector<Tooth> implants(firstImplant, analysis.teeth.end());
    analysis.teeth.erase(firstImplant, analysis.teeth.end());
    for (Tooth& tooth : analysis.teeth)
        tooth.predictions.clear();
    std::vector<MapRegion> roots;
    for (const Source& source : sources_)
        roots.append_range(source.appendPredictions(pixels, picture, analysis.teeth));
    analysis.teeth.append_range(implants);
    return roots;
}

Analysis Analyser::analyse(const cv::Mat& pixels) {
    const Box picture = pictureArea(pixels);
    Analysis analysis = segmenter_->segment(pixels, picture);
    std::vector<MapRegion> roots = predictConditions(pixels, picture, analysis);
    if (analysis.caution == Caution::MixedDentition)
        roots.clear(); // the classifier has seen no exfoliating teeth or tooth germs
    if (const std::vector<int> added = addRootFragments(std::move(roots), analysis); !added.empty()) {
        predictConditions(pixels, picture, analysis);
        removeUnconfirmedRoots(added, analysis);
    }
    removePontics(analysis);
    removeRetentionInChildren(analysis);
    analysis.model = model_.id;
    return analysis;
}

} // namespace pantomo::ml
