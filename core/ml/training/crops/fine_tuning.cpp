#include "core/base/message.h"
#include "core/ml/nn/encoder_file.h"
#include "core/ml/training/crops/crop_batches.h"
#include "core/ml/training/crops/stages.h"
#include "core/ml/training/mixed_precision.h"
#include "core/ml/training/team.h"
#include "core/stats/confusion.h"

namespace pantomo::ml {
namespace {

/// [4, condition]: true and false positives, then false and true negatives. `calls` are from 0 to 1.
Tensor confusionOf(const Tensor& calls, const Tensor& answers) {
    const Tensor present = answers == 1;
    const Tensor absent = answers == 0;
    return torch::stack({calls * present, calls * absent, (1 - calls) * present, (1 - calls) * absent}).sum(1);
}

/// At a probability of one half.
Tensor matthewsByCondition(const Tensor& logits, const Tensor& answers) {
    const Tensor counts = confusionOf((logits > 0).to(torch::kDouble), answers);
    const auto count = counts.accessor<double, 2>();
    std::vector<double> figures(counts.size(1));
    for (std::int64_t index = 0; index < counts.size(1); ++index)
        figures[index] = matthews({count[0][index], count[1][index], count[2][index], count[3][index]});
    return torch::tensor(figures, torch::kFloat);
}

} // namespace

Losses conditionLosses(const Tensor& logits, const Tensor& answers, double bceWeight) {
    const Tensor known = (answers >= 0).to(torch::kFloat);
    const Tensor entropy =
        torch::binary_cross_entropy_with_logits(logits, (answers == 1).to(torch::kFloat), {}, {}, at::Reduction::None);
    const Tensor sums =
        team::sum(torch::cat({confusionOf(logits.sigmoid(), answers), torch::stack({entropy * known, known}).sum(1)}));
    const std::vector<Tensor> rows = sums.unbind();
    const Tensor &tp = rows[0], &fp = rows[1], &fn = rows[2], &tn = rows[3];
    const Tensor mcc = (tp * tn - fp * fn) * ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) + 1e-8).rsqrt();
    const Tensor counts = rows[5].detach();
    const Tensor weights = (counts > 0) / (counts > 0).sum().clamp_min(1);
    return {{"bce", bceWeight * (weights * rows[4] / counts.clamp_min(1)).sum()},
            {"mcc", (1 - bceWeight) * (weights * (1 - mcc)).sum()}};
}

FineTuning::FineTuning(const Experiment& experiment, CropContext context, Start start,
                       std::vector<std::int64_t> conditions)
    : experiment_(experiment), context_(context), start_(start), conditions_(std::move(conditions)),
      // With many conditions a large part of the crops is positive, and whole passes would be several times as long.
      epochCrops_(std::ssize(trainingCrops(experiment.recipe.sharedTrunk ? 1 : experiment.recipe.oversampling))) {}

std::string FineTuning::name() const {
    const std::string cell = contextId(context_) + ('-' + startIds.at(static_cast<std::size_t>(start_)));
    return experiment_.recipe.sharedTrunk ? cell : cell + '-' + std::to_string(conditions_.front() + 1);
}

std::vector<std::uint32_t> FineTuning::trainingCrops(int copies) const {
    std::vector<std::uint32_t> numbers;
    CropSet::Reader reader(experiment_.set, Split::Train, context_);
    for (std::int64_t index = 0, count = experiment_.set.size(Split::Train); index < count; ++index) {
        const CropLabels labels = reader.labels(index);
        std::int8_t highest = CropLabels::unknown;
        for (const std::int64_t condition : conditions_)
            highest = std::max(highest, labels.answers[condition]);
        if (highest != CropLabels::unknown)
            numbers.insert(numbers.end(), highest == 1 ? copies : 1, index);
    }
    return numbers;
}

double FineTuning::work() const {
    const Phase& phase = experiment_.recipe.fineTuning;
    const double validated = static_cast<double>(experiment_.set.size(Split::Validation)) / 3; // forward only
    return experiment_.recipe.vit.cost(experiment_.recipe.vit.patches() + 1) * phase.epochs *
           (phase.stepsPerEpoch(epochCrops_) * phase.batch + validated);
}

