#pragma once

#include "core/base/json_values.h"
#include "core/formats/annotations/labelled_set.h"

/// JSON access for the label readers. For source files only.
namespace pantomo::json {

/// Returns a null value if `object` lacks `key` or is no object.
inline const nlohmann::json& getOptional(const nlohmann::json& object, const char* key) {
    static const nlohmann::json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

inline const nlohmann::json& getRequired(const nlohmann::json& object, const char* key) {
    const nlohmann::json& value = getOptional(object, key);
    if (value.is_null())
        throw Error("the key '%1' is missing", key);
    return value;
}

/// A missing or null dimension is 0.
inline cv::Size getImageSize(const nlohmann::json& object, const char* widthKey, const char* heightKey) {
    const auto getDimension = [&](const char* key) {
        return getOptional(object, key).is_null() ? 0 : cvRound(number(object[key]));
    };
    return {getDimension(widthKey), getDimension(heightKey)};
}

/// Parses a label file with bounded memory. Each element of the array `recordsKey` of the root object, or of a root
/// array, goes to `onRecord` and is left out of the result. Throws Error with the file's name and the cause.
nlohmann::json parseLabelFile(const Path& file, const char* recordsKey = nullptr,
                              const std::function<void(const nlohmann::json&)>& onRecord = {});

/// Whether `"key"` occurs in the file. False if it cannot be read.
bool containsKey(const Path& file, std::string_view key);

/// Applies a shape's attributes or flags: Booleans name findings, and a tooth number joins a class name without one.
void applyAttributes(const nlohmann::json& attributes, LabelledShape& shape);

} // namespace pantomo::json
