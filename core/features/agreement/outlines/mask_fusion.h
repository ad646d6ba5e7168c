#pragma once

#include "core/domain/mask.h"

#include <optional>

/// Compares and fuses several annotators' outlines of one tooth.
namespace pantomo {

inline constexpr std::size_t maxAnnotatorCount = 64;

/// Twice the shared area over the sum of the areas; 0 if both masks are empty.
double computeDice(const Mask& first, const Mask& second);

/// The pixels in more than half of `masks`. A pixel in exactly half is included if it is in `masks[*tieBreaker]`.
Mask fuseByMajority(const std::vector<Mask>& masks, std::optional<std::size_t> tieBreaker = {});

struct StapleResult {
    Mask mask; ///< the pixels whose posterior probability exceeds 0.5
    std::vector<double> sensitivities;
    std::vector<double> specificities;
};

/// Binary STAPLE (Warfield, Zou and Wells, 2004) over the pixels of `region`, with the mean foreground fraction as the
/// prior and the mean of the masks as the initial estimate. At most maxAnnotatorCount masks.
StapleResult fuseByStaple(const std::vector<Mask>& masks, const Box& region);

/// The masks' common box, enlarged by a quarter on each side within the image. Over the whole image, the background
/// would make every annotator's specificity 1.
Box getStapleRegion(const std::vector<Mask>& masks, int imageWidth, int imageHeight);

} // namespace pantomo
