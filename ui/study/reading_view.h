#pragma once

#include "ui/viewer/crop_view.h"

namespace pantomo {

/// A CropView that can also show the teeth of a whole-radiograph case as boxes, of which the reader selects one.
class ReadingView : public CropView {
    Q_OBJECT

public:
    struct ToothBox {
        Box box;
        QString marks;          ///< the keys of the reader's findings
        bool isFlagged = false; ///< the aid calls a finding present
    };

    using CropView::CropView;

    /// Shows a de-identified whole image, fitted to the part that is not blanked. Throws Error if it is damaged.
    void setWholeImage(const Crop& image);
    void setTeeth(QList<ToothBox> teeth, qsizetype selectedIndex);
    void toggleBoxes();

signals:
    void toothClicked(int index);

protected:
    void paintOverlay(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QList<ToothBox> teeth_;
    qsizetype selectedIndex_ = 0;
    bool showsBoxes_ = true;
    QPointF pressPosition_;
};

} // namespace pantomo
