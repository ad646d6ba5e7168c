#include "ui/viewer/image_view.h"

#include "ui/common/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <cmath>

namespace pantomo {

ImageView::ImageView(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(80, 80);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(tr("Radiograph"));
}

void ImageView::setImage(const cv::Mat& pixels, const std::optional<Window>& window) {
    pixels_ = pixels;
    firstWindow_ = window ? *window : automaticWindow(pixels);
    setLocalContrast(localContrast_);
    resetWindow();
    fit();
}

void ImageView::setOverlay(Overlay overlay) {
    overlay_ = std::move(overlay);
    update();
}

void ImageView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

void ImageView::setDisplayWindow(const Window& window) {
    window_ = {window.low, std::max(window.high, window.low + 1)};
    update();
    emit windowChanged();
}

void ImageView::adjustWindow(double contrast, double brightness) {
    const double range = firstWindow_.width();
    const double half = std::min(window_.width() * std::exp(-contrast), 4 * range) / 2;
    const double centre = std::clamp(window_.centre() - (inverted_ ? -brightness : brightness) * window_.width() / 2,
                                     firstWindow_.low - range, firstWindow_.high + range);
    setDisplayWindow({centre - half, centre + half});
}

void ImageView::resetWindow() {
    setDisplayWindow(firstWindow_);
}

void ImageView::setInverted(bool inverted) {
    inverted_ = inverted;
    setDisplayWindow(window_);
}

void ImageView::setLocalContrast(bool on) {
    localContrast_ = on;
    pyramid_ = Pyramid(on && !pixels_.empty() ? withLocalContrast(pixels_) : pixels_);
    update();
}

void ImageView::setMagnifier(bool on) {
    magnifier_ = on;
    update();
}

void ImageView::fit() {
    showArea(QRectF(0, 0, std::max(1, pixels_.cols), std::max(1, pixels_.rows)));
}

void ImageView::showArea(const QRectF& area) {
    const double zoom = std::min(width() / area.width(), height() / area.height());
    place(zoom, QRectF(rect()).center() - area.center() * zoom);
    fitted_ = area;
}

void ImageView::showActualSize() {
    const double ratio = devicePixelRatioF();
    zoomAbout(QRectF(rect()).center(), 1 / ratio);
    place(zoom_, QPointF((corner_ * ratio).toPoint()) / ratio); // on the screen's grid, so that nothing is blurred
}

void ImageView::zoomBy(double factor) {
    zoomAbout(QRectF(rect()).center(), zoom_ * factor);
}

void ImageView::panBy(QPointF distance) {
    constexpr double alwaysVisible = 40;
    const QPointF corner = corner_ + distance;
    const auto keepInView = [](double start, double length, double room) {
        return std::max(std::min(start, room - alwaysVisible), alwaysVisible - length);
    };
    place(zoom_, {keepInView(corner.x(), pixels_.cols * zoom_, width()),
                  keepInView(corner.y(), pixels_.rows * zoom_, height())});
}

void ImageView::zoomAbout(QPointF inWidget, double zoom) {
    constexpr double closest = 32;
    const double farthest = 100.0 / std::max({100, pixels_.cols, pixels_.rows});
    zoom = std::clamp(zoom, farthest, closest);
    place(zoom, inWidget - toImage(inWidget) * zoom);
}

void ImageView::place(double zoom, QPointF corner) {
    zoom_ = zoom;
    corner_ = corner;
    fitted_.reset();
    update();
    emit viewChanged();
}

void ImageView::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    if (pixels_.empty()) {
        painter.fillRect(event->rect(), theme::canvas);
        painter.setPen(theme::mutedOnCanvas);
        painter.drawText(rect().adjusted(12, 12, -12, -12), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    paintPixels(painter, event->rect(), corner_, zoom_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.save();
    painter.setTransform(imageToWidget());
    paintOverlay(painter);
    painter.restore();
    if (magnifier_ && pointer_)
        paintMagnifier(painter);
}

void ImageView::paintOverlay(QPainter& painter) {
    if (overlay_)
        overlay_(painter);
}

void ImageView::paintPixels(QPainter& painter, const QRectF& area, QPointF corner, double zoom) {
    const double ratio = devicePixelRatioF();
    const QTransform toScreen = QTransform::fromScale(ratio, ratio);
    const QRect wanted = toScreen.mapRect(area).toAlignedRect();
    const QRect target = wanted & toScreen.mapRect(QRectF(corner, QSizeF(pixels_.cols, pixels_.rows) * zoom)).toRect();
    for (const QRect& border : QRegion(wanted) - target)
        painter.fillRect(toScreen.inverted().mapRect(QRectF(border)).adjusted(-1, -1, 1, 1), theme::canvas);
    if (target.isEmpty())
        return;
    const QPointF start = corner * ratio - target.topLeft();
    const cv::Mat& shown =
        pyramid_.render({target.width(), target.height()}, {start.x(), start.y()}, zoom * ratio, window_, inverted_);
    QImage picture(shown.data, shown.cols, shown.rows, QImage::Format_RGB32);
    picture.setDevicePixelRatio(ratio);
    painter.drawImage(QPointF(target.topLeft()) / ratio, picture);
}

void ImageView::paintMagnifier(QPainter& painter) {
    constexpr double radius = 130;
    constexpr double power = 3;
    QPainterPath lens;
    lens.addEllipse(*pointer_, radius, radius);
    painter.save();
    painter.setClipPath(lens);
    paintPixels(painter, lens.boundingRect(), *pointer_ - toImage(*pointer_) * zoom_ * power, zoom_ * power);
    painter.restore();
    painter.strokePath(lens, QPen(theme::accentOnCanvas, 2));
}

void ImageView::resizeEvent(QResizeEvent* event) {
    const QSizeF growth = event->size() - event->oldSize();
    if (fitted_)
        showArea(QRectF(*fitted_));
    else
        panBy({growth.width() / 2, growth.height() / 2});
}

void ImageView::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    zoomAbout(event->position(), zoom_ * std::pow(1.2, event->angleDelta().y() / notch));
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    dragging_ = event->button();
    pointer_ = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    constexpr double pixelsPerStep = 250;
    const QPointF moved = event->position() - pointer_.value_or(event->position());
    pointer_ = event->position();
    if (dragging_ == Qt::RightButton)
        adjustWindow(-moved.x() / pixelsPerStep, -moved.y() / pixelsPerStep);
    else if (dragging_ != Qt::NoButton)
        panBy(moved);
    else if (magnifier_)
        update();
}

void ImageView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    dragging_ = Qt::NoButton;
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::RightButton)
        resetWindow();
    else
        fit();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

} // namespace pantomo