std::pair<Tensor, Tensor> FineTuning::score(VitClassifier& network, Split split,
                                            const std::function<void()>& tick) const {
    const torch::NoGradGuard noGradients;
    const torch::Device device = network->head->bias.device();
    const CropLoader loader(experiment_.set, split, context_, experiment_.recipe.vit.side, device);
    const std::int64_t count = experiment_.set.size(split);
    const std::int64_t batch = experiment_.recipe.fineTuning.batch;
    const Tensor columns = torch::tensor(conditions_).to(device);
    Tensor results = torch::zeros({2, count, std::ssize(conditions_)});
    for (std::int64_t first = 0; first < count; first += batch) {
        tick();
        const auto [begin, end] = team::share(std::min(batch, count - first));
        std::vector<std::uint32_t> numbers(end - begin);
        std::iota(numbers.begin(), numbers.end(), first + begin);
        if (numbers.empty())
            continue;
        const CropBatch crops = loader.load(numbers);
        const MixedPrecision precision(device);
        results[0].slice(0, first + begin, first + end).copy_(network(crops.images));
        results[1].slice(0, first + begin, first + end).copy_(crops.answers.index_select(1, columns));
    }
    results = team::sum(results);
    return {results[0], results[1]};
}

void FineTuning::run(Supervisor& supervisor, const Path& weights) const {
    const GridRecipe& recipe = experiment_.recipe;
    const Phase& phase = recipe.fineTuning;
    const Schedule schedule = phase.schedule(epochCrops_);
    nlohmann::json manifest = experiment_.identity({{"stage", name()}, {"outputs", conditions_}});
    supervisor.begin(name(), schedule.steps, work());
    if (experiment_.finished(name(), manifest))
        return;

    supervisor.log(message("Training %1", name()));
    const torch::Device device = supervisor.device();
    torch::manual_seed(recipe.seed);
    VitClassifier network(recipe.vit, static_cast<int>(conditions_.size()));
    if (!weights.empty())
        loadEncoderWeights(network->encoder, weights);
    for (std::int64_t output = 0; output < std::ssize(conditions_); ++output) // it starts at the drawn prevalence
        network->head->bias.detach()[output] = std::log(
            static_cast<double>(recipe.oversampling * experiment_.set.positives(Split::Train, conditions_[output])) /
            static_cast<double>(epochCrops_));
    network->to(device);

    const TensorMap state = stateOf(*network);
    const Tensor history = torch::full({phase.epochs, std::ssize(conditions_)}, -2.F); // validation MCCs
    TensorMap kept = {{"history", history}};
    TensorMap best;
    for (const auto& [name, tensor] : state)
        kept["best." + name] = best[name] = tensor.cpu().clone();
    const auto bestEpoch = [&] { return history.nanmean(1).argmax().item<int>(); };

    const CropLoader loader(experiment_.set, Split::Train, context_, recipe.vit.side, device);
    CropOrder order([&] { return trainingCrops(recipe.oversampling); }, recipe.seed);
    const Tensor columns = torch::tensor(conditions_).to(device);
    Trainer trainer(*network, schedule, supervisor, experiment_.fileOf(name()), manifest, kept);
    const auto batchLoss = [&](Random&) {
        auto [numbers, randoms] = order.draw(trainer.step(), phase.batch);
        const CropBatch batch = loader.load(numbers, [&](const cv::Mat& crop, std::int64_t place) {
            return randomTurnAndJitter(crop, recipe.rotation, recipe.jitter, randoms[place]);
        });
        const Tensor logits = [&] {
            const MixedPrecision precision(device);
            return network(batch.images).to(torch::kFloat);
        }();
        return conditionLosses(logits, batch.answers.index_select(1, columns), recipe.bceWeight);
    };
    trainer.run(batchLoss, [&] {
        const auto [epochs, rest] = std::div(trainer.step(), phase.stepsPerEpoch(epochCrops_));
        if (epochs == 0 || rest != 0)
            return;
        const auto [logits, answers] = score(network, Split::Validation, [&] { supervisor.check(trainer.step()); });
        history[epochs - 1] = matthewsByCondition(logits, answers);
        if (bestEpoch() == epochs - 1)
            copyState(state, best, {});
        const auto mean = history[epochs - 1].nanmean().item<double>();
        supervisor.record({}, mean);
        supervisor.log(message("Epoch %1, validation MCC: %2", epochs, std::round(mean * 1e3) / 1e3));
    });

    for (std::int64_t output = 0; output < history.size(1); ++output) {
        manifest["validation"].push_back(history[bestEpoch()][output].item<double>());
        manifest["best_epochs"].push_back(history.select(1, output).argmax().item<int>() + 1);
    }
    if (team::leads())
        writeModel(experiment_.fileOf(name()), ModelKind::Candidate, manifest, best);
    trainer.discardCheckpoint();
}

} // namespace pantomo::ml
