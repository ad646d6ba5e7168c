#pragma once

#include "core/features/review/tools.h"
#include "ui/review/case_overlay.h"
#include "ui/viewer/image_view.h"

namespace pantomo {

class ReviewSession;

/// The open radiograph with its teeth. A click selects a tooth; with a tool, the left button goes to the tool.
class CaseView : public ImageView {
    Q_OBJECT

public:
    explicit CaseView(ReviewSession& session);

    ToolKind tool() const { return kind_; }
    void setTool(ToolKind kind);
    /// Closes a polygon.
    void finishSketch();
    /// Drops unfinished work; false if there was none.
    bool cancelSketch();
    void scaleBrush(double factor);

    void setOverlays(bool shown);
    /// Colours each tooth by its number, instead of outlining the findings. The tools for teeth always do.
    void setNumberingView(bool isOn);
    void setFilled(bool filled);
    void setOpacity(double opacity);
    /// Zooms to the selected tooth, or back out if it is there already.
    void toggleCloseUp();
    /// Fits the teeth and their surroundings.
    void showDentition();

    /// What the length or angle that is being drawn reads; empty if there is none.
    QString measurement() const;
    bool showsFindings() const { return overlays_ && isFindingsView(); }
    /// The conditions that are outlined at present.
    std::vector<LegendEntry> getLegend() const;

signals:
    void legendChanged();

protected:
    void paintOverlay(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    bool isFindingsView() const;
    void showTeeth();
    void followSelection();
    void useTool(const std::function<void(const ToolTarget&)>& step, bool mayChange);
    void selectAt(QPointF inWidget);
    int toothAt(QPointF inWidget) const;
    std::optional<Annotation> getSketchedAnnotation() const;
    void paintSketch(QPainter& painter) const;
    void paintCaptions(QPainter& painter) const;

    ReviewSession& session_;
    CaseOverlay overlay_;
    bool isNumberingView_ = false;
    OverlayStyle style_;
    bool overlays_ = true;
    bool closeUp_ = false;
    ToolKind kind_ = ToolKind::Select;
    std::unique_ptr<Tool> tool_;
    bool drawing_ = false;
    double brushRadius_ = 8; ///< on screen, so that zooming in makes the brush finer
    QPointF pressedAt_;
};

} // namespace pantomo
