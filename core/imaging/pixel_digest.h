#pragma once

#include "core/base/files.h"

#include <opencv2/core/mat.hpp>

namespace pantomo {

/// The SHA-256 of `bytes` in hexadecimal.
std::string computeSha256(std::string_view bytes);

/// The SHA-256 of an image's size and values in hexadecimal. It is the same in any file format.
std::string pixelDigest(const cv::Mat& pixels);

/// Whether `file` can be read and decodes to pixels with this digest, before or after the user's flips and turns.
bool holdsPixels(const Path& file, std::string_view digest);

} // namespace pantomo
