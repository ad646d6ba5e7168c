#pragma once

#include "core/imaging/crop.h"
#include "core/ml/training/run_options.h"

#include <optional>
#include <vector>

namespace pantomo::ml {

/// What a classifier's encoder starts from: random weights, ImageNet's, or the autoencoder of the same crops.
enum class Start { None, ImageNet, Crops };
inline const std::vector<std::string> startIds = {"none", "imagenet", "crops"};

/// The conditions paper's experiment: a classifier for each crop and start, of which each condition takes its best.
struct GridJob : RunOptions {
    Path dataSet;
    std::string recipe = "laptop"; ///< a file, or the name of a shipped one
    Path output;                   ///< a folder
    std::vector<CropContext> crops = {CropContext::Less, CropContext::More};
    std::vector<Start> starts = {Start::None, Start::ImageNet, Start::Crops};
    std::vector<std::string> conditions; ///< empty for all that the data set has
    std::string imagenet;                ///< overrides the recipe's weights
    std::optional<bool> sharedTrunk;     ///< overrides the recipe
};

/// Writes autoencoder-CROP.safetensors and reconstructions-CROP.png for each of the job's crops.
void trainAutoencoders(const GridJob& job);

/// Returns the finished classifier. Both functions keep what the folder already holds of the same job.
Path trainGrid(const GridJob& job);

} // namespace pantomo::ml
