#pragma once

#include "core/base/installation.h"

#include <nlohmann/json.hpp>

namespace pantomo::test {

/// Writes the laptop recipe, shrunk to take a second and then patched with `changes`, and returns the file.
inline Path writeSmallRecipe(const Path& file, const char* changes = "{}") {
    nlohmann::json recipe = nlohmann::json::parse(readFile(resourcePath("recipes/laptop.json"), mebibyte));
    recipe.merge_patch(nlohmann::json::parse(R"({
        "network": {"side": 16, "patch": 4, "width": 8, "depth": 2, "heads": 2},
        "autoencoder": {"epochs": 2, "batch": 16, "epoch_crops": 160, "decoder": {"width": 8, "heads": 2}},
        "classifier": {"epochs": 3, "batch": 16, "epoch_crops": 320, "learning_rate": 0.01}})"));
    recipe.merge_patch(nlohmann::json::parse(changes));
    writeFile(file, recipe.dump());
    return file;
}

} // namespace pantomo::test
