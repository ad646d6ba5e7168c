#pragma once

#include <QPainterPath>
#include <QWidget>

class QLabel;

namespace pantomo {

class FindingsTable;
class ImageView;
class ReviewSession;

/// The selected tooth: its crop, its conditions, where each prediction comes from, and the buttons that judge them.
class ToothPanel : public QWidget {
    Q_OBJECT

public:
    /// The crop follows the window and the inversion of `mainView`.
    ToothPanel(ReviewSession& session, ImageView& mainView);

    /// Puts a row of buttons for these actions at the bottom.
    void addButtons(const QList<QAction*>& actions);
    void setOverlays(bool shown);
    void setHeatMap(bool shown);

private:
    void showSelection();
    void showCrop();
    void paintCropOverlay(QPainter& painter) const;
    QString provenance() const;

    ReviewSession& session_;
    ImageView& mainView_;
    QLabel* title_;
    ImageView* crop_;
    FindingsTable* findings_;
    QLabel* details_;
    QRect area_;
    QPainterPath toothPath_;
    QPainterPath findingPath_; ///< of the selected finding, if it is predicted or reported
    QColor findingColour_;
    Qt::PenStyle findingLineStyle_ = Qt::DashLine;
    bool overlays_ = true;
    bool heatMap_ = false;
};

} // namespace pantomo
