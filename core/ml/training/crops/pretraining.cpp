#include "core/base/message.h"
#include "core/ml/training/crops/crop_batches.h"
#include "core/ml/training/crops/stages.h"
#include "core/ml/training/mixed_precision.h"
#include "core/ml/training/team.h"

#include <opencv2/imgcodecs.hpp>

namespace pantomo::ml {
namespace {

/// [crop, patch]: each crop's patches in an order of its own.
Tensor patchOrders(std::vector<Random>& randoms, int patches) {
    std::vector<std::int64_t> all;
    std::vector<std::int64_t> order(patches);
    for (Random& random : randoms) {
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
        all.insert(all.end(), order.begin(), order.end());
    }
    return torch::tensor(all).view({-1, patches});
}

std::vector<std::uint32_t> firstNumbers(std::int64_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

} // namespace

std::int64_t Pretraining::crops() const {
    return experiment_.set.size(Split::Train) + experiment_.set.size(Split::Unlabelled);
}

double Pretraining::work() const {
    const GridRecipe& recipe = experiment_.recipe;
    const int patches = recipe.vit.patches();
    return (recipe.vit.cost(static_cast<int>(patches * (1 - recipe.masked)) + 1) + recipe.decoder.cost(patches + 1)) *
           recipe.pretraining.schedule(crops()).steps * recipe.pretraining.batch;
}

// The paper's figure 7, in three rows: what the network saw, what it drew, and the crops.
void Pretraining::drawReconstructions(MaskedAutoencoder& network, torch::Device device) const {
    constexpr int columns = 8;
    const CropSet& set = experiment_.set;
    const VitShape& shape = experiment_.recipe.vit;
    const bool unseen = set.size(Split::Validation) > 0;
    std::vector<std::uint32_t> numbers;
    std::vector<Random> randoms;
    numbers.reserve(columns);
    for (int column = 0; column < columns; ++column)
        numbers.push_back(randoms.emplace_back(1, column).below(unseen ? set.size(Split::Validation) : crops()));
    const Tensor images =
        CropLoader(set, unseen ? Split::Validation : Split::Train, context_, shape.side, device).load(numbers).images;

    const torch::NoGradGuard noGradients;
    const auto [masked, drawn] = network->reconstruct(images, patchOrders(randoms, shape.patches()).to(device), -1.5);
    const Tensor tiles = torch::constant_pad_nd(vitLevels(torch::cat({masked, drawn, images}, 1)), {2, 2, 2, 2});
    const Tensor sheet = tiles.permute({1, 2, 0, 3}).contiguous().cpu();
    std::vector<uchar> bytes;
    cv::imencode(".png", cv::Mat(3 * (shape.side + 4), columns * (shape.side + 4), CV_8U, sheet.data_ptr()), bytes);
    writeFile(experiment_.folder / (std::string("reconstructions-") + contextId(context_) + ".png"),
              {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void Pretraining::run(Supervisor& supervisor) const {
    const GridRecipe& recipe = experiment_.recipe;
    if (crops() == 0)
        throw Error("there is nothing to train on: the data set has no training or unlabelled crop");
    const Schedule schedule = recipe.pretraining.schedule(crops());
    nlohmann::json manifest = experiment_.identity({{"crop", contextId(context_)}});
    for (const char* later : {"classifier", "imagenet"}) // so classifiers of several recipes can share it
        manifest["recipe"].erase(later);
    supervisor.begin(name(), schedule.steps, work());
    if (experiment_.finished(name(), manifest))
        return;

    supervisor.log(message("Training %1", name()));
    const torch::Device device = supervisor.device();
    torch::manual_seed(recipe.seed);
    MaskedAutoencoder network(recipe.vit, recipe.decoder, recipe.masked);
    network->to(device);
    const CropLoader loader(experiment_.set, Split::Train, context_, recipe.vit.side, device);
    CropOrder order([this] { return firstNumbers(crops()); }, recipe.seed);
    Trainer trainer(*network, schedule, supervisor, experiment_.fileOf(name()), manifest);
    trainer.run([&](Random&) {
        auto [numbers, randoms] = order.draw(trainer.step(), recipe.pretraining.batch);
        const CropBatch batch = loader.load(numbers, [&](const cv::Mat& crop, std::int64_t place) {
            return randomResizedCrop(crop, recipe.leastArea, randoms[place]);
        });
        const MixedPrecision precision(device);
        const Tensor errors = network->errors(batch.images, patchOrders(randoms, recipe.vit.patches()).to(device));
        return Losses{{"pixels", team::sum(errors.sum()) / recipe.pretraining.batch}};
    });
    if (team::leads()) {
        drawReconstructions(network, device);
        writeModel(experiment_.fileOf(name()), ModelKind::Autoencoder, manifest, stateOf(*network));
    }
    trainer.discardCheckpoint();
}

} // namespace pantomo::ml
