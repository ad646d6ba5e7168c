#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

namespace pantomo {

struct TextureSettings {
    int levels = 64;  ///< from 2 to 256; a grey's level is grey * levels / 256, rounded down
    int distance = 1; ///< in pixels along each axis, from 1 to 7
};

/// F1 to F14 of the caries paper's Table 2: mean, entropy, autocorrelation, contrast, correlation, cluster prominence,
/// cluster shade, dissimilarity, maximum probability, variance, sum average, sum entropy, sum variance and difference
/// entropy.
using TextureFeatures = std::array<double, 14>;

/// Of an 8-bit grey image. The mean is of its greys. The others are means over four symmetric co-occurrence matrices
/// (0°, 45°, 90° and 135°), with levels counted from 1 and natural logarithms. Where there is one level, the
/// correlation is 1. Throws Error if the settings are out of range or the image holds no pair.
TextureFeatures textureFeatures(const cv::Mat& greys, const TextureSettings& settings = {});

} // namespace pantomo
