#include "ui/study/reading_view.h"

#include "core/project/storage/study_records.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace pantomo {

void ReadingView::setWholeImage(const Crop& wholeImage) {
    setCrop(wholeImage);
    if (!image().empty())
        showArea({0.1 * image().cols, 0.08 * image().rows, 0.8 * image().cols, 0.84 * image().rows});
}

void ReadingView::setTeeth(QList<ToothBox> teeth, qsizetype selectedIndex) {
    teeth_ = std::move(teeth);
    selectedIndex_ = selectedIndex;
    update();
}

void ReadingView::toggleBoxes() {
    showsBoxes_ = !showsBoxes_;
    update();
}

void ReadingView::paintOverlay(QPainter& painter) {
    CropView::paintOverlay(painter);
    if (!showsBoxes_)
        return;
    painter.save();
    const QTransform transform = painter.transform();
    painter.resetTransform();
    for (qsizetype index = 0; index < teeth_.size(); ++index) {
        const auto& [box, marks, isFlagged] = teeth_[index];
        const QRectF area = transform.mapRect(QRectF(box.x, box.y, box.width, box.height));
        const bool isSelected = index == selectedIndex_;
        QColor colour = isSelected        ? theme::warningOnCanvas
                        : marks.isEmpty() ? theme::mutedOnCanvas
                                          : theme::accentOnCanvas;
        colour.setAlpha(isSelected || !marks.isEmpty() ? 255 : 70);
        painter.setPen(QPen(colour, isSelected ? 2 : 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(area, 3, 3);
        if (!marks.isEmpty()) {
            const QRectF tag(area.topLeft(), QSizeF(painter.fontMetrics().size(0, marks) + QSize(6, 0)));
            painter.fillRect(tag, theme::accentOnCanvas);
            painter.setPen(theme::canvas);
            painter.drawText(tag, Qt::AlignCenter, marks);
        }
        if (isFlagged) {
            painter.setPen(theme::canvas);
            painter.setBrush(theme::warningOnCanvas);
            painter.drawEllipse(QPointF(area.center().x(), area.bottom()), 4, 4);
        }
    }
    painter.restore();
}

void ReadingView::mousePressEvent(QMouseEvent* event) {
    pressPosition_ = event->position();
    CropView::mousePressEvent(event);
}

void ReadingView::mouseReleaseEvent(QMouseEvent* event) {
    CropView::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton ||
        (event->position() - pressPosition_).manhattanLength() >= QApplication::startDragDistance())
        return;
    // Boxes overlap, so the one with the nearest centre is selected.
    const QPointF point = toImage(event->position());
    int nearestIndex = -1;
    double nearestDistance = 0;
    for (int index = 0; index < teeth_.size(); ++index) {
        const Box& box = teeth_[index].box;
        const QRectF area(box.x, box.y, box.width, box.height);
        const double distance = QLineF(area.center(), point).length();
        if (area.contains(point) && (nearestIndex < 0 || distance < nearestDistance)) {
            nearestIndex = index;
            nearestDistance = distance;
        }
    }
    if (nearestIndex >= 0)
        emit toothClicked(nearestIndex);
}

} // namespace pantomo
