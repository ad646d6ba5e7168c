#include "ui/review/case_overlay.h"

#include "core/base/qt/convert.h"
#include "core/features/review/case_document.h"
#include "core/features/review/measurements.h"
#include "core/imaging/overlay/annotation_overlay.h"

#include <QPainter>

namespace pantomo {

void CaseOverlay::setCase(const CaseDocument* document, const std::vector<Condition>& conditions) {
    if (document == nullptr) {
        *this = {};
        return;
    }
    teeth_.setTeeth(document->teeth().teeth, toothMarks(document->teeth(), document->review()));
    findings_.setFindings(document->teeth(), document->review(), conditions);
    annotations_ = readAnnotations(document->review());
}

void CaseOverlay::paint(QPainter& painter, const OverlayStyle& style, const std::optional<Spacing>& spacing,
                        const Finding& selectedFinding, int selectedAnnotation) const {
    teeth_.paintOutlines(painter, style);
    if (style.isMuted)
        findings_.paint(painter, style, selectedFinding);
    teeth_.paintLabels(painter, style);
    for (auto [number, annotation] : annotations_) {
        const bool hasRegion =
            std::ranges::contains(findings_.getRegions(), annotation.finding, &FindingsOverlay::Region::finding);
        if (!style.isMuted || !hasRegion)
            annotation.finding = {};
        const QString caption = QString("[%1] ").arg(number) + toQt(formatMeasurement(annotation, spacing)) + ' ' +
                                toQt(annotation.label).left(30);
        paintAnnotation(painter, annotation, caption.simplified(), style.textSize, number == selectedAnnotation);
    }
}

int CaseOverlay::findAnnotation(QPointF point, double tolerance) const {
    for (const auto& [number, annotation] : annotations_)
        if (getDistanceToAnnotation(annotation, {point.x(), point.y()}) <= tolerance)
            return number;
    return 0;
}

std::optional<Finding> CaseOverlay::findFinding(QPointF point) const {
    std::optional<Finding> finding;
    double smallestArea = std::numeric_limits<double>::infinity();
    for (const FindingsOverlay::Region& region : findings_.getRegions()) {
        const QSizeF size = region.path.boundingRect().size();
        if (const double area = size.width() * size.height(); area < smallestArea && region.path.contains(point)) {
            smallestArea = area;
            finding = region.finding;
        }
    }
    return finding;
}

} // namespace pantomo
