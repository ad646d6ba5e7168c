#include "core/ml/training/crops/grid_recipe.h"

#include "core/base/ids.h"
#include "core/ml/training/recipe.h"
#include "core/ml/training/team.h"

namespace pantomo::ml {
namespace {

using nlohmann::json;

/// A "size" gives the width, depth and heads that are not stated.
VitShape shapeOf(json network) {
    constexpr std::array widths = {192, 384, 768};
    const int width = widths.at(fromId<int>(network.at("size").get<std::string>(), {"tiny", "small", "base"}));
    network.emplace("width", width);
    network.emplace("depth", 12);
    network.emplace("heads", width / 64);
    return VitShape::fromJson(network);
}

Phase phaseOf(const json& settings, std::uint64_t seed) {
    const json betas = {{"betas[0]", settings.at("betas").at(0)}, {"betas[1]", settings.at("betas").at(1)}};
    return {within(settings, "epochs", 1, 10'000),
            within(settings, "batch", std::max(2, team::size()), 16384),
            within(settings, "epoch_crops", 0, 1'000'000'000),
            within(settings, "warm_up_epochs", 0.0, 1e4),
            {.learningRate = within(settings, "learning_rate", 1e-9, 1.0),
             .weightDecay = within(settings, "weight_decay", 0.0, 1.0),
             .betas = {within(betas, "betas[0]", 0.0, 0.9999), within(betas, "betas[1]", 0.0, 0.9999)},
             .seed = seed}};
}

} // namespace

int Phase::stepsPerEpoch(std::int64_t crops) const {
    const std::int64_t drawn = epochCrops > 0 ? std::min<std::int64_t>(crops, epochCrops) : crops;
    return static_cast<int>(std::clamp<std::int64_t>((drawn + batch - 1) / batch, 1, 2'000'000'000 / epochs));
}

Schedule Phase::schedule(std::int64_t crops) const {
    Schedule whole = optimiser;
    whole.steps = epochs * stepsPerEpoch(crops);
    whole.warmUpSteps = warmUpEpochs * stepsPerEpoch(crops);
    return whole;
}

GridRecipe readGridRecipe(const GridJob& job) {
    GridRecipe recipe;
    withRecipe(toPath(job.recipe), "grid", [&](json& settings) {
        const std::string phaseKeys = "epochs warm_up_epochs epoch_crops batch learning_rate betas weight_decay ";
        requireKnownKeys(settings, "kind seed network imagenet autoencoder classifier");
        requireKnownKeys(settings.at("network"), "size side patch epsilon width depth heads");
        requireKnownKeys(settings.at("autoencoder"), phaseKeys + "masked least_area decoder");
        requireKnownKeys(settings.at("autoencoder").at("decoder"), "width depth heads");
        requireKnownKeys(settings.at("classifier"), phaseKeys + "shared_trunk oversampling bce_weight rotation jitter");
        if (!job.imagenet.empty())
            settings["imagenet"] = job.imagenet;
        if (job.sharedTrunk)
            settings.at("classifier")["shared_trunk"] = *job.sharedTrunk;
        recipe.seed = within(settings, "seed", 0, std::numeric_limits<int>::max());
        recipe.vit = shapeOf(settings.at("network"));
        recipe.imagenet = settings.at("imagenet");

        const json& autoencoder = settings.at("autoencoder");
        recipe.pretraining = phaseOf(autoencoder, recipe.seed);
        json decoder = recipe.vit.toJson();
        decoder.update(autoencoder.at("decoder"));
        recipe.decoder = VitShape::fromJson(decoder);
        recipe.masked = within(autoencoder, "masked", 0.05, 0.95);
        recipe.leastArea = within(autoencoder, "least_area", 0.01, 1.0);

        const json& classifier = settings.at("classifier");
        recipe.fineTuning = phaseOf(classifier, recipe.seed);
        recipe.sharedTrunk = classifier.at("shared_trunk");
        recipe.oversampling = within(classifier, "oversampling", 1, 100);
        recipe.bceWeight = within(classifier, "bce_weight", 0.0, 1.0);
        recipe.rotation = within(classifier, "rotation", 0.0, 180.0);
        recipe.jitter = within(classifier, "jitter", 0.0, 0.9);

        if (const Path weights = toPath(recipe.imagenet); exists(weights)) // a model names no folder of its maker
            settings["imagenet"] = toUtf8(weakly_canonical(weights).filename());
        recipe.settings = settings;
    });
    return recipe;
}

} // namespace pantomo::ml
