#include "core/base/message.h"
#include "core/imaging/decoders.h"
#include "core/imaging/image_header.h"

#include <array>
#include <cstdio>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <spanstream>
#include <tiffio.h>

namespace pantomo {
namespace {

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

/// `isCorrupt` is set when a codec warns of corrupt data; it must outlive the handle.
TiffHandle openTiff(std::ispanstream& stream, bool* isCorrupt = nullptr) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    const auto discardMessage = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), discardMessage, nullptr);
    const auto checkWarning = [](TIFF*, void* flag, const char*, const char* format, va_list arguments) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        if (flag != nullptr && isCorruptionWarning(text.data()))
            *static_cast<bool*>(flag) = true;
        return 1;
    };
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), checkWarning, isCorrupt);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 512 << 20);
    const auto read = [](thandle_t handle, void* buffer, tmsize_t size) -> tmsize_t {
        return static_cast<std::ispanstream*>(handle)->read(static_cast<char*>(buffer), size).gcount();
    };
    const auto seek = [](thandle_t handle, toff_t offset, int origin) -> toff_t {
        auto& source = *static_cast<std::ispanstream*>(handle);
        source.clear();
        const auto direction = origin == SEEK_SET ? std::ios::beg : origin == SEEK_CUR ? std::ios::cur : std::ios::end;
        return source.seekg(static_cast<std::streamoff>(offset), direction).tellg();
    };
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto close = [](thandle_t) { return 0; };
    const auto getSize = [](thandle_t handle) -> toff_t {
        return static_cast<std::ispanstream*>(handle)->span().size();
    };
    return {
        TIFFClientOpenExt("image", "rm", &stream, read, write, seek, close, getSize, nullptr, nullptr, options.get()),
        TIFFClose};
}

template <class Value>
int getTiffField(TIFF* tiff, ttag_t tag) {
    Value value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return cv::saturate_cast<int>(value);
}

int getTiffDepth(TIFF* tiff) {
    const int bitCount = getTiffField<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
    const int format = getTiffField<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
    if (bitCount == 16 && format != SAMPLEFORMAT_IEEEFP)
        return format == SAMPLEFORMAT_INT ? CV_16S : CV_16U;
    if (bitCount == 32)
        return format == SAMPLEFORMAT_IEEEFP ? CV_32F : format == SAMPLEFORMAT_INT ? CV_32S : CV_32U;
    throw Error("a planar TIFF with %1 bits per sample is not supported", bitCount);
}

/// Reads one sample plane, which is stored in tiles or in strips.
cv::Mat readTiffPlane(TIFF* tiff, std::uint16_t sample) {
    const cv::Size size(getTiffField<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                        getTiffField<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH));
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const cv::Size blockSize =
        isTiled ? cv::Size(getTiffField<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH),
                           getTiffField<std::uint32_t>(tiff, TIFFTAG_TILELENGTH))
                : cv::Size(size.width, std::min(size.height, getTiffField<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP)));
    checkImageSize(size.width, size.height);
    checkImageSize(blockSize.width, blockSize.height);
    cv::Mat plane(size, getTiffDepth(tiff));
    cv::Mat block(blockSize, plane.type());
    const auto capacity = static_cast<tmsize_t>(block.total() * block.elemSize());
    for (int y = 0; y < size.height; y += blockSize.height) {
        for (int x = 0; x < size.width; x += blockSize.width) {
            const cv::Rect area = cv::Rect({x, y}, blockSize) & cv::Rect({}, size);
            const tmsize_t byteCount =
                isTiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, sample), block.data, capacity)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), block.data, capacity);
            if (byteCount < capacity / blockSize.height * area.height)
                throw Error("the image data is damaged or cut short");
            block(cv::Rect({}, area.size())).copyTo(plane(area));
        }
    }
    return plane;
}

} // namespace

void requireIntactTiffJpeg(std::string_view bytes) {
    std::ispanstream stream{std::span(bytes)};
    bool isCorrupt = false;
    const TiffHandle tiff = openTiff(stream, &isCorrupt);
    if (!tiff)
        return;
    const cv::Size size(getTiffField<std::uint32_t>(tiff.get(), TIFFTAG_IMAGEWIDTH),
                        getTiffField<std::uint32_t>(tiff.get(), TIFFTAG_IMAGELENGTH));
    checkImageSize(size.width, size.height);
    std::vector<std::uint32_t> raster(size.area());
    TIFFReadRGBAImage(tiff.get(), size.width, size.height, raster.data(), 1);
    if (isCorrupt)
        throw Error("the JPEG data is damaged or cut short; export or copy the image again");
}

cv::Mat decodeLowDepthTiff(std::string_view bytes) {
    std::ispanstream stream{std::span(bytes)};
    const TiffHandle tiff = openTiff(stream);
    if (!tiff)
        return {};
    const auto getShortField = [&](ttag_t tag) { return getTiffField<std::uint16_t>(tiff.get(), tag); };
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(tiff.get(), reason.data()) == 0)
        throw Error("this variant of the image format is not supported; save it as a grey PNG or TIFF");
    if (getShortField(TIFFTAG_BITSPERSAMPLE) > 8)
        return {};
    const cv::Size size(getTiffField<std::uint32_t>(tiff.get(), TIFFTAG_IMAGEWIDTH),
                        getTiffField<std::uint32_t>(tiff.get(), TIFFTAG_IMAGELENGTH));
    checkImageSize(size.width, size.height);
    cv::Mat pixels(size, CV_8UC4);
    // Requesting the file's own orientation leaves the pixels as stored.
    if (TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, pixels.ptr<std::uint32_t>(),
                                  getShortField(TIFFTAG_ORIENTATION), 1) == 0)
        return {};
    cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2GRAY);
    return pixels;
}

cv::Mat decodePlanarTiff(std::string_view bytes) {
    std::ispanstream stream{std::span(bytes)};
    const TiffHandle tiff = openTiff(stream);
    if (!tiff)
        throw Error("the image data is damaged or cut short");
    const int sampleCount = getTiffField<std::uint16_t>(tiff.get(), TIFFTAG_SAMPLESPERPIXEL);
    if (sampleCount < 2 || getTiffField<std::uint16_t>(tiff.get(), TIFFTAG_BITSPERSAMPLE) <= 8)
        return {};
    if (getTiffField<std::uint16_t>(tiff.get(), TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_RGB || sampleCount < 3)
        return readTiffPlane(tiff.get(), 0); // grey with an alpha plane
    cv::Mat bgr;
    cv::merge(std::vector{readTiffPlane(tiff.get(), 2), readTiffPlane(tiff.get(), 1), readTiffPlane(tiff.get(), 0)},
              bgr);
    return bgr;
}

} // namespace pantomo
