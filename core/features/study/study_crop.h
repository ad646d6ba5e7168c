#pragma once

#include "core/project/storage/study_records.h"

#include <opencv2/core/mat.hpp>

namespace pantomo {

/// The "more context" crop of a tooth, at full resolution and depth. Names are burned into an image's margin, so the
/// crop ends where the margin begins: 10% from the sides and 8% from the top and bottom. Only the tooth's own box may
/// reach further.
Crop cropForReaders(const cv::Mat& radiograph, const Box& tooth);

/// The whole radiograph at its own size, as PNG. Everything outside the inner part of its picture area, as for
/// cropForReaders(), is blanked, except the boxes of `teeth`.
std::vector<std::uint8_t> encodeWholeImage(const cv::Mat& radiograph, const std::vector<Box>& teeth);

/// The pixels of a ready-made crop and nothing else of its file. Throws Error for a whole radiograph, or
/// for a file that declares burned-in text.
Crop cropFromFile(const Path& file);

/// Empty for a crop without an image. Throws Error if it is damaged.
cv::Mat pixelsOf(const Crop& crop);

} // namespace pantomo
