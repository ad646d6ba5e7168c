#pragma once

#include "core/base/files.h"
#include "core/domain/orientation.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace pantomo {

enum class ImageFormat { Dicom, Png, Jpeg, Tiff, Bmp };

/// How many of a file's first bytes imageFormatOf() needs.
inline constexpr int imageSignatureLength = 132;
std::optional<ImageFormat> imageFormatOf(std::string_view bytes);
std::optional<ImageFormat> imageFormatOfFile(const Path& file);

/// What must be known of an image before it is decoded, and what the decoder does not tell.
struct ImageHeader {
    std::int64_t width = 0;
    std::int64_t height = 0;
    Orientation orientation; ///< from the stored pixels to the upright image
    bool whiteIsZero = false;
    bool isPlanar = false;
    bool isLossy = false;
};

/// For any format but DICOM. Throws Error if the file is cut short, which some decoders would hide by filling in grey.
ImageHeader readImageHeader(std::string_view bytes, ImageFormat format);

/// Throws Error if the image is empty or past the limits.
void checkImageSize(std::int64_t width, std::int64_t height);

} // namespace pantomo
