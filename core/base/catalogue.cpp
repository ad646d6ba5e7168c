#include "core/base/catalogue.h"

#include <ranges>

namespace pantomo {
namespace {

/// What stands between a line's quotation marks.
std::string unquoted(std::string_view line) {
    std::string text;
    for (std::size_t at = line.find('"') + 1; at < line.size() && line[at] != '"'; ++at) {
        const bool escaped = line[at] == '\\' && at + 1 < line.size();
        const char letter = escaped ? line[++at] : line[at];
        text += escaped && letter == 'n' ? '\n' : escaped && letter == 't' ? '\t' : letter;
    }
    return text;
}

} // namespace

Catalogue::Catalogue(std::string_view po) {
    std::string context;
    std::string english;
    std::string translation;
    std::string* continued = nullptr;
    const auto endEntry = [&] {
        if (!english.empty() && !translation.empty())
            byContext_[context][english] = translation;
        context = english = translation = "";
    };
    for (const auto range : std::views::split(po, '\n')) {
        const std::string_view line(range.begin(), range.end());
        if (line.starts_with("msg")) {
            if (continued == &translation)
                endEntry();
            continued = line.starts_with("msgctxt") ? &context : line.starts_with("msgid") ? &english : &translation;
        }
        if (continued != nullptr && (line.starts_with("msg") || line.starts_with('"')))
            *continued += unquoted(line);
    }
    endEntry();
}

const Catalogue::Entries& Catalogue::entries(std::string_view context) const {
    static const Entries none;
    const auto found = byContext_.find(context);
    return found == byContext_.end() ? none : found->second;
}

const std::string* Catalogue::find(std::string_view english, std::string_view context) const {
    const Entries& candidates = entries(context);
    const auto found = candidates.find(english);
    return found == candidates.end() ? nullptr : &found->second;
}

} // namespace pantomo
