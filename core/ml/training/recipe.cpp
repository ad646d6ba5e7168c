#include "core/ml/training/recipe.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/base/json_values.h"

#include <ranges>

namespace pantomo::ml {
namespace {

using Json = nlohmann::json;

Recipe interpret(const Json& settings, bool started) {
    const std::string commonKeys =
        "kind trunk width height steps batch learning_rate trunk_rate weight_decay held_out seed shares ";
    requireKnownKeys(settings,
                     commonKeys + (settings.at("kind") == getModelKindId(ModelKind::Segmenter)
                                       ? "mixed_dentition_prefix centre_threshold mask_threshold trusted_score"
                                       : "tooth_weight teacher_weight local_contrast conditions"));
    requireKnownKeys(settings.at("shares"), "labelled predicted synthetic");
    for (const Json& condition : settings.value("conditions", Json::array())) {
        requireKnownKeys(condition, "id names painted_at_apex experimental least_mcc oversampling box_labels");
        if (condition.contains("oversampling"))
            within(condition, "oversampling", 1.0, 1000.0);
    }
    const int steps = within(settings, "steps", 1, 100'000'000);
    const Json trunk = settings.value("trunk", Json());
    if (!trunk.is_array() || !std::ranges::all_of(trunk, [](const Json& count) {
            return count.is_number_integer() && count >= 1 && count <= 36;
        }))
        throw Error("'trunk' is %1, and must list each stage's blocks, from 1 to 36", trunk.dump());
    for (const char* key : {"centre_threshold", "mask_threshold", "trusted_score"})
        if (settings.contains(key))
            within(settings, key, 0.0, 1.0);
    const Json& shares = settings.at("shares");
    Recipe recipe{settings,
                  trunk,
                  {within(settings, "width", 64, 2048), within(settings, "height", 64, 2048)},
                  within(settings, "batch", 2, 1024),
                  {.steps = steps,
                   .warmUpSteps = 0.04 * steps,
                   .learningRate = within(settings, "learning_rate", 1e-9, 1.0),
                   .trunkRate = started ? within(settings, "trunk_rate", 0.0, 1.0) : 1.0,
                   .weightDecay = within(settings, "weight_decay", 0.0, 1.0),
                   .averaged = true,
                   .seed = within<std::uint32_t>(settings, "seed", 0, UINT32_MAX)},
                  within(settings, "held_out", 0.0, 0.9),
                  {{Origin::Labelled, within(shares, "labelled", 0.0, 1.0)},
                   {Origin::Predicted, within(shares, "predicted", 0.0, 1.0)},
                   {Origin::Synthetic, within(shares, "synthetic", 0.0, 1.0)}}};
    if (settings.contains("teacher_weight"))
        recipe.teacherWeight = within(settings, "teacher_weight", 0.0, 100.0);
    if (recipe.input.width % 32 != 0 || recipe.input.height % 32 != 0)
        throw Error("'width' and 'height' must divide by 32");
    return recipe;
}

} // namespace

void requireKnownKeys(const Json& settings, std::string_view knownKeys) {
    const auto keys = knownKeys | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
    if (!settings.is_object())
        throw Error("%1 must be an object with these keys: %2", settings.dump().substr(0, 40), joined(keys));
    for (const auto& item : settings.items())
        if (!std::ranges::contains(keys, item.key()))
            throw Error("the key '%1' is unknown; the keys here are: %2", item.key(), joined(keys));
}

void withRecipe(const Path& recipe, std::string_view kind, const std::function<void(Json&)>& interpret) {
    const Path shipped = resourcePath("recipes") / Path(recipe.filename()).concat(".json");
    const Path file = !is_regular_file(recipe) && !recipe.has_parent_path() && exists(shipped) ? shipped : recipe;
    Json settings = json::parseFile(file, mebibyte);
    try {
        if (settings.at("kind") != kind)
            throw Error("it is for a %1, not a %2", settings.at("kind").get<std::string>(), kind);
        interpret(settings);
    } catch (const std::exception& error) {
        throw Error("%1: this recipe cannot be used: %2", file, error.what());
    }
}

Recipe readRecipe(const TrainingJob& job, std::string_view kind) {
    Recipe recipe;
    withRecipe(job.recipe, kind, [&](Json& settings) {
        if (job.steps > 0)
            settings["steps"] = job.steps;
        recipe = interpret(settings, !job.start.empty());
    });
    return recipe;
}

} // namespace pantomo::ml
