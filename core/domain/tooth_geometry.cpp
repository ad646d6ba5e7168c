#include "core/domain/tooth_geometry.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pantomo {
namespace {

/// Calls `visit(x, y)` with the centre of every second pixel of every second row of `mask`, or of all pixels if the
/// mask is small.
template <class Visitor>
void visitSampledPixels(const Mask& mask, Visitor visit) {
    const Box& box = mask.box();
    const int step = mask.area() > 2000 ? 2 : 1;
    const std::uint8_t* pixels = mask.pixels().data();
    for (int y = 0; y < box.height; y += step)
        for (int x = 0; x < box.width; x += step)
            if (pixels[static_cast<std::ptrdiff_t>(y) * box.width + x] != 0)
                visit(box.x + x + 0.5, box.y + y + 0.5);
}

/// +1 if mesial is towards the viewer's right.
double getMesialSign(int tooth) {
    return fdi::isPatientRight(siteOf(tooth)) ? 1 : -1;
}

/// +1 if occlusal is towards the bottom of the image.
double getOcclusalSign(int tooth) {
    return fdi::isUpper(siteOf(tooth)) ? 1 : -1;
}

double getMesialTiltDegrees(int tooth, const ToothAxis& axis) {
    return std::atan2(axis.direction.x * getMesialSign(tooth), axis.direction.y * getOcclusalSign(tooth)) * 180 /
           std::numbers::pi;
}

/// A third molar is often as wide as it is long, but tapers to its root tip: the point of its distal-apical half that
/// is farthest from the centroid. Empty for other teeth, and if that point protrudes no more than a square's corner.
std::optional<ImagePoint> findDirectionFromRootTip(int tooth, const Mask& mask, ImagePoint centroid) {
    if (fdi::position(siteOf(tooth)) != 8)
        return std::nullopt;
    ImagePoint tipToCentroid;
    double distance = 0;
    visitSampledPixels(mask, [&](double x, double y) {
        const ImagePoint offset{centroid.x - x, centroid.y - y};
        if (const double length = std::hypot(offset.x, offset.y);
            length > distance && offset.x * getMesialSign(tooth) + offset.y * getOcclusalSign(tooth) > length / 2) {
            distance = length;
            tipToCentroid = offset;
        }
    });
    constexpr double minimumProtrusion = 1.35; // relative to the radius of a disc of the same area; 1.25 for a square
    if (distance <= minimumProtrusion * std::sqrt(static_cast<double>(mask.area()) / std::numbers::pi))
        return std::nullopt;
    return ImagePoint{tipToCentroid.x / distance, tipToCentroid.y / distance};
}

} // namespace

double ToothAxis::getFraction(double x, double y) const {
    const double offset = (x - centroid.x) * direction.x + (y - centroid.y) * direction.y;
    return (offset - apexOffset) / std::max(1.0, crownOffset - apexOffset);
}

ImagePoint ToothAxis::getPoint(double fraction) const {
    const double offset = std::lerp(apexOffset, crownOffset, fraction);
    return {centroid.x + direction.x * offset, centroid.y + direction.y * offset};
}

ToothAxis computeToothAxis(int tooth, const Mask& mask) {
    double count = 0;
    double sumX = 0;
    double sumY = 0;
    double sumXX = 0;
    double sumXY = 0;
    double sumYY = 0;
    visitSampledPixels(mask, [&](double x, double y) {
        ++count;
        sumX += x;
        sumY += y;
        sumXX += x * x;
        sumXY += x * y;
        sumYY += y * y;
    });
    count = std::max(count, 1.0);
    ToothAxis axis{{sumX / count, sumY / count}, {0, getOcclusalSign(tooth)}};
    const double varianceX = sumXX / count - axis.centroid.x * axis.centroid.x;
    const double varianceY = sumYY / count - axis.centroid.y * axis.centroid.y;
    const double covariance = sumXY / count - axis.centroid.x * axis.centroid.y;
    const double meanVariance = (varianceX + varianceY) / 2;
    const double spread = std::hypot((varianceX - varianceY) / 2, covariance);
    constexpr double minimumVarianceRatio = 1.3;
    axis.isReliable = meanVariance + spread > minimumVarianceRatio * (meanVariance - spread);
    if (axis.isReliable) {
        const double angle = std::atan2(2 * covariance, varianceX - varianceY) / 2;
        axis.direction = {std::cos(angle), std::sin(angle)};
        // The mesial term makes a crown that is tilted slightly beyond the horizontal still point mesially.
        constexpr double mesialWeight = 0.45;
        if (axis.direction.y * getOcclusalSign(tooth) + mesialWeight * axis.direction.x * getMesialSign(tooth) < 0)
            axis.direction = {-axis.direction.x, -axis.direction.y};
    } else if (const auto direction = findDirectionFromRootTip(tooth, mask, axis.centroid)) {
        axis.direction = *direction;
        axis.isReliable = true;
    }
    visitSampledPixels(mask, [&](double x, double y) {
        const double offsetX = x - axis.centroid.x;
        const double offsetY = y - axis.centroid.y;
        const double along = offsetX * axis.direction.x + offsetY * axis.direction.y;
        axis.apexOffset = std::min(axis.apexOffset, along);
        axis.crownOffset = std::max(axis.crownOffset, along);
        axis.width = std::max(axis.width, 2 * std::abs(offsetX * axis.direction.y - offsetY * axis.direction.x));
    });
    return axis;
}

std::optional<AngulationProposal> proposeAngulation(const Analysis& teeth, int tooth) {
    const Tooth* molar = fdi::isPermanent(tooth) && fdi::position(tooth) == 8 ? findTooth(teeth, tooth) : nullptr;
    if (molar == nullptr || molar->mask.empty())
        return std::nullopt;
    const ToothAxis axis = computeToothAxis(tooth, molar->mask);
    if (!axis.isReliable)
        return std::nullopt;
    AngulationProposal proposal;
    double degrees = getMesialTiltDegrees(tooth, axis);
    for (const int neighbour : {tooth - 1, tooth - 2}) {
        const Tooth* reference = findTooth(teeth, neighbour);
        if (reference == nullptr || reference->mask.empty())
            continue;
        if (const ToothAxis referenceAxis = computeToothAxis(neighbour, reference->mask); referenceAxis.isReliable) {
            degrees -= getMesialTiltDegrees(neighbour, referenceAxis);
            proposal.referenceTooth = neighbour;
            break;
        }
    }
    proposal.degrees = static_cast<int>(std::lround(degrees));
    proposal.angulation = proposal.degrees >= 80    ? Angulation::Horizontal
                          : proposal.degrees > 10   ? Angulation::Mesioangular
                          : proposal.degrees >= -10 ? Angulation::Vertical
                                                    : Angulation::Distoangular;
    return proposal;
}

} // namespace pantomo
