#include "core/features/review/case_pictures.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/imaging/overlay/image_encoding.h"
#include "core/imaging/overlay/odontogram.h"
#include "core/imaging/overlay/teeth_overlay.h"

#include <QPainter>

namespace pantomo {

void paintSyntheticNotice(QPainter& painter, const QRectF& area, double textSize) {
    QFont font;
    font.setPixelSize(qRound(textSize));
    painter.setFont(font);
    painter.setPen(markColour(ToothMark::Proposed));
    painter.drawText(area, Qt::AlignHCenter | Qt::AlignBottom, toQt(message("Synthetic image")));
}

QImage overlayPicture(const cv::Mat& grey, const Analysis& teeth, const Review& review, Notation notation,
                      bool synthetic, int leastWidth) {
    QImage picture =
        QImage(grey.data, grey.cols, grey.rows, static_cast<qsizetype>(grey.step), QImage::Format_Grayscale8)
            .convertToFormat(QImage::Format_RGB32)
            .scaledToWidth(std::max(grey.cols, leastWidth), Qt::SmoothTransformation);
    const double textSize = std::max(11.0, picture.width() / (leastWidth > 0 ? 72.0 : 100.0));
    const double scale = static_cast<double>(picture.width()) / grey.cols;
    QPainter painter(&picture);
    paintSides(painter, picture.rect(), textSize * 1.4);
    if (synthetic)
        paintSyntheticNotice(painter, picture.rect(), textSize * 1.4);
    TeethOverlay overlay;
    overlay.setTeeth(teeth.teeth, toothMarks(teeth, review));
    painter.scale(scale, scale);
    overlay.paint(painter, {.notation = notation, .textSize = textSize});
    return picture;
}

QImage chartPicture(const Analysis& teeth, const Review& review, Notation notation) {
    constexpr int width = 1800;
    QImage picture(width, qRound(width / Odontogram::aspect), QImage::Format_RGB32);
    picture.fill(Qt::white);
    QPainter painter(&picture);
    Odontogram(teeth, review).paint(painter, picture.rect().adjusted(16, 0, -16, 0), notation, Qt::black);
    return picture;
}

std::string overlayPng(const cv::Mat& grey, const CaseDocument& document, Notation notation, bool synthetic) {
    return encodePng(overlayPicture(grey, document.teeth(), document.review(), notation, synthetic));
}

} // namespace pantomo
