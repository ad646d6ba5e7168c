#include "ui/viewer/crop_view.h"

#include "core/features/study/study_crop.h"
#include "ui/common/theme.h"

#include <QAction>
#include <QPainter>

namespace pantomo {

CropView::CropView(QWidget* parent) : ImageView(parent) {
    setObjectName("crop");
    setAccessibleName(tr("The tooth to assess"));
    setFocusPolicy(Qt::NoFocus);
}

void CropView::setCrop(const Crop& crop) {
    setImage(pixelsOf(crop));
    target_ = crop.target;
    marked_ = true;
}

QString CropView::keyHelp() {
    return tr(
        "+ − zoom · Ctrl+arrows pan · ← → contrast · Shift+← → brightness · H enhance · I invert · M marker · F reset");
}

void CropView::bindKeys(QWidget* owner) {
    const auto bind = [&](const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run) {
        QAction* action = owner->addAction(text, this, run);
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    bind(tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal}, [this] { zoomBy(1.25); });
    bind(tr("Zoom out"), {Qt::Key_Minus}, [this] { zoomBy(0.8); });
    bind(tr("More contrast"), {Qt::Key_Right}, [this] { adjustWindow(0.1, 0); });
    bind(tr("Less contrast"), {Qt::Key_Left}, [this] { adjustWindow(-0.1, 0); });
    bind(tr("Brighter"), {Qt::SHIFT | Qt::Key_Right}, [this] { adjustWindow(0, 0.1); });
    bind(tr("Darker"), {Qt::SHIFT | Qt::Key_Left}, [this] { adjustWindow(0, -0.1); });
    bind(tr("Pan left"), {Qt::CTRL | Qt::Key_Left}, [this] { panBy({60, 0}); });
    bind(tr("Pan right"), {Qt::CTRL | Qt::Key_Right}, [this] { panBy({-60, 0}); });
    bind(tr("Pan up"), {Qt::CTRL | Qt::Key_Up}, [this] { panBy({0, 60}); });
    bind(tr("Pan down"), {Qt::CTRL | Qt::Key_Down}, [this] { panBy({0, -60}); });
    bind(tr("Enhance local contrast"), {Qt::Key_H}, [this] { setLocalContrast(!hasLocalContrast()); });
    bind(tr("Invert"), {Qt::Key_I}, [this] { setInverted(!isInverted()); });
    bind(tr("Show or hide the marker"), {Qt::Key_M}, [this] {
        marked_ = !marked_;
        update();
    });
    bind(tr("Reset the view"), {Qt::Key_F}, [this] {
        fit();
        resetWindow();
        setInverted(false);
        setLocalContrast(false);
    });
}

void CropView::paintOverlay(QPainter& painter) {
    if (!marked_ || target_.empty())
        return;
    const double gap = 0.015 * image().rows;
    const QRectF box = QRectF(target_.x, target_.y, target_.width, target_.height).adjusted(-gap, -gap, gap, gap);
    const double arm = 0.22 * std::min(box.width(), box.height());
    QPen pen(theme::warningOnCanvas, 2.5);
    pen.setCosmetic(true);
    painter.setPen(pen);
    for (const QPointF& corner : {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()}) {
        const QPointF inwards = box.center() - corner;
        painter.drawPolyline(QPolygonF{corner + QPointF(std::copysign(arm, inwards.x()), 0), corner,
                                       corner + QPointF(0, std::copysign(arm, inwards.y()))});
    }
}

} // namespace pantomo
