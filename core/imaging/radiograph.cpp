#include "core/imaging/radiograph.h"

#include "core/base/message.h"
#include "core/imaging/decoders.h"
#include "core/imaging/dicom/read/dicom_reader.h"
#include "core/imaging/image_header.h"
#include "core/imaging/reorient.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

/// Signed, 32-bit and floating-point values have no fixed range, so theirs is spread over 16 bits.
cv::Mat toUnsigned(const cv::Mat& values) {
    if (values.depth() == CV_8U || values.depth() == CV_16U)
        return values;
    cv::Mat spread;
    values.convertTo(spread, CV_32F);
    cv::patchNaNs(spread);
    cv::normalize(spread, spread, 0, UINT16_MAX, cv::NORM_MINMAX, CV_16U);
    return spread;
}

void reorientRadiograph(Radiograph& radiograph, const Orientation& orientation) {
    radiograph.pixels = reorientPixels(radiograph.pixels, orientation);
    if (radiograph.spacing && orientation.isTransposed)
        std::swap(radiograph.spacing->vertical, radiograph.spacing->horizontal);
}

Radiograph makeUpright(Radiograph radiograph) {
    reorientRadiograph(radiograph, radiograph.orientation);
    return radiograph;
}

Radiograph decodePicture(std::string_view bytes, ImageFormat format) {
    const ImageHeader header = readImageHeader(bytes, format);
    checkImageSize(header.width, header.height);
    if (format == ImageFormat::Tiff && header.isLossy)
        requireIntactTiffJpeg(bytes);
    cv::Mat pixels = format == ImageFormat::Jpeg  ? decodeJpeg(bytes)
                     : format == ImageFormat::Png ? decodePng(bytes)
                     : header.isPlanar            ? decodePlanarTiff(bytes)
                                                  : cv::Mat();
    bool usesOpenCv = pixels.empty();
    if (usesOpenCv) {
        [[maybe_unused]] static const auto before =
            cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_FATAL);
        const cv::Mat encoded(1, static_cast<int>(bytes.size()), CV_8U, const_cast<char*>(bytes.data()));
        pixels = cv::imdecode(encoded, cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH);
    }
    if (pixels.empty() && format == ImageFormat::Tiff) {
        pixels = decodeLowDepthTiff(bytes);
        usesOpenCv = false;
    }
    if (pixels.empty())
        throw Error("the image data is damaged or cut short");
    pixels = toUnsigned(pixels);
    if (pixels.channels() > 1)
        cv::cvtColor(std::exchange(pixels, {}), pixels, cv::COLOR_BGR2GRAY); // in place, it would copy its input
    if (header.whiteIsZero && pixels.depth() == CV_16U)                      // OpenCV heeds the tag only up to 8 bits
        cv::bitwise_not(pixels, pixels);
    return {.pixels = usesOpenCv ? pixels : reorientPixels(pixels, header.orientation), // OpenCV applies the tag itself
            .mirrored = header.orientation.isReflection(),
            .orientation = header.orientation,
            .isLossy = header.isLossy};
}

template <class Decode>
Radiograph namingTheFile(const Path& file, Decode decode) {
    try {
        return decode();
    } catch (const Error& error) {
        throw Error("%1: %2", file, error.what());
    } catch (const cv::Exception& error) {
        if (error.code == cv::Error::StsNoMem)
            throw Error("%1: %2", file, message("there is not enough memory"));
        throw Error("%1: this variant of the image format is not supported; save it as a grey PNG or TIFF", file);
    }
}

} // namespace

Radiograph decodeRadiograph(std::string_view bytes, const Path& file) {
    return namingTheFile(file, [bytes] {
        if (bytes.empty())
            throw Error("the file is empty");
        const auto format = imageFormatOf(bytes);
        if (!format)
            throw Error("this is not a DICOM, PNG, JPEG, TIFF or BMP image");
        return format == ImageFormat::Dicom ? makeUpright(decodeDicom(bytes)) : decodePicture(bytes, *format);
    });
}

Radiograph loadRadiograph(const Path& file) {
    std::error_code unreadable;
    const bool isDicom =
        file_size(file, unreadable) <= largestImageFile && imageFormatOfFile(file) == ImageFormat::Dicom;
    Radiograph radiograph = isDicom ? namingTheFile(file, [&] { return makeUpright(loadDicom(file)); })
                                    : decodeRadiograph(readFile(file, largestImageFile), file);
    const Orientation userOrientation = getPathOrientation(file);
    reorientRadiograph(radiograph, userOrientation);
    radiograph.orientation = radiograph.orientation.append(userOrientation);
    return radiograph;
}

void requirePanoramicModality(const Radiograph& radiograph, const Path& file) {
    if (!radiograph.otherModality.empty())
        throw Error("%1: the DICOM modality is %2, so this is not a panoramic radiograph", file,
                    radiograph.otherModality);
}

Window firstWindow(const Radiograph& radiograph) {
    const Window real = automaticWindow(radiograph.pixels);
    if (!radiograph.window)
        return real;
    // Some machines write a fixed window for 16 bits around 12-bit values, which would show as nearly black.
    constexpr double leastShare = 0.25;
    const Window& asked = *radiograph.window;
    const double shared = std::min(asked.high, real.high) - std::max(asked.low, real.low);
    return shared >= leastShare * asked.width() ? asked : real;
}

std::string mirroredWarning() {
    return message("The file's orientation tag mirrors this image. Check left and right: a wrong tag swaps the "
                   "quadrants.");
}

} // namespace pantomo
