#include "core/formats/annotations/coco_shapes.h"

#include "core/formats/annotations/rle.h"

#include <ranges>

namespace pantomo {
namespace {

Polygon readPolygon(const nlohmann::json& coordinates) {
    if (!coordinates.is_array())
        throw Error("a polygon or box is not a list of numbers");
    Polygon polygon;
    if (!coordinates.empty() && coordinates.front().is_array()) {
        for (const nlohmann::json& point : coordinates)
            polygon.emplace_back(json::number(point.at(0)), json::number(point.at(1)));
        return polygon;
    }
    if (coordinates.size() % 2 != 0)
        throw Error("a polygon has an odd number of coordinates");
    for (std::size_t index = 0; index < coordinates.size(); index += 2)
        polygon.emplace_back(json::number(coordinates.at(index)), json::number(coordinates.at(index + 1)));
    return polygon;
}

/// Accepts a list of polygons, one flat polygon, or one list of [x, y] pairs. Leaves out empty polygons.
std::vector<Polygon> readPolygons(const nlohmann::json& segmentation) {
    std::vector<Polygon> polygons;
    if (segmentation.empty() || segmentation.is_object() ||
        (segmentation.is_string() && segmentation.get_ref<const std::string&>().empty()))
        return polygons;
    const auto isPoint = [](const nlohmann::json& part) { return part.size() == 2 && !part.front().is_array(); };
    if (!segmentation.is_array() || !segmentation.front().is_array() || std::ranges::all_of(segmentation, isPoint))
        return {readPolygon(segmentation)};
    for (const nlohmann::json& part : segmentation)
        if (!part.empty())
            polygons.push_back(readPolygon(part));
    return polygons;
}

Mask readRunLengthMask(const nlohmann::json& segmentation, cv::Size image) {
    if (const nlohmann::json& size = json::getOptional(segmentation, "size");
        !size.is_null() && (json::number(size.at(0)) != image.height || json::number(size.at(1)) != image.width))
        throw Error("a mask is for an image of another size");
    const nlohmann::json& counts = json::getRequired(segmentation, "counts");
    if (counts.is_string())
        return Mask::fromRuns(decodeRuns(counts.get_ref<const std::string&>()), image.width, image.height);
    std::vector<std::uint32_t> runs;
    for (const nlohmann::json& count : counts) {
        if (json::number(count) < 0)
            throw Error("the mask's run lengths are damaged");
        runs.push_back(static_cast<std::uint32_t>(json::number(count)));
    }
    return Mask::fromRuns(runs, image.width, image.height);
}

/// CVAT gives a box's angle in degrees as `attributes.rotation`.
Polygon readBox(const nlohmann::json& annotation) {
    const nlohmann::json& box = annotation["bbox"];
    if (!box.is_array() || box.size() != 4)
        throw Error("'bbox' must have 4 numbers: x, y, width and height");
    const nlohmann::json& rotation = json::getOptional(json::getOptional(annotation, "attributes"), "rotation");
    return rotateBox({json::number(box[0]), json::number(box[1]), json::number(box[2]), json::number(box[3])},
                     rotation.is_null() ? 0 : json::number(rotation));
}

Polygon readKeypoints(const nlohmann::json& keypoints) {
    Polygon points;
    for (std::size_t index = 0; index + 2 < keypoints.size(); index += 3)
        if (json::number(keypoints.at(index + 2)) > 0)
            points.emplace_back(json::number(keypoints.at(index)), json::number(keypoints.at(index + 1)));
    return points;
}

void readCocoMask(const nlohmann::json& annotation, LabelledShape& shape, ShapeRasterizer& rasterizer) {
    const nlohmann::json& segmentation = json::getOptional(annotation, "segmentation");
    if (segmentation.is_object() && !segmentation.empty() &&
        json::getOptional(segmentation, "counts") != nlohmann::json::array()) {
        shape.mask = rasterizer.admit(readRunLengthMask(segmentation, rasterizer.getImageSize()));
        return;
    }
    const std::vector<Polygon> polygons = readPolygons(segmentation);
    const bool hasArea = std::ranges::any_of(polygons, [](const Polygon& polygon) {
        return polygon.size() >= 3 && std::ranges::any_of(polygon | std::views::pairwise, [&](const auto& edge) {
                   return (std::get<0>(edge) - polygon.front()).cross(std::get<1>(edge) - polygon.front()) != 0;
               });
    });
    if (!hasArea && !json::getOptional(annotation, "bbox").empty())
        rasterizer.fill(shape, {readBox(annotation)});
    else if (!polygons.empty())
        rasterizer.fill(shape, polygons);
    else
        rasterizer.mark(shape, readKeypoints(json::getOptional(annotation, "keypoints")), false);
}

/// A file without thresholds is taken to use 0.5, if its calls agree with that.
Prediction readPrediction(const std::string& condition, const nlohmann::json& entry, ShapeRasterizer& rasterizer) {
    Prediction prediction{condition, json::number(json::getRequired(entry, "probability"))};
    if (prediction.probability < 0 || prediction.probability > 1)
        throw Error("a probability of %1 is %2, and must be from 0 to 1", condition, prediction.probability);
    prediction.experimental = entry.value("experimental", false);
    if (entry.contains("threshold"))
        prediction.threshold = json::number(entry["threshold"]);
    else if (entry.value("positive", prediction.positive()) != prediction.positive())
        throw Error("a prediction of %1 has no threshold, and 0.5 does not give its call", condition);
    if (prediction.positive() && !json::getOptional(entry, "segmentation").empty()) {
        LabelledShape finding;
        readCocoMask(entry, finding, rasterizer);
        prediction.outline = std::move(finding.mask);
    }
    return prediction;
}

} // namespace

void readCocoGeometry(const nlohmann::json& annotation, LabelledShape& shape, ShapeRasterizer& rasterizer) {
    readCocoMask(annotation, shape, rasterizer);
    if (const nlohmann::json& score = json::getOptional(annotation, "score"); !score.is_null())
        shape.score = json::number(score);
    for (const auto& [condition, entry] : json::getOptional(annotation, "conditions").items())
        shape.predictions.push_back(readPrediction(condition, entry, rasterizer));
}

} // namespace pantomo
