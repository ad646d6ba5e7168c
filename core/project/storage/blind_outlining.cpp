#include "core/project/storage/blind_outlining.h"

#include <charconv>

namespace pantomo {
namespace {

/// Holds the start's id during blind outlining, and the id of its last revision afterwards.
constexpr const char* blindOutliningKey = "blind_outlining";

} // namespace

std::optional<BlindStart> getBlindStart(const Project& project) {
    const auto value = project.setting(blindOutliningKey);
    for (const BlindStart start : {BlindStart::Empty, BlindStart::Model})
        if (value == getBlindStartId(start))
            return start;
    return std::nullopt;
}

void setBlindStart(Project& project, std::optional<BlindStart> start) {
    if (start)
        project.setSetting(blindOutliningKey, getBlindStartId(*start));
    else if (getBlindStart(project))
        project.setSetting(blindOutliningKey,
                           std::to_string(project.database().integer("SELECT max(id) FROM revisions").value_or(0)));
}

std::optional<Id> getLastBlindRevision(const Project& project) {
    const std::string value = project.setting(blindOutliningKey).value_or("");
    Id revision = 0;
    return std::from_chars(value.data(), value.data() + value.size(), revision).ec == std::errc()
               ? std::optional(revision)
               : std::nullopt;
}

} // namespace pantomo
