#pragma once

#include "core/imaging/overlay/odontogram.h"

#include <QWidget>

namespace pantomo {

class ReviewSession;

/// The open case's odontogram with its legend. It shows the selection, and a click sets it.
class ToothChart : public QWidget {
    Q_OBJECT

public:
    explicit ToothChart(ReviewSession& session);

    /// Where an FDI number's site is in this widget.
    QRectF cell(int site) const { return chart_.getCell(site, chartArea()); }
    /// Otherwise the deciduous sites show only while one is occupied or selected.
    void setDeciduousShown(bool isShown);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    void showSelection();
    QRectF chartArea() const;
    void paintLegend(QPainter& painter) const;
    QString describeSite(int site) const;

    ReviewSession& session_;
    Odontogram chart_;
    bool isDeciduousShown_ = false;
};

} // namespace pantomo
