#include "core/imaging/overlay/findings_overlay.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/domain/condition_catalog.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_geometry.h"
#include "core/domain/tooth_matching.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/overlay/mask_path.h"

#include <QPainter>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

/// The position of the cervical line along a tooth's axis, from the apex.
constexpr double cervicalFraction = 0.62;

/// Selects parts of one tooth's outline by their position along and across its axis.
class ToothRegions {
public:
    explicit ToothRegions(const Tooth& tooth)
        : mask_(tooth.mask), axis_(computeToothAxis(tooth.number, tooth.mask)),
          mesial_(-axis_.direction.y, axis_.direction.x) {
        if ((mesial_.x < 0) == fdi::isPatientRight(siteOf(tooth.number)))
            mesial_ = -mesial_;
    }

    /// `along` runs from 0 at the apex to 1 at the occlusal surface, `across` from -1 distally to 1 mesially.
    /// `inset` is the margin to the tooth's outline as a fraction of its width, which keeps stacked regions apart.
    cv::Mat selectPart(std::pair<double, double> along, std::pair<double, double> across = {-2, 2},
                       double inset = 0) const {
        std::vector<cv::Point> corners;
        for (const auto& [fraction, offset] : {std::pair(along.first, across.first),
                                               {along.first, across.second},
                                               {along.second, across.second},
                                               {along.second, across.first}}) {
            const ImagePoint centre = axis_.getPoint(fraction);
            corners.emplace_back(cv::Point2d(centre.x - mask_.box().x, centre.y - mask_.box().y) +
                                 mesial_ * offset * axis_.width / 2);
        }
        cv::Mat part = cv::Mat::zeros(mask_.box().height, mask_.box().width, CV_8U);
        cv::fillConvexPoly(part, corners, 1);
        cv::Mat inner;
        const int kernelSize = 2 * cvRound(inset * axis_.width) + 1;
        cv::erode(viewOf(mask_), inner, cv::getStructuringElement(cv::MORPH_ELLIPSE, {kernelSize, kernelSize}),
                  {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
        return part & inner;
    }

    QPainterPath tracePart(const cv::Mat& part) const {
        return maskPath(cv::countNonZero(part) > 0 ? toMask(part, {mask_.box().x, mask_.box().y}) : mask_);
    }

    QPainterPath traceSurfaces(const std::string& surfaces, double inset) const {
        cv::Mat area = cv::Mat::zeros(mask_.box().height, mask_.box().width, CV_8U);
        for (const char letter : surfaces)
            area |= letter == 'M'   ? selectPart({cervicalFraction, 1.1}, {0.35, 2}, inset)
                    : letter == 'D' ? selectPart({cervicalFraction, 1.1}, {-2, -0.35}, inset)
                    : letter == 'O' ? selectPart({0.84, 1.1}, {-0.45, 0.45}, inset)
                                    : selectPart({0.68, 0.85}, {-0.3, 0.3}, inset);
        return tracePart(area);
    }

    QPainterPath makeApexCircle(double radiusFraction) const {
        const ImagePoint apex = axis_.getPoint(0.02);
        const double radius = radiusFraction * std::max(axis_.crownOffset - axis_.apexOffset, 1.7 * axis_.width);
        QPainterPath path;
        path.addEllipse(QPointF(apex.x, apex.y), radius, radius);
        return path;
    }

    /// A band across the root from the normal crest to the charted bone levels.
    QPainterPath makeBoneBand(const ToothCharting& charting) const {
        const bool hasLevels =
            charting.mesialBone != BoneLevel::Unspecified || charting.distalBone != BoneLevel::Unspecified;
        const auto getCorner = [&](double fraction, double side) {
            const ImagePoint centre = axis_.getPoint(fraction);
            return QPointF(centre.x + mesial_.x * side * axis_.width / 2,
                           centre.y + mesial_.y * side * axis_.width / 2);
        };
        const auto getCrest = [hasLevels](BoneLevel level) {
            return hasLevels ? std::array{0.57, 0.47, 0.31, 0.1}.at(static_cast<std::size_t>(level)) : 0.45;
        };
        QPainterPath path;
        path.addPolygon(QPolygonF{getCorner(0.6, -1), getCorner(0.6, 1), getCorner(getCrest(charting.mesialBone), 1),
                                  getCorner(getCrest(charting.distalBone), -1)});
        path.closeSubpath();
        return path;
    }

private:
    const Mask& mask_;
    ToothAxis axis_;
    cv::Point2d mesial_;
};

/// Closes the holes and gaps of a model's outline and enlarges one that is only a speck, so that it reads as a region.
QPainterPath tracePredictedOutline(const Mask& outline, const Mask& toothMask) {
    const int radius = std::max(1, std::min(toothMask.box().width, toothMask.box().height) / 12);
    const Box& box = outline.box();
    if (std::max(box.width, box.height) < 4 * radius) {
        QPainterPath circle;
        circle.addEllipse(toRectF(box).center(), 2.5 * radius, 2.5 * radius);
        return circle;
    }
    const int margin = radius + 1;
    cv::Mat region;
    cv::copyMakeBorder(viewOf(outline), region, margin, margin, margin, margin, cv::BORDER_CONSTANT, 0);
    cv::morphologyEx(region, region, cv::MORPH_CLOSE,
                     cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1}));
    cv::floodFill(region, {0, 0}, 2);
    return maskPath(toMask(region != 2, {box.x - margin, box.y - margin}));
}

