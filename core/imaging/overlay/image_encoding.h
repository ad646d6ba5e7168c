#pragma once

#include "core/imaging/png_file.h"

#include <QImage>

namespace pantomo {

/// `image` must be opaque.
inline std::string encodePng(const QImage& image, double dotsPerInch = 0) {
    const QImage converted = image.convertToFormat(QImage::Format_RGB32);
    return encodePng(cv::Mat(converted.height(), converted.width(), CV_8UC4, const_cast<uchar*>(converted.constBits()),
                             converted.bytesPerLine()),
                     dotsPerInch);
}

} // namespace pantomo
