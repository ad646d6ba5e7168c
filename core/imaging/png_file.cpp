#include "core/imaging/png_file.h"

#include <algorithm>
#include <bit>
#include <libdeflate.h>
#include <memory>
#include <opencv2/core/simd_intrinsics.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

std::string encodePngInteger(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void appendPngChunk(std::string& png, std::string_view type, std::string_view data) {
    png += encodePngInteger(data.size());
    const std::size_t typeOffset = png.size();
    png.append(type).append(data);
    png += encodePngInteger(libdeflate_crc32(0, &png[typeOffset], png.size() - typeOffset));
}

/// Converts one row of `pixels` to PNG's channel and byte order.
void convertPngRow(const cv::Mat& pixels, int row, cv::Mat& samples) {
    if (pixels.channels() > 1)
        return cv::cvtColor(pixels.row(row), samples, pixels.channels() == 3 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGB);
    pixels.row(row).copyTo(samples);
    if (pixels.depth() == CV_16U)
        for (std::uint16_t& sample : std::span(samples.ptr<std::uint16_t>(), samples.cols))
            sample = std::byteswap(sample);
}

/// Modulo 256, whereas cv::subtract() saturates.
void subtractBytes(const std::uint8_t* minuend, const std::uint8_t* subtrahend, std::uint8_t* output, int size) {
    int index = 0;
#if CV_SIMD128
    for (; index + 16 <= size; index += 16)
        cv::v_store(output + index, cv::v_sub_wrap(cv::v_load(minuend + index), cv::v_load(subtrahend + index)));
#endif
    for (; index < size; ++index)
        output[index] = static_cast<std::uint8_t>(minuend[index] - subtrahend[index]);
}

/// Each row is the filter type Up followed by its bytewise differences from the previous row.
cv::Mat filterPngRows(const cv::Mat& pixels) {
    constexpr std::uint8_t upFilter = 2;
    const int type = pixels.channels() > 1 ? CV_8UC3 : pixels.type();
    const int rowSize = pixels.cols * CV_ELEM_SIZE(type);
    cv::Mat filtered(pixels.rows, 1 + rowSize, CV_8U);
    cv::Mat previous = cv::Mat::zeros(1, pixels.cols, type);
    cv::Mat current;
    for (int row = 0; row < pixels.rows; ++row) {
        convertPngRow(pixels, row, current);
        filtered.ptr(row)[0] = upFilter;
        subtractBytes(current.data, previous.data, filtered.ptr(row) + 1, rowSize);
        cv::swap(previous, current);
    }
    return filtered;
}

} // namespace

// libpng compresses with zlib, which takes several times as long as libdeflate.
std::string encodePng(const cv::Mat& pixels, double dotsPerInch) {
    CV_Assert(!pixels.empty() && (pixels.type() == CV_16UC1 || (pixels.depth() == CV_8U && pixels.channels() != 2)));
    const cv::Mat filtered = filterPngRows(pixels);
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    std::string stream;
    stream.resize_and_overwrite(
        libdeflate_zlib_compress_bound(compressor.get(), filtered.total()), [&](char* output, std::size_t capacity) {
            return libdeflate_zlib_compress(compressor.get(), filtered.data, filtered.total(), output, capacity);
        });

    const char bitDepth = pixels.depth() == CV_16U ? 16 : 8;
    const char colourType = pixels.channels() > 1 ? 2 : 0;
    std::string png = "\x89PNG\r\n\x1A\n";
    appendPngChunk(png, "IHDR",
                   encodePngInteger(pixels.cols) + encodePngInteger(pixels.rows) +
                       std::string{bitDepth, colourType, 0, 0, 0});
    if (dotsPerInch > 0) {
        const std::string dotsPerMetre = encodePngInteger(std::lround(dotsPerInch / 0.0254));
        appendPngChunk(png, "pHYs", dotsPerMetre + dotsPerMetre + '\1');
    }
    appendPngChunk(png, "IDAT", stream);
    appendPngChunk(png, "IEND", {});
    return png;
}

void writePng(const Path& file, const cv::Mat& pixels) {
    writeFile(file, encodePng(pixels));
}

} // namespace pantomo
