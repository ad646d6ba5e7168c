#include "core/base/ids.h"
#include "core/formats/models/model_manifest.h"
#include "core/ml/io/pretrained.h"
#include "core/ml/nn/encoder_file.h"
#include "core/ml/training/crops/stages.h"
#include "core/ml/training/team.h"
#include "core/stats/calibration.h"

namespace pantomo::ml {
namespace {

using nlohmann::json;

Experiment prepare(const GridJob& job) {
    Experiment experiment{readGridRecipe(job), CropSet(job.dataSet), job.output};
    if (experiment.set.side() < experiment.recipe.vit.side)
        throw Error("%1: these crops have %2 pixels a side, and the recipe needs %3", job.dataSet,
                    experiment.set.side(), experiment.recipe.vit.side);
    create_directories(job.output);
    return experiment;
}

bool hasBothAnswers(const CropSet& set, Split split, std::size_t condition) {
    CropSet::Reader reader(set, split, CropContext::Less);
    for (std::int64_t index = 0, count = set.positives(split, condition) > 0 ? set.size(split) : 0; index < count;
         ++index)
        if (reader.labels(index).answers[condition] == 0)
            return true;
    return false;
}

/// Learning a condition and choosing its network both need teeth with and without it.
std::vector<std::int64_t> learnable(const CropSet& set, const GridJob& job) {
    std::vector<std::string> ids;
    for (const Condition& condition : set.conditions())
        ids.push_back(condition.id);
    for (const std::string& wanted : job.conditions)
        fromId<int>(wanted, ids);
    std::vector<std::int64_t> chosen;
    for (std::int64_t index = 0; index < std::ssize(ids); ++index) {
        if (!job.conditions.empty() && std::ranges::count(job.conditions, ids[index]) == 0)
            continue;
        if (hasBothAnswers(set, Split::Train, index) && hasBothAnswers(set, Split::Validation, index))
            chosen.push_back(index);
        else if (team::leads())
            job.log(message("%1 is left out: training and validation each need teeth with and without it", ids[index]));
    }
    if (chosen.empty())
        throw Error("there is nothing to train on: no condition is both present and absent in the training and the "
                    "validation split");
    return chosen;
}

/// Fetches the weights and tries them, so that wrong ones are refused before hours of other work.
Path imagenetWeights(const GridRecipe& recipe, const GridJob& job) {
    if (std::ranges::count(job.starts, Start::ImageNet) == 0)
        return {};
    Path weights = pretrainedWeights(recipe.imagenet, job.loading);
    Vit trial(recipe.vit);
    loadEncoderWeights(trial, weights);
    return weights;
}

/// Gathers each condition's best network into one model. Only here is the test split read.
class Selection {
public:
    Selection(const Experiment& experiment, const std::vector<FineTuning>& stages, json identity)
        : experiment_(experiment), stages_(stages), manifest_(std::move(identity)) {}

    void choose(std::int64_t condition) {
        const CropSet& set = experiment_.set;
        json entry = {{"id", set.conditions()[condition].id},
                      {"name", set.conditions()[condition].name},
                      {"number", condition + 1},
                      {"frequency", set.positives(Split::Train, condition) +
                                        set.positives(Split::Validation, condition) +
                                        set.positives(Split::Test, condition)}};
        const FineTuning* best = nullptr;
        for (const FineTuning& stage : stages_) {
            const auto output = std::ranges::find(stage.conditions(), condition) - stage.conditions().begin();
            if (output == std::ssize(stage.conditions()))
                continue;
            const json found = readManifest(experiment_.fileOf(stage.name()));
            const json& mcc = found.at("validation").at(output);
            if (best == nullptr || mcc > entry["validation"][entry["cell"].get<std::size_t>()]) {
                best = &stage;
                entry.update({{"cell", entry["validation"].size()}, {"output", output}});
            }
            entry["validation"].push_back(mcc);
            entry["best_epochs"].push_back(found.at("best_epochs").at(output));
        }
        entry["network"] = std::ranges::find(chosen_, best) - chosen_.begin();
        if (entry["network"] == chosen_.size())
            chosen_.push_back(best);
        manifest_["conditions"].push_back(entry);
    }

