#pragma once

#include "core/imaging/crop.h"

namespace pantomo {

/// Cuts the square 8-bit tooth crops that vision transformers learn from and are asked about.
class NetworkCrops {
public:
    /// `picture` is the pictureArea(). All of it sets the grey levels, so a crop keeps its brightness against the rest.
    NetworkCrops(const cv::Mat& pixels, const Box& picture, int side);

    cv::Mat around(Box tooth, CropContext context) const;

private:
    Box picture_;
    cv::Mat levels_;
    int side_;
};

/// Averages where the picture shrinks and interpolates where it grows.
cv::Mat squared(const cv::Mat& picture, int side);

} // namespace pantomo
