#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

/// Decoders for the cases that OpenCV decodes wrongly, silently or slowly. Each returns the pixels as stored (grey or
/// BGR, without applying an orientation tag), or an empty image for a variant that it leaves to OpenCV. The caller
/// checks the image size first.
namespace pantomo {

/// Throws Error if libjpeg reports corrupt data, which OpenCV would replace by grey.
cv::Mat decodeJpeg(std::string_view bytes);

/// Inflates a non-interlaced 8- or 16-bit PNG without a palette in one libdeflate call.
cv::Mat decodePng(std::string_view bytes);

/// For a TIFF with more than 8 bits a sample and separate sample planes, which OpenCV reads as interleaved.
cv::Mat decodePlanarTiff(std::string_view bytes);

/// For a TIFF that OpenCV rejects, such as one with 2 or 4 bits a sample. Returns an empty image if the data is
/// damaged, and throws Error if the variant is not supported.
cv::Mat decodeLowDepthTiff(std::string_view bytes);

/// Throws Error if the JPEG data inside a TIFF is corrupt, which OpenCV does not report.
void requireIntactTiffJpeg(std::string_view bytes);

/// Whether a decoder's warning says that pixels are missing or wrong, as opposed to a nonstandard header.
bool isCorruptionWarning(std::string_view text);

} // namespace pantomo
