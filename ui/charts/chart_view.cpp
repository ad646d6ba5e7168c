#include "ui/charts/chart_view.h"

#include "core/base/qt/convert.h"
#include "ui/charts/chart_plot.h"

#include <qcustomplot.h>

namespace pantomo {

ChartView::ChartView(QWidget* parent) : QWidget(parent), plot_(new QCustomPlot) {
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setMinimumSize(260, 200);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(tr("Save chart as PDF, SVG or PNG…"), QKeySequence::Save, this, &ChartView::saveRequested)
        ->setShortcutContext(Qt::WidgetShortcut);
}

void ChartView::setChart(Chart chart) {
    chart_ = std::move(chart);
    targets_.clear();
    for (const ChartSeries& series : chart_.series)
        for (const ChartPoint& point : series.points)
            if (point.link.has_value())
                targets_.push_back({&series, &point});
    std::ranges::stable_sort(targets_, {}, [](const Target& target) { return target.point->x; });
    setAccessibleName(toQt(chart_.title));
    setAccessibleDescription(toQt(chart_.explanation));
    plotChart(*plot_, chart_, ChartLook::Screen);
    plot_->replot(QCustomPlot::rpQueuedRefresh);
}

void ChartView::setSavable(bool isSavable) {
    actions().front()->setVisible(isSavable);
}

QPoint ChartView::positionOf(const ChartPoint& point) const {
    const QPointF place = chart_.liesOnItsSide() ? QPointF(point.y, point.x) : QPointF(point.x, point.y);
    return QPointF(plot_->xAxis->coordToPixel(place.x()), plot_->yAxis->coordToPixel(place.y())).toPoint();
}

const ChartPoint* ChartView::pointAt(QPointF position) const {
    if (!plot_->axisRect()->rect().contains(position.toPoint()))
        return nullptr;
    double x = plot_->xAxis->pixelToCoord(position.x());
    double y = plot_->yAxis->pixelToCoord(position.y());
    if (chart_.liesOnItsSide())
        std::swap(x, y);
    const ChartPoint* nearest = nullptr;
    double reach = 12;
    for (const auto& [series, point] : targets_) {
        const double aside = std::abs(x - point->x);
        if ((series->style == ChartSeries::Style::Bars && aside <= series->width / 2) ||
            (series->style == ChartSeries::Style::Tiles && std::max(aside, std::abs(y - point->y)) <= 0.5))
            return point;
        if (const double distance = QLineF(position, positionOf(*point)).length(); distance < reach) {
            reach = distance;
            nearest = point;
        }
    }
    return nearest;
}

void ChartView::showDetail(const ChartPoint& point) {
    setAccessibleDescription(toQt(point.detail));
    QToolTip::showText(mapToGlobal(positionOf(point)), Qt::convertFromPlainText(toQt(point.detail)), this);
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    const ChartPoint* point = pointAt(event->position());
    setCursor(point != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (point != nullptr)
        showDetail(*point);
    else
        QToolTip::hideText();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (const ChartPoint* point = pointAt(event->position()); point != nullptr && event->button() == Qt::LeftButton)
        emit linkActivated(point->link);
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const qsizetype count = std::ssize(targets_);
    const bool back = event->key() == Qt::Key_Left || event->key() == Qt::Key_Up;
    if (count > 0 && (back || event->key() == Qt::Key_Right || event->key() == Qt::Key_Down)) {
        current_ = std::clamp<qsizetype>(current_ + (back ? -1 : 1), 0, count - 1);
        showDetail(*targets_[current_].point);
    } else if (current_ >= 0 && current_ < count && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit linkActivated(targets_[current_].point->link);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace pantomo
