#include "core/imaging/overlay/teeth_overlay.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/overlay/mask_path.h"

#include <QPainter>
#include <algorithm>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

/// Mid-root, where a number hides neither the crown's caries nor a lesion at the apex.
QPointF anchorOf(int tooth, const Mask& mask) {
    const cv::Moments moments = cv::moments(viewOf(mask), true);
    const double rootwards = (fdi::isUpper(siteOf(tooth)) ? -0.08 : 0.08) * mask.box().height;
    const double lean = moments.mu02 > moments.mu20 ? moments.mu11 / moments.mu02 : 0;
    return {mask.box().x + moments.m10 / moments.m00 + lean * rootwards,
            mask.box().y + moments.m01 / moments.m00 + rootwards};
}

void setBoldFont(QPainter& painter, double size) {
    QFont font = painter.font();
    font.setPixelSize(qRound(size));
    font.setWeight(QFont::DemiBold);
    painter.setFont(font);
}

} // namespace

void TeethOverlay::setTeeth(const std::vector<Tooth>& teeth, ToothMarks marks) {
    marks_ = std::move(marks);
    std::erase_if(shapes_,
                  [&](const auto& shape) { return std::ranges::count(teeth, shape.first, &Tooth::number) == 0; });
    for (const Tooth& tooth : teeth)
        setOutline(tooth.number, tooth.mask);
}

void TeethOverlay::setOutline(int tooth, const Mask& mask) {
    if (mask.empty())
        shapes_.erase(tooth);
    else if (Shape& shape = shapes_[tooth]; shape.mask != mask)
        shape = {mask, maskPath(mask), anchorOf(tooth, mask)};
}

QRectF getVisibleImageArea(const QPainter& painter) {
    constexpr double margin = 60;
    return painter.worldTransform().inverted().mapRect(
        QRectF(painter.window()).adjusted(-margin, -margin, margin, margin));
}

void fillOutline(QPainter& painter, const QPainterPath& path, const QColor& colour) {
    const bool wasAntialiased = painter.testRenderHint(QPainter::Antialiasing);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillPath(path, colour);
    painter.setRenderHint(QPainter::Antialiasing, wasAntialiased);
}

void strokeOutline(QPainter& painter, const QPainterPath& path, const QColor& colour, double width,
                   Qt::PenStyle style) {
    // Qt has a fast path for lines of one device pixel. A wider line is drawn as several of them, shifted horizontally
    // and vertically, which costs a fraction of converting the stroke to a polygon and filling that.
    const double pixelRatio = painter.device()->devicePixelRatioF();
    const double deviceWidth = width * pixelRatio;
    QPen pen(colour, 0);
    if (style != Qt::SolidLine)
        pen.setDashPattern({(style == Qt::DotLine ? 1.2 : 4) * deviceWidth, 2 * deviceWidth});
    const QTransform transform = painter.worldTransform();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const int stepCount = std::max(width > 1 ? 2 : 1, qRound(deviceWidth));
    const auto strokeShifted = [&](int xStep, int yStep) {
        const double stepLength = 0.8 / pixelRatio;
        painter.setWorldTransform(transform * QTransform::fromTranslate(xStep * stepLength, yStep * stepLength));
        painter.strokePath(path, pen);
    };
    strokeShifted(0, 0);
    for (int index = 1; index < stepCount; ++index) {
        const int step = index % 2 == 1 ? (index + 1) / 2 : -index / 2;
        strokeShifted(step, 0);
        strokeShifted(0, step);
    }
    painter.restore();
}

void TeethOverlay::paint(QPainter& painter, const OverlayStyle& style) const {
    paintOutlines(painter, style);
    paintLabels(painter, style);
}

