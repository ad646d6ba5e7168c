#include "core/features/review/measurements.h"

#include "core/base/message.h"

#include <cmath>
#include <numbers>

namespace pantomo {
namespace {

cv::Point2d getScaledSpan(ImagePoint from, ImagePoint to, const std::optional<Spacing>& spacing) {
    return {(to.x - from.x) * (spacing ? spacing->horizontal : 1), (to.y - from.y) * (spacing ? spacing->vertical : 1)};
}

double roundToTenths(double value) {
    return std::round(value * 10) / 10;
}

std::string describeCalibratedLength(double length, const std::optional<Spacing>& spacing) {
    if (!spacing)
        return message("%1 pixels (the file gives no scale)", std::lround(length));
    if (spacing->plane == Spacing::Plane::Detector)
        return message("%1 mm at the detector", roundToTenths(length));
    return spacing->plane == Spacing::Plane::Calibrated
               ? message("%1 mm, as calibrated in the file", roundToTenths(length))
               : message("%1 mm, calibration not stated", roundToTenths(length));
}

} // namespace

std::optional<double> measureAnnotation(const Annotation& annotation, const std::optional<Spacing>& spacing) {
    const std::vector<ImagePoint>& points = annotation.points;
    if (annotation.kind == AnnotationKind::Arrow)
        return std::nullopt;
    if (annotation.kind == AnnotationKind::Angle) {
        const cv::Point2d first = getScaledSpan(points.at(1), points.at(0), spacing);
        const cv::Point2d second = getScaledSpan(points.at(1), points.at(2), spacing);
        return std::atan2(std::abs(first.cross(second)), first.dot(second)) * 180 / std::numbers::pi;
    }
    double diameter = 0;
    for (std::size_t index = 0; index < points.size(); ++index)
        for (std::size_t other = 0; other < index; ++other)
            diameter = std::max(diameter, cv::norm(getScaledSpan(points[index], points[other], spacing)));
    return diameter;
}

std::string formatMeasurement(const Annotation& annotation, const std::optional<Spacing>& spacing) {
    const auto value = measureAnnotation(annotation, spacing);
    if (!value)
        return {};
    if (annotation.kind == AnnotationKind::Angle)
        return std::to_string(std::lround(*value)) + "°";
    return spacing ? message("%1 mm", roundToTenths(*value)) : message("%1 px", std::lround(*value));
}

std::string describeLength(cv::Point2d from, cv::Point2d to, const std::optional<Spacing>& spacing) {
    return describeCalibratedLength(cv::norm(getScaledSpan({from.x, from.y}, {to.x, to.y}, spacing)), spacing);
}

std::string describeAnnotation(const Annotation& annotation, const std::optional<Spacing>& spacing) {
    const std::string length = describeCalibratedLength(measureAnnotation(annotation, spacing).value_or(0), spacing);
    const std::string text =
        annotation.kind == AnnotationKind::Length   ? message("Length: %1", length)
        : annotation.kind == AnnotationKind::Angle  ? message("Angle: %1", formatMeasurement(annotation, spacing))
        : annotation.kind == AnnotationKind::Lesion ? message("Lesion, largest diameter: %1", length)
                                                    : message("Arrow");
    return annotation.label.empty() ? text : annotation.label + " – " + text;
}

} // namespace pantomo
