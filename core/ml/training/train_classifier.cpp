#include "core/base/message.h"
#include "core/imaging/picture_area.h"
#include "core/ml/data/regions.h"
#include "core/ml/inference/classifier.h"
#include "core/ml/io/pretrained.h"
#include "core/ml/training/checksum.h"
#include "core/ml/training/classifier_batches.h"
#include "core/ml/training/team.h"
#include "core/stats/calibration.h"

namespace pantomo::ml {
namespace {

using nlohmann::json;

/// Another classifier passes on all that it has learnt, for each condition that both have. Other weights give the
/// trunk.
void loadStart(ClassifierNet& network, const json& conditions, const Path& start) {
    if (!readTensors(start).tensors.contains("verdict.weight")) {
        network->trunk()->loadStart(start);
        return;
    }
    const ModelFile earlier = readModel(start, ModelKind::Classifier);
    const json& known = earlier.manifest.at("conditions");
    TensorMap state = stateOf(*network);
    for (const std::string name : ClassifierNetImpl::conditionWeights) {
        for (std::int64_t to = 0; to < std::ssize(conditions); ++to)
            for (std::int64_t from = 0; from < std::ssize(known); ++from)
                if (known[from].at("id") == conditions[to].at("id"))
                    state.at(name)[to].copy_(earlier.weights.at(name)[from]);
        state.erase(name);
    }
    copyState(earlier.weights, state, start);
}

/// The classifier's logits for the held-out teeth, by condition.
std::vector<std::vector<ScoredTooth>> scoreHeldOut(const Examples& examples, const FindingReader& reader,
                                                   Classifier& classifier, const Progress& progress) {
    std::vector<std::vector<ScoredTooth>> scores(classifier.conditions().size());
    for (std::size_t image = 0; image < examples.heldOut().size(); ++image) {
        progress(image, examples.heldOut().size());
        const Example& example = examples.heldOut()[image];
        const cv::Mat pixels = example.loadPixels();
        std::vector<Tooth> teeth = example.analysis.teeth;
        classifier.predict(pixels, pictureArea(pixels), teeth);
        const std::vector<Findings> findings = reader.read(example.file, example.analysis);
        for (const Tooth& tooth : teeth) {
            for (std::size_t index = 0; index < tooth.predictions.size(); ++index) {
                const double probability = std::clamp(tooth.predictions[index].probability, 1e-12, 1 - 1e-12);
                if (const auto label = findings[index].teeth.find(tooth.number); label != findings[index].teeth.end())
                    scores[index].push_back({std::log(probability / (1 - probability)), label->second, image});
            }
        }
    }
    return scores;
}

} // namespace

void trainClassifier(const TrainingJob& job) {
    const Recipe recipe = readRecipe(job, "classifier");
    const json conditions = recipe.settings.value("conditions", json::array());
    if (conditions.empty() || conditions.size() > 32)
        throw Error("%1: the recipe must list from 1 to 32 \"conditions\"", job.recipe);
    const FindingReader reader(conditions, job.toothLabels, job.coverage);
    Supervisor supervisor(job);
    supervisor.begin("classifier", recipe.schedule.steps);
    const torch::Device device = supervisor.device();
    torch::manual_seed(recipe.schedule.seed);
    ClassifierNet network(recipe.trunk, static_cast<int>(conditions.size()));
    const Path start = job.start.empty() ? Path() : pretrainedWeights(job.start, job.loading);
    if (!start.empty())
        loadStart(network, conditions, start);
    place(*network, device);

    std::vector<Path> imageFiles;
    const Examples examples(job, recipe, [&imageFiles](const Example& example) {
        imageFiles.push_back(example.file);
        return !example.analysis.teeth.empty();
    });
    reader.requireRowsMatch(imageFiles);
    json manifest = recipe.settings;
    manifest["images"] = examples.summary();
    const ClassifierBatches batches(examples, recipe, reader, job.loading, device);
    if (batches.getUnplacedLabelCount() > 0)
        supervisor.log(
            message("Table labels left out because they fit no single tooth: %1", batches.getUnplacedLabelCount()));
    manifest["checksums"] = {{"labels", batches.labelChecksum()}, {"start", checksumOf(start)}};
    Trainer trainer(*network, recipe.schedule, supervisor, job.output, manifest);
    trainer.run([&](Random& random) { return batches.lossOfNext(network, random); });

    const TensorMap weights = stateOf(*network);
    Classifier raw({job.output, {}, manifest, weights});
    const auto scores = scoreHeldOut(examples, reader, raw, job.loading);
    for (std::size_t index = 0; index < scores.size(); ++index) {
        recordCalibration(manifest["conditions"][index], scores[index], scores[index]);
        supervisor.log(message("Held out: %1", manifest["conditions"][index].dump()));
    }
    if (team::leads())
        writeModel(job.output, ModelKind::Classifier, manifest, compact(weights));
    trainer.discardCheckpoint();
}

} // namespace pantomo::ml