    void testAndWrite(Supervisor& supervisor, const Path& file) {
        supervisor.begin("test", 1, 0); // as one step, since a pause would keep nothing of it
        TensorMap weights;
        for (std::size_t index = 0; index < chosen_.size(); ++index) {
            const FineTuning& stage = *chosen_[index];
            ModelFile candidate = readModel(experiment_.fileOf(stage.name()), ModelKind::Candidate);
            for (auto& [name, tensor] : candidate.weights) // the figures are those of the weights as they are stored
                weights[std::to_string(index) + '.' + name] = tensor = tensor.to(torch::kHalf);
            VitClassifier network(experiment_.recipe.vit, static_cast<int>(stage.conditions().size()));
            copyState(candidate.weights, stateOf(*network), candidate.path);
            network->to(supervisor.device());
            const auto tick = [&] { supervisor.check(0); };
            const auto validation = stage.score(network, Split::Validation, tick);
            const auto test = stage.score(network, Split::Test, tick);
            for (json& entry : manifest_["conditions"])
                if (entry["network"] == index)
                    recordCalibration(entry, teethOf(validation, Split::Validation, entry["output"]),
                                      teethOf(test, Split::Test, entry["output"]));
            manifest_["networks"].push_back(
                {{"crop", contextId(stage.context())}, {"outputs", stage.conditions().size()}});
        }
        manifest_["preprocessing"] =
            "the radiograph's automatic window in 8 bits; the paper's crop; (x - 114.75) / 57.375";
        if (team::leads())
            writeModel(file, ModelKind::Classifier, manifest_, weights);
    }

private:
    /// Intervals resample patients.
    std::vector<ScoredTooth> teethOf(const std::pair<Tensor, Tensor>& scores, Split split, int output) const {
        const auto logits = scores.first.accessor<float, 2>();
        const auto answers = scores.second.accessor<float, 2>();
        CropSet::Reader reader(experiment_.set, split, CropContext::Less);
        std::map<std::uint32_t, std::size_t> patients;
        std::vector<ScoredTooth> teeth;
        for (std::int64_t row = 0; row < logits.size(0); ++row)
            if (answers[row][output] >= 0)
                teeth.push_back({logits[row][output], answers[row][output] > 0,
                                 patients.emplace(reader.labels(row).patient, patients.size()).first->second});
        return teeth;
    }

    const Experiment& experiment_;
    const std::vector<FineTuning>& stages_;
    json manifest_;
    std::vector<const FineTuning*> chosen_;
};

} // namespace

void trainAutoencoders(const GridJob& job) {
    const Experiment experiment = prepare(job);
    Supervisor supervisor(job,
                          Pretraining(experiment, CropContext::Less).work() * static_cast<double>(job.crops.size()));
    for (const CropContext context : job.crops)
        Pretraining(experiment, context).run(supervisor);
}

Path trainGrid(const GridJob& job) {
    const Experiment experiment = prepare(job);
    const std::vector<std::int64_t> conditions = learnable(experiment.set, job);
    std::vector<std::vector<std::int64_t>> groups;
    for (const std::int64_t condition : conditions)
        (experiment.recipe.sharedTrunk && !groups.empty() ? groups.back() : groups.emplace_back()).push_back(condition);

    json cells = json::array();
    std::vector<FineTuning> stages;
    double work = 0;
    for (const CropContext context : job.crops) {
        for (const Start start : job.starts) {
            cells.push_back({{"crop", contextId(context)}, {"start", startIds.at(static_cast<std::size_t>(start))}});
            work += start == Start::Crops ? Pretraining(experiment, context).work() : 0;
            for (const std::vector<std::int64_t>& group : groups)
                work += stages.emplace_back(experiment, context, start, group).work();
        }
    }
    const json identity = experiment.identity({{"cells", cells}, {"learnt", conditions}});
    if (experiment.finished("classifier", identity))
        return experiment.fileOf("classifier");

    Supervisor supervisor(job, work);
    const Path imagenet = imagenetWeights(experiment.recipe, job);
    for (const FineTuning& stage : stages) {
        const Pretraining autoencoder(experiment, stage.context());
        if (stage.start() == Start::Crops && stage.conditions() == groups.front())
            autoencoder.run(supervisor);
        const std::array<Path, 3> starts = {Path(), imagenet, experiment.fileOf(autoencoder.name())};
        stage.run(supervisor, starts.at(static_cast<std::size_t>(stage.start())));
    }
    Selection selection(experiment, stages, identity);
    for (const std::int64_t condition : conditions)
        selection.choose(condition);
    selection.testAndWrite(supervisor, experiment.fileOf("classifier"));
    return experiment.fileOf("classifier");
}

} // namespace pantomo::ml
