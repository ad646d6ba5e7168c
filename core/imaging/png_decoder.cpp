#include "core/imaging/decoders.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <libdeflate.h>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

std::uint32_t readPngInteger(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return std::byteswap(value);
}

/// The concatenated IDAT chunks. Empty if a chunk is incomplete or has a wrong checksum.
std::string collectPngStream(std::string_view bytes) {
    constexpr std::size_t chunkOverhead = 12;
    std::string stream;
    stream.reserve(bytes.size());
    for (bytes.remove_prefix(8); bytes.size() >= chunkOverhead;) {
        const std::size_t length = readPngInteger(bytes, 0);
        if (length > bytes.size() - chunkOverhead ||
            libdeflate_crc32(0, bytes.data() + 4, length + 4) != readPngInteger(bytes, length + 8))
            break;
        if (bytes.substr(4, 4) == "IEND")
            return stream;
        if (bytes.substr(4, 4) == "IDAT")
            stream += bytes.substr(8, length);
        bytes.remove_prefix(length + chunkOverhead);
    }
    return {};
}

int predictPaeth(int left, int above, int diagonal) {
    const int leftDistance = std::abs(above - diagonal);
    const int aboveDistance = std::abs(left - diagonal);
    const int diagonalDistance = std::abs(left + above - 2 * diagonal);
    const int nearer = aboveDistance < leftDistance ? above : left;
    return diagonalDistance < std::min(leftDistance, aboveDistance) ? diagonal : nearer;
}

/// Reverses one row's filter. The neighbouring pixels stay in registers, since `PixelSize` is a constant.
template <std::size_t PixelSize, class Predictor>
void unfilterPngRow(const std::uint8_t* filtered, const std::uint8_t* above, std::uint8_t* row, std::size_t length,
                    Predictor predict) {
    std::array<std::uint8_t, PixelSize> left{};
    std::array<std::uint8_t, PixelSize> diagonal{};
    for (std::size_t offset = 0; offset < length; offset += PixelSize) {
#pragma GCC unroll 8
        for (std::size_t index = 0; index < PixelSize; ++index) {
            const std::uint8_t upper = above[offset + index];
            left[index] =
                static_cast<std::uint8_t>(filtered[offset + index] + predict(left[index], upper, diagonal[index]));
            diagonal[index] = upper;
            row[offset + index] = left[index];
        }
    }
}

/// Returns false if a row has an unknown filter type.
template <std::size_t PixelSize>
bool unfilterPngRows(const cv::Mat& filtered, cv::Mat& pixels) {
    enum Filter { None, Sub, Up, Average, Paeth };
    const std::size_t length = filtered.cols - 1;
    const std::vector<std::uint8_t> zeros(length);
    for (int y = 0; y < pixels.rows; ++y) {
        const auto unfilter = [&](auto predict) {
            unfilterPngRow<PixelSize>(filtered.ptr(y) + 1, y == 0 ? zeros.data() : pixels.ptr(y - 1), pixels.ptr(y),
                                      length, predict);
        };
        switch (*filtered.ptr(y)) {
        case None:
            std::memcpy(pixels.ptr(y), filtered.ptr(y) + 1, length);
            break;
        case Sub:
            unfilter([](int left, int, int) { return left; });
            break;
        case Up:
            unfilter([](int, int above, int) { return above; });
            break;
        case Average:
            unfilter([](int left, int above, int) { return (left + above) / 2; });
            break;
        case Paeth:
            unfilter([](int left, int above, int diagonal) { return predictPaeth(left, above, diagonal); });
            break;
        default:
            return false;
        }
    }
    return true;
}

} // namespace

cv::Mat decodePng(std::string_view bytes) {
    enum ColourType { Grey = 0, Rgb = 2, Rgba = 6 };
    constexpr std::size_t headerEnd = 33;
    if (bytes.size() < headerEnd || !bytes.starts_with("\x89PNG\r\n\x1A\n") || bytes.substr(12, 4) != "IHDR")
        return {};
    const char bitDepth = bytes[24];
    const char colourType = bytes[25];
    const int channelCount = colourType == Grey ? 1 : colourType == Rgb ? 3 : colourType == Rgba ? 4 : 0;
    const bool hasDefaultMethods = bytes[26] == 0 && bytes[27] == 0 && bytes[28] == 0;
    if (!hasDefaultMethods || channelCount == 0 || (bitDepth != 8 && (bitDepth != 16 || colourType != Grey)))
        return {};

    cv::Mat pixels(static_cast<int>(readPngInteger(bytes, 20)), static_cast<int>(readPngInteger(bytes, 16)),
                   CV_MAKETYPE(bitDepth == 8 ? CV_8U : CV_16U, channelCount));
    cv::Mat filtered(pixels.rows, 1 + pixels.cols * static_cast<int>(pixels.elemSize()), CV_8U);
    const std::string stream = collectPngStream(bytes);
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    constexpr std::array unfilterers = {unfilterPngRows<1>, unfilterPngRows<2>, unfilterPngRows<3>, unfilterPngRows<4>};
    if (!inflater ||
        libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), filtered.data, filtered.total(),
                                   nullptr) != LIBDEFLATE_SUCCESS ||
        !unfilterers.at(pixels.elemSize() - 1)(filtered, pixels))
        return {};
    if (bitDepth == 16) {
        auto* words = pixels.ptr<std::uint16_t>();
        std::transform(words, words + pixels.total(), words, [](std::uint16_t word) { return std::byteswap(word); });
    }
    if (channelCount > 1)
        cv::cvtColor(pixels, pixels, channelCount == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
    return pixels;
}

} // namespace pantomo
