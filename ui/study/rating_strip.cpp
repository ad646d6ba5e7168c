#include "ui/study/rating_strip.h"

#include "ui/common/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

namespace pantomo {

RatingStrip::RatingStrip(QStringList labels, const QString& accessibleName) : labels_(std::move(labels)) {
    setAccessibleName(accessibleName);
    setFixedHeight(fontMetrics().height() + 10);
}

void RatingStrip::setValue(int value) {
    value_ = value >= 1 && value <= labels_.size() ? value : 0;
    setAccessibleDescription(labels_.value(value_ - 1));
    update();
}

void RatingStrip::stepValue(int delta) {
    const auto count = static_cast<int>(labels_.size());
    setValue(value_ == 0 && delta < 0 ? count : std::clamp(value_ + delta, 1, count));
    emit valueChosen();
}

void RatingStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double cellWidth = width() / static_cast<double>(labels_.size());
    for (int index = 0; index < labels_.size(); ++index) {
        const bool isChosen = index + 1 == value_;
        const QRectF cell(index * cellWidth + 1, 0.5, cellWidth - 2, height() - 1);
        painter.setOpacity(isEnabled() || isChosen ? 1 : 0.5);
        painter.setPen(theme::border);
        painter.setBrush(isChosen ? theme::accent : theme::panel);
        painter.drawRoundedRect(cell, 4, 4);
        painter.setPen(isChosen ? theme::onAccent : theme::muted);
        painter.drawText(cell, Qt::AlignCenter,
                         fontMetrics().elidedText(labels_[index], Qt::ElideRight, static_cast<int>(cell.width())));
    }
}

void RatingStrip::mousePressEvent(QMouseEvent* event) {
    setValue(1 + static_cast<int>(event->position().x() * static_cast<double>(labels_.size()) / width()));
    emit valueChosen();
}

} // namespace pantomo
