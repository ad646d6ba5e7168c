#pragma once

#include "core/features/review/case_document.h"
#include "ui/review/case_overlay.h"
#include "ui/viewer/image_cache.h"

#include <QWidget>

class QComboBox;

namespace pantomo {

class ImageView;
class ReviewSession;

/// One of the patient's earlier radiographs with its findings. It follows the zoom, pan and inversion of the main view.
class PriorPane : public QWidget {
    Q_OBJECT

public:
    PriorPane(ReviewSession& session, ImageView& mainView);

    /// While comparing, it shows whenever the open case has an earlier radiograph.
    void setComparing(bool isComparing);
    void setOverlays(bool isShown);
    void setNumberingView(bool isOn);
    /// The earlier case that is shown, or null.
    const CaseDocument* getPrior() const { return prior_.get(); }
    /// The conditions of the prior's findings.
    const std::vector<LegendEntry>& getLegend() const { return overlay_.getLegend(); }

signals:
    void availabilityChanged(bool available);
    /// getPrior() or its content has changed.
    void priorChanged();

private:
    void findPriors();
    void showChosen();
    void updatePrior();
    void paintPriorOverlay(QPainter& painter) const;
    void follow();

    ReviewSession& session_;
    ImageView& mainView_;
    QComboBox* choice_;
    ImageView* view_;
    ImageCache images_;
    std::vector<RadiographRecord> priors_;
    std::unique_ptr<CaseDocument> prior_;
    CaseOverlay overlay_;
    std::optional<QTransform> alignment_; ///< from the open radiograph's pixels to the prior's
    std::optional<Spacing> spacing_;
    bool isComparing_ = false;
    bool areOverlaysShown_ = true;
    bool isNumberingView_ = false;
};

} // namespace pantomo
