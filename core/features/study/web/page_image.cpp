#include "core/features/study/web/page_image.h"

#include "core/features/study/condition_examples.h"
#include "core/features/study/study_crop.h"
#include "core/imaging/display.h"

#include <QCryptographicHash>
#include <format>
#include <mutex>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <zlib.h>

namespace pantomo {
namespace {

std::string encodeBase64(const std::vector<std::uint8_t>& bytes) {
    return QByteArrayView(bytes).toByteArray().toBase64().toStdString();
}

template <class Sample>
std::vector<std::uint8_t> computeResidualPlanes(const cv::Mat& pixels) {
    const std::size_t pixelCount = pixels.total();
    std::vector<std::uint8_t> planes(pixelCount * sizeof(Sample));
    std::uint8_t* output = planes.data();
    const std::vector<Sample> zeroRow(pixels.cols);
    for (int y = 0; y < pixels.rows; ++y) {
        const auto* row = pixels.ptr<Sample>(y);
        const Sample* previousRow = y > 0 ? pixels.ptr<Sample>(y - 1) : zeroRow.data();
        int left = 0;
        int upperLeft = 0;
        for (int x = 0; x < pixels.cols; ++x, ++output) {
            const int upper = previousRow[x];
            const int prediction = std::clamp(left + upper - upperLeft, std::min(left, upper), std::max(left, upper));
            const auto residual = static_cast<std::make_signed_t<Sample>>(row[x] - prediction);
            const int zigzag = residual >= 0 ? 2 * residual : -2 * residual - 1;
            output[0] = static_cast<std::uint8_t>(zigzag);
            if constexpr (sizeof(Sample) == 2)
                output[pixelCount] = static_cast<std::uint8_t>(zigzag >> 8);
            left = row[x];
            upperLeft = upper;
        }
    }
    return planes;
}

/// Z_RLE, because the residuals are noise apart from constant areas: a search for longer matches gains nothing.
std::vector<std::uint8_t> compressResiduals(std::vector<std::uint8_t> residuals) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    std::vector<std::uint8_t> compressed(deflateBound(&stream, residuals.size()));
    stream.next_in = residuals.data();
    stream.avail_in = static_cast<uInt>(residuals.size());
    stream.next_out = compressed.data();
    stream.avail_out = static_cast<uInt>(compressed.size());
    deflate(&stream, Z_FINISH); // cannot fail with an output buffer of deflateBound()
    compressed.resize(stream.total_out);
    deflateEnd(&stream);
    return compressed;
}

nlohmann::json encodeTarget(const Box& target) {
    return target.empty() ? nlohmann::json() : nlohmann::json{target.x, target.y, target.width, target.height};
}

} // namespace

std::string encodeImageReference(const std::string& name, const Box& target) {
    return nlohmann::json{{"sameAs", name}, {"target", encodeTarget(target)}}.dump();
}

std::string encodePageImage(const Crop& crop) {
    const cv::Mat pixels = pixelsOf(crop);
    if (pixels.empty())
        return "null";
    const bool is16Bit = pixels.depth() == CV_16U;
    const Window window = automaticWindow(pixels);
    return nlohmann::json{
        {"width", pixels.cols},
        {"height", pixels.rows},
        {"bitDepth", is16Bit ? 16 : 8},
        {"window", {window.low, window.high}},
        {"target", encodeTarget(crop.target)},
        {"pixels", encodeBase64(compressResiduals(is16Bit ? computeResidualPlanes<std::uint16_t>(pixels)
                                                          : computeResidualPlanes<std::uint8_t>(pixels)))}}
        .dump();
}

std::string PageImageCache::encode(const Crop& crop) {
    const Box& target = crop.target;
    const QByteArray key = QCryptographicHash::hash(crop.png, QCryptographicHash::Sha256)
                               .append(std::format("{} {} {} {}", target.x, target.y, target.width, target.height));
    {
        const std::scoped_lock lock(mutex_);
        if (const std::string* cached = entries_.object(key))
            return *cached;
    }
    std::string encoded = encodePageImage(crop);
    const std::scoped_lock lock(mutex_);
    entries_.insert(key, std::make_unique<std::string>(encoded).release(), std::ssize(encoded));
    return encoded;
}

std::string encodeJpegDataUrl(const cv::Mat& pixels) {
    std::vector<std::uint8_t> jpeg;
    cv::imencode(".jpg", pixels, jpeg, {cv::IMWRITE_JPEG_QUALITY, 90});
    return "data:image/jpeg;base64," + encodeBase64(jpeg);
}

std::string getExampleDataUrl(const std::string& conditionId) {
    const std::vector<std::uint8_t> jpeg = readConditionExample(conditionId);
    return jpeg.empty() ? std::string() : "data:image/jpeg;base64," + encodeBase64(jpeg);
}

} // namespace pantomo
