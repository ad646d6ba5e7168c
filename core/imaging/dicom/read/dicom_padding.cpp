#include "core/imaging/dicom/read/dicom_padding.h"

#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/display.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::dicom {

cv::Mat findPadding(DcmItem& data, const cv::Mat& words, const cv::Mat& values, int offset) {
    const auto paddingValue = number(data, DCM_PixelPaddingValue);
    if (!paddingValue)
        return {};
    // Files often have US where SS belongs, and the reverse, so Pixel Representation decides the sign.
    const bool isSigned = offset != 0;
    const auto applySign = [isSigned](double value) -> int {
        const int bits = cv::saturate_cast<int>(value) & UINT16_MAX;
        return isSigned ? static_cast<std::int16_t>(bits) : bits;
    };
    const auto [low, high] = std::minmax(
        {applySign(*paddingValue), applySign(number(data, DCM_PixelPaddingRangeLimit).value_or(*paddingValue))});
    cv::Mat padding;
    cv::inRange(values, low + offset, high + offset, padding);
    if (words.depth() == CV_16U) { // a value such as 65535 may lie outside Bits Stored
        cv::Mat paddingWords;
        cv::inRange(cv::Mat(words.size(), isSigned ? CV_16S : CV_16U, words.data), low, high, paddingWords);
        padding |= paddingWords;
    }
    const auto count = static_cast<std::size_t>(cv::countNonZero(padding));
    return count == 0 || count == padding.total() ? cv::Mat() : padding;
}

void fillPadding(cv::Mat& pixels, const cv::Mat& padding) {
    if (padding.empty())
        return;
    const Window range = automaticWindow(pixels, ~padding);
    cv::Mat clamped = cv::min(cv::max(pixels, range.low), range.high);
    clamped.copyTo(pixels, padding);

    constexpr int outsideLabel = 1;
    cv::Mat framed;
    cv::copyMakeBorder(padding, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, UINT8_MAX);
    cv::floodFill(framed, {0, 0}, outsideLabel);
    pixels.setTo(range.low, framed(cv::Rect({1, 1}, pixels.size())) == outsideLabel);
}

} // namespace pantomo::dicom