void TeethOverlay::paintOutlines(QPainter& painter, const OverlayStyle& style) const {
    constexpr double fillFraction = 0.4;
    const QRectF visibleArea = getVisibleImageArea(painter);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [tooth, shape] : shapes_) {
        const bool isSelected = tooth == style.selected;
        if (!visibleArea.intersects(toRectF(shape.mask.box())))
            continue;
        QColor colour = style.isMuted ? QColor(Qt::white) : colourOfTooth(tooth);
        colour.setAlphaF(static_cast<float>(style.opacity * fillFraction));
        if (style.filled && !style.isMuted)
            fillOutline(painter, shape.path, colour);
        colour.setAlphaF(static_cast<float>(style.isMuted ? (isSelected ? 0.85 : 0.25 * style.opacity)
                                            : isSelected  ? 1
                                                          : style.opacity));
        strokeOutline(painter, shape.path, colour,
                      (style.isMuted ? (isSelected ? 1 : 0.5)
                       : isSelected  ? 2.8
                                     : 1.2) *
                          style.getLineScale(),
                      kindOf(tooth) == ToothKind::Natural ? Qt::SolidLine : Qt::DashLine);
    }
    painter.restore();
}

void TeethOverlay::paintLabels(QPainter& painter, const OverlayStyle& style) const {
    const QTransform toDevice = painter.worldTransform();
    const QRectF visibleArea = getVisibleImageArea(painter);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setWorldTransform({});
    const double textSize = style.textSize * (style.isMuted ? 0.82 : 1);
    setBoldFont(painter, textSize);
    const double height = textSize * 1.25;
    std::vector<QRectF> placed;
    for (const auto& [tooth, shape] : shapes_) {
        if (!visibleArea.contains(shape.anchor))
            continue;
        const QString text = toQt(toothLabel(tooth, style.notation));
        const double rootwards = fdi::isUpper(siteOf(tooth)) ? -1 : 1;
        QRectF tag(0, 0, painter.fontMetrics().horizontalAdvance(text) + height * 0.3, height);
        tag.moveCenter(toDevice.map(shape.anchor));
        while (std::ranges::any_of(placed, [&tag](const QRectF& other) { return other.intersects(tag); }))
            tag.translate(0, rootwards * height / 4);
        const bool selected = tooth == style.selected;
        // In the findings view, the number of a tooth without findings is omitted rather than drawn far from it.
        if (style.isMuted && !selected && !marks_.contains(tooth) &&
            QLineF(tag.center(), toDevice.map(shape.anchor)).length() > 1.6 * height)
            continue;
        placed.push_back(tag);
        const QColor colour = style.isMuted ? QColor(0xD8DDE4) : colourOfTooth(tooth);
        painter.setPen(Qt::NoPen);
        painter.setBrush(selected ? colour : QColor(0, 0, 0, style.isMuted ? 110 : 165));
        painter.drawRoundedRect(tag, height / 4, height / 4);
        painter.setPen(selected ? QColor(Qt::black) : style.isMuted ? colour : colour.lighter(125));
        painter.drawText(tag, Qt::AlignCenter | Qt::TextDontClip, text);
        if (!style.isMuted && marks_.contains(tooth))
            paintMark(painter, marks_.at(tooth), tag.center() + QPointF(0, rootwards * height), height * 0.38);
    }
    painter.restore();
}

void paintHeatMap(QPainter& painter, const HeatMap& heat) {
    if (heat.strengths.empty())
        return;
    QImage picture(heat.columns, heat.rows, QImage::Format_ARGB32);
    for (int index = 0; index < heat.columns * heat.rows; ++index) {
        const int strength = heat.strengths[index];
        picture.setPixel(index % heat.columns, index / heat.columns,
                         qRgba(255, 60 + strength * 2 / 3, 0, strength * strength / 560));
    }
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    // Only a premultiplied image without antialiased edges takes Qt's vectorised scaling path.
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawImage(toRectF(heat.area), picture.convertToFormat(QImage::Format_ARGB32_Premultiplied));
    painter.restore();
}

void paintSides(QPainter& painter, const QRectF& area, double textSize) {
    painter.save();
    setBoldFont(painter, textSize);
    for (const bool right : {true, false}) {
        QRectF tag(0, 0, textSize * 1.5, textSize * 1.5);
        tag.moveCenter({right ? area.left() + textSize * 1.2 : area.right() - textSize * 1.2, area.center().y()});
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 140));
        painter.drawRoundedRect(tag, textSize / 4, textSize / 4);
        painter.setPen(Qt::white);
        painter.drawText(tag, Qt::AlignCenter, toQt(right ? message("R") : message("L")));
    }
    painter.restore();
}

} // namespace pantomo