QPainterPath makeLesionPath(const std::map<int, Annotation>& annotations, const Finding& finding) {
    QPainterPath path;
    for (const auto& [number, annotation] : annotations) {
        if (annotation.kind != AnnotationKind::Lesion || annotation.finding != finding)
            continue;
        QPolygonF polygon;
        for (const ImagePoint& point : annotation.points)
            polygon.append({point.x, point.y});
        path.addPolygon(polygon);
        path.closeSubpath();
    }
    return path;
}

} // namespace

QColor getFindingColour(const ConditionCatalog& catalog, std::string_view condition) {
    constexpr QRgb implantColour = 0x5C8CB8;
    return condition == implantFinding ? implantColour : catalog.getColour(condition);
}

Qt::PenStyle getFindingLineStyle(ToothMark mark) {
    return mark == ToothMark::Proposed ? Qt::DashLine : mark == ToothMark::Unsure ? Qt::DotLine : Qt::SolidLine;
}

QPainterPath makeFindingPath(const Tooth& tooth, const Finding& finding, const Review& review) {
    const std::string& condition = finding.condition;
    const ToothCharting charting = readCharting(review, tooth.number);
    const std::string surfaces = condition == charted::caries    ? charting.caries.surfaces
                                 : condition == charted::filling ? charting.filling.surfaces
                                                                 : "";
    if (const Prediction* prediction = tooth.prediction(condition);
        surfaces.empty() && prediction != nullptr && !prediction->outline.empty() &&
        condition != "unfavorable_eruption") // its outline is the whole tooth's, which would hide an impaction's
        return tracePredictedOutline(prediction->outline, tooth.mask);
    const ToothRegions regions(tooth);
    if (!surfaces.empty())
        return regions.traceSurfaces(surfaces, condition == charted::caries ? 0 : 0.04);
    if (condition == charted::boneLoss)
        return regions.makeBoneBand(charting);
    static const std::map<std::string_view, double> apexRadii = {{"widened_apical_space", 0.08},
                                                                 {"periapical_rarefaction", 0.13},
                                                                 {"idiopathic_osteosclerosis", 0.17},
                                                                 {"trabecular_modification", 0.21}};
    if (const auto radius = apexRadii.find(condition); radius != apexRadii.end())
        return regions.makeApexCircle(radius->second);
    struct Part {
        std::pair<double, double> along;
        std::pair<double, double> across;
        double inset;
    };
    static const std::map<std::string_view, Part> parts = {
        {"crown", {{cervicalFraction, 1.1}, {-2, 2}, 0}},
        {"coronal_destruction", {{cervicalFraction - 0.05, 1.1}, {-2, 2}, 0.02}},
        {"caries", {{cervicalFraction + 0.02, 1.1}, {-2, 2}, 0.04}},
        {"extensive_restoration", {{cervicalFraction + 0.05, 1.1}, {-2, 2}, 0.07}},
        {"filling", {{cervicalFraction + 0.09, 1.1}, {-2, 2}, 0.11}},
        {"endodontic_treatment", {{-0.1, cervicalFraction - 0.02}, {-2, 2}, 0.06}},
        {"unfilled_root_canal", {{-0.1, 0.3}, {-2, 2}, 0}},
        {"metallic_core", {{0.35, 0.75}, {-0.3, 0.3}, 0}},
        {"unfavorable_eruption", {{-0.1, 1.1}, {-2, 2}, 0.14}}};
    const auto part = parts.find(condition);
    return part == parts.end()
               ? maskPath(tooth.mask)
               : regions.tracePart(regions.selectPart(part->second.along, part->second.across, part->second.inset));
}

void FindingsOverlay::setFindings(const Analysis& teeth, const Review& review,
                                  const std::vector<Condition>& conditions) {
    std::map<Finding, ToothMark> marks;
    for (const Finding& finding : proposedFindings(teeth))
        marks[finding] = ToothMark::Proposed;
    for (const auto& [finding, verdict] : review.verdicts)
        marks[finding] = markOf(verdict);
    const ConditionCatalog catalog(conditions);
    const std::map<int, Annotation> annotations = readAnnotations(review);
    std::map<std::string, int> counts;
    regions_.clear();
    for (const auto& [finding, mark] : marks) {
        const Tooth* tooth = findTooth(teeth, finding.tooth);
        if (mark == ToothMark::Rejected || tooth == nullptr || tooth->mask.empty())
            continue;
        const QPainterPath lesion = makeLesionPath(annotations, finding);
        regions_.push_back({finding, mark, getFindingColour(catalog, finding.condition),
                            lesion.isEmpty() ? makeFindingPath(*tooth, finding, review) : lesion});
        ++counts[finding.condition];
    }
    legend_.clear();
    for (const auto& [condition, count] : counts)
        legend_.push_back({condition,
                           toQt(condition == implantFinding ? message("Implant") : catalog.getName(condition)),
                           getFindingColour(catalog, condition), count});
    std::ranges::stable_sort(legend_, {}, [&](const LegendEntry& entry) {
        return std::ranges::find(conditions, entry.condition, &Condition::id) - conditions.begin();
    });
}

void FindingsOverlay::paint(QPainter& painter, const OverlayStyle& style, const Finding& selected) const {
    const QRectF visibleArea = getVisibleImageArea(painter);
    for (const Region& region : regions_) {
        if (!visibleArea.intersects(region.path.controlPointRect()))
            continue;
        const bool isSelected = region.finding == selected;
        QColor colour = region.colour;
        if (style.filled) {
            colour.setAlphaF(static_cast<float>(style.opacity * 0.3));
            fillOutline(painter, region.path, colour);
        }
        colour.setAlphaF(isSelected ? 1 : static_cast<float>(style.opacity));
        strokeOutline(painter, region.path, colour, (isSelected ? 2.6 : 1.6) * style.getLineScale(),
                      getFindingLineStyle(region.mark));
    }
}

} // namespace pantomo
