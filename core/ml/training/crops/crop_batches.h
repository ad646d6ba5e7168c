#pragma once

#include "core/base/random.h"
#include "core/formats/models/crop_set.h"

#include <torch/types.h>

namespace pantomo::ml {

/// Both flip half of the crops. A part of at least `leastArea`, from 3:4 to 4:3, is stretched over the whole crop.
cv::Mat randomResizedCrop(const cv::Mat& crop, double leastArea, Random& random);
/// Turns by up to `degrees`, and changes brightness and contrast by up to the share `jitter`.
cv::Mat randomTurnAndJitter(const cv::Mat& crop, double degrees, double jitter, Random& random);

struct CropBatch {
    torch::Tensor images;  ///< as vitInput() gives them
    torch::Tensor answers; ///< [crop, condition] for all of the data set's conditions: 1, 0 or -1 for unknown
};

/// Reads batches of one crop type from disk. A crop's number counts through the training split and then on through the
/// unlabelled one, or else through the validation or the test split.
class CropLoader {
public:
    /// Gets a crop and its place in the batch. Several threads call it.
    using Augment = std::function<cv::Mat(const cv::Mat& crop, std::int64_t place)>;

    CropLoader(const CropSet& set, Split split, CropContext context, int side, torch::Device device)
        : set_(set), split_(split), context_(context), side_(side), device_(device) {}

    CropBatch load(std::span<const std::uint32_t> numbers, const Augment& augment = {}) const;

private:
    const CropSet& set_;
    Split split_;
    CropContext context_;
    int side_;
    torch::Device device_;
};

/// Shuffled passes over a list of crop numbers, without end. A crop that is listed ten times is drawn ten times a
/// pass. What a step draws depends on the seed alone, and not on the size of the team.
class CropOrder {
public:
    /// `list` makes the list anew for each pass, so that only one copy is ever held.
    CropOrder(std::function<std::vector<std::uint32_t>()> list, std::uint64_t seed);

    /// This member's part of a step's batch, and a random source for each of those crops.
    std::pair<std::vector<std::uint32_t>, std::vector<Random>> draw(int step, int batch);

private:
    std::function<std::vector<std::uint32_t>()> list_;
    std::uint64_t seed_;
    std::vector<std::uint32_t> shuffled_;
    std::int64_t pass_ = -1;
};

} // namespace pantomo::ml
