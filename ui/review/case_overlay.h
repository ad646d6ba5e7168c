#pragma once

#include "core/domain/annotation.h"
#include "core/imaging/overlay/findings_overlay.h"
#include "core/imaging/radiograph.h"

namespace pantomo {

class CaseDocument;

/// Everything that is drawn over one radiograph: teeth, findings and annotations.
class CaseOverlay {
public:
    /// A null `document` clears it.
    void setCase(const CaseDocument* document, const std::vector<Condition>& conditions);
    /// Replaces one tooth's outline while it is being painted.
    void setOutline(int tooth, const Mask& mask) { teeth_.setOutline(tooth, mask); }

    /// The painter is in image coordinates. Findings are drawn if `style.isMuted`, and coloured teeth otherwise.
    void paint(QPainter& painter, const OverlayStyle& style, const std::optional<Spacing>& spacing,
               const Finding& selectedFinding = {}, int selectedAnnotation = 0) const;
    const std::vector<LegendEntry>& getLegend() const { return findings_.getLegend(); }

    /// The number of the annotation within `tolerance` image pixels of `point`, or 0.
    int findAnnotation(QPointF point, double tolerance) const;
    /// The finding with the smallest region that contains `point`.
    std::optional<Finding> findFinding(QPointF point) const;

private:
    TeethOverlay teeth_;
    FindingsOverlay findings_;
    std::map<int, Annotation> annotations_;
};

} // namespace pantomo
