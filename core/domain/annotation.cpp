#include "core/domain/annotation.h"

#include "core/domain/tooth_id.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace pantomo {
namespace {

constexpr std::string_view annotationKeyPrefix = "annotation/";
const std::vector<std::string> annotationKindIds = {"length", "angle", "arrow", "lesion"};

std::string makeAnnotationKey(int number) {
    return std::string(annotationKeyPrefix) + std::to_string(number);
}

bool hasValidPointCount(const Annotation& annotation) {
    const std::size_t pointCount = annotation.points.size();
    return annotation.kind == AnnotationKind::Lesion ? pointCount >= 3
                                                     : pointCount == (annotation.kind == AnnotationKind::Angle ? 3 : 2);
}

} // namespace

const std::string& getAnnotationKindId(AnnotationKind kind) {
    return annotationKindIds.at(static_cast<std::size_t>(kind));
}

bool isAnnotationKey(std::string_view key) {
    return key.starts_with(annotationKeyPrefix);
}

std::string encodeAnnotation(const Annotation& annotation) {
    std::vector<double> coordinates;
    for (const ImagePoint& point : annotation.points)
        for (const double coordinate : {point.x, point.y})
            coordinates.push_back(std::round(coordinate * 100) / 100);
    return nlohmann::json{{"kind", getAnnotationKindId(annotation.kind)},
                          {"points", coordinates},
                          {"label", annotation.label},
                          {"tooth", annotation.finding.tooth},
                          {"condition", annotation.finding.condition}}
        .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Annotation> decodeAnnotation(std::string_view text) {
    try {
        const auto json = nlohmann::json::parse(text);
        const auto kind = std::ranges::find(annotationKindIds, json.at("kind").get<std::string>());
        if (kind == annotationKindIds.end())
            return std::nullopt;
        Annotation annotation{static_cast<AnnotationKind>(kind - annotationKindIds.begin()),
                              {},
                              json.at("label").get<std::string>(),
                              {json.at("tooth").get<int>(), json.at("condition").get<std::string>()}};
        const auto coordinates = json.at("points").get<std::vector<double>>();
        for (std::size_t index = 0; index + 1 < coordinates.size(); index += 2)
            annotation.points.push_back({coordinates[index], coordinates[index + 1]});
        if (!isToothId(annotation.finding.tooth))
            annotation.finding = {};
        return hasValidPointCount(annotation) ? std::optional(annotation) : std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

std::map<int, Annotation> readAnnotations(const Review& review) {
    std::map<int, Annotation> annotations;
    for (const auto& [key, value] : review.fields) {
        if (!isAnnotationKey(key))
            continue;
        int number = 0;
        std::from_chars(key.data() + annotationKeyPrefix.size(), key.data() + key.size(), number);
        if (auto annotation = decodeAnnotation(value); annotation && number > 0)
            annotations[number] = std::move(*annotation);
    }
    return annotations;
}

void writeAnnotation(Review& review, int number, const Annotation& annotation) {
    review.fields[makeAnnotationKey(number)] = encodeAnnotation(annotation);
}

int addAnnotation(Review& review, const Annotation& annotation) {
    const std::map<int, Annotation> annotations = readAnnotations(review);
    const int number = annotations.empty() ? 1 : annotations.rbegin()->first + 1;
    writeAnnotation(review, number, annotation);
    return number;
}

void removeAnnotation(Review& review, int number) {
    review.fields.erase(makeAnnotationKey(number));
}

} // namespace pantomo
