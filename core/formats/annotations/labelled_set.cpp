#include "core/formats/annotations/labelled_set.h"

#include "core/base/loose_text.h"
#include "core/base/message.h"

#include <nlohmann/json.hpp>

namespace pantomo {

void LabelledSet::countClass(const std::string& name, std::size_t count) {
    static constexpr std::size_t maxClassCount = 5000;
    static constexpr std::size_t maxNameLength = 500;
    if (name.size() > maxNameLength || (classCounts.size() >= maxClassCount && !classCounts.contains(name)))
        throw Error("the limit for a label set is %1 classes, with names of at most %2 bytes", maxClassCount,
                    maxNameLength);
    classCounts[name] += count;
}

std::string getSplitOfPath(const Path& relativePath) {
    static const std::map<std::string, std::string> splits = {
        {"train", "train"},           {"training", "train"}, {"val", "validation"}, {"valid", "validation"},
        {"validation", "validation"}, {"test", "test"},      {"testing", "test"}};
    for (const Path& component : relativePath)
        if (const auto found = splits.find(plainName(toUtf8(component))); found != splits.end())
            return found->second;
    return {};
}

std::string describeReadError(const std::exception& error) {
    if (dynamic_cast<const Error*>(&error) != nullptr)
        return error.what();
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return message("there is not enough memory");
    if (const auto* fileError = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
        return message("%1: %2", fileError->path1(), fileError->code().message());
    if (dynamic_cast<const nlohmann::json::exception*>(&error) != nullptr ||
        dynamic_cast<const std::out_of_range*>(&error) != nullptr)
        return message("a value is missing or has the wrong type");
    return message("the data cannot be processed");
}

} // namespace pantomo
