#pragma once

#include "core/project/storage/study_records.h"

#include <QCache>
#include <mutex>
#include <opencv2/core/mat.hpp>

namespace pantomo {

/// The JSON object that resources/web/image.js decodes: size, bit depth, initial window, target box and pixels.
/// The pixels are lossless at full depth, which a browser's own image decoders reduce to 8 bits. They are stored as
/// the zigzag residuals of the JPEG-LS median predictor, in byte planes, compressed by zlib, in Base64.
std::string encodePageImage(const Crop& crop);

/// Stands for the image resource `name` of the same file with another target box, such as a radiograph that several
/// cases share.
std::string encodeImageReference(const std::string& name, const Box& target);

/// Memoizes encodePageImage(), since all readers of a study see the same crops. Thread-safe.
class PageImageCache {
public:
    std::string encode(const Crop& crop);

private:
    std::mutex mutex_;
    QCache<QByteArray, std::string> entries_{256 * mebibyte};
};

/// A JPEG of 8-bit `pixels` as a data URL.
std::string encodeJpegDataUrl(const cv::Mat& pixels);

/// The synthetic example of a built-in condition as a data URL; empty for other conditions.
std::string getExampleDataUrl(const std::string& conditionId);

} // namespace pantomo
