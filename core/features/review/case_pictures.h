#pragma once

#include "core/domain/tooth_id.h"
#include "core/features/review/case_document.h"

#include <QImage>
#include <opencv2/core/mat.hpp>

/// These need a QGuiApplication.
namespace pantomo {

/// Writes "Synthetic image" at the bottom of `area`.
void paintSyntheticNotice(QPainter& painter, const QRectF& area, double textSize);

/// The 8-bit image with the overlays that the Review workspace shows. For a page, small images are enlarged to
/// `leastWidth` and the numbers are larger, so that they can be read in print.
QImage overlayPicture(const cv::Mat& grey, const Analysis& teeth, const Review& review, Notation notation,
                      bool synthetic, int leastWidth = 0);

/// The odontogram, black on white.
QImage chartPicture(const Analysis& teeth, const Review& review, Notation notation);

/// The bytes of overlayPicture() at the image's own size.
std::string overlayPng(const cv::Mat& grey, const CaseDocument& document, Notation notation, bool synthetic);

} // namespace pantomo
