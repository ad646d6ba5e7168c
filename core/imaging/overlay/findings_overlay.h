#pragma once

#include "core/domain/condition_catalog.h"
#include "core/imaging/overlay/teeth_overlay.h"

namespace pantomo {

struct LegendEntry {
    std::string condition;
    QString name;
    QColor colour;
    int findingCount = 0;
};

/// Each finding that is predicted, present or unsure, outlined in the colour of its condition. The outline is the
/// reader's lesion outline if there is one, else the charted surfaces, else the model's outline, else the part of the
/// tooth where the condition occurs (crown, root, apex). It needs a QGuiApplication.
class FindingsOverlay {
public:
    struct Region {
        Finding finding;
        ToothMark mark = ToothMark::Proposed;
        QColor colour;
        QPainterPath path; ///< in image coordinates
    };

    void setFindings(const Analysis& teeth, const Review& review, const std::vector<Condition>& conditions);
    const std::vector<Region>& getRegions() const { return regions_; }
    /// The conditions that have a region, in the order of `conditions`.
    const std::vector<LegendEntry>& getLegend() const { return legend_; }

    /// The painter is in image coordinates. Present findings have a solid line, predicted ones a dashed line and unsure
    /// ones a dotted line. The region of `selected` is emphasised.
    void paint(QPainter& painter, const OverlayStyle& style, const Finding& selected = {}) const;

private:
    std::vector<Region> regions_;
    std::vector<LegendEntry> legend_;
};

/// The catalog's colour of `condition`, which may also be implantFinding.
QColor getFindingColour(const ConditionCatalog& catalog, std::string_view condition);
Qt::PenStyle getFindingLineStyle(ToothMark mark);

/// The region of `finding` on `tooth` where no lesion outline was drawn; see FindingsOverlay.
QPainterPath makeFindingPath(const Tooth& tooth, const Finding& finding, const Review& review);

} // namespace pantomo
