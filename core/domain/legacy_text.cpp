#include "core/domain/legacy_text.h"

#include "core/domain/condition.h"

#include <algorithm>
#include <optional>

namespace pantomo {
namespace {

constexpr std::size_t maxLegacyTextLength = 4000;
constexpr int maxLegacyDepth = 24;

struct LegacyArgument {
    std::string_view text;
    bool isQuoted = false;
};

std::size_t findPlaceholder(std::string_view pattern) {
    for (std::size_t offset = 0; offset + 1 < pattern.size(); ++offset)
        if (pattern[offset] == '%' && pattern[offset + 1] >= '1' && pattern[offset + 1] <= '9')
            return offset;
    return pattern.size();
}

/// Returns the arguments for which `pattern` yields `text`, in the order of the placeholder numbers.
std::optional<std::vector<LegacyArgument>> matchPattern(std::string_view pattern, std::string_view text) {
    std::vector<LegacyArgument> arguments;
    std::size_t literalLength = findPlaceholder(pattern);
    if (!text.starts_with(pattern.substr(0, literalLength)))
        return std::nullopt;
    while (literalLength < pattern.size()) {
        const auto index = static_cast<std::size_t>(pattern[literalLength + 1] - '1');
        pattern.remove_prefix(literalLength + 2);
        text.remove_prefix(literalLength);
        literalLength = findPlaceholder(pattern);
        const std::size_t length =
            literalLength == pattern.size() ? text.rfind(pattern) : text.find(pattern.substr(0, literalLength));
        if (length == std::string_view::npos)
            return std::nullopt;
        arguments.resize(std::max(arguments.size(), index + 1));
        arguments[index] = {text.substr(0, length), pattern.starts_with('\'')};
        text.remove_prefix(length);
    }
    return text == pattern ? std::optional(arguments) : std::nullopt;
}

bool isBuiltInConditionName(std::string_view text) {
    return std::ranges::contains(builtInConditions(), text, &Condition::name);
}

class LegacyParser {
public:
    explicit LegacyParser(const std::vector<LegacyPattern>& patterns) : patterns_(patterns) {}

    LogEvent parseText(std::string_view text, int depth) const {
        if (text.size() > maxLegacyTextLength || depth > maxLegacyDepth)
            return makeArgument(text);
        if (isBuiltInConditionName(text))
            return makeTerm(std::string(text));
        if (const std::size_t stop = text.find(". "); stop != std::string_view::npos)
            if (const auto first = parseSentence(text.substr(0, stop + 1), depth))
                return makeSequence({*first, parseText(text.substr(stop + 2), depth + 1)});
        if (auto whole = parseSentence(text, depth))
            return std::move(*whole);
        if (const std::size_t comma = text.find(", ");
            comma != std::string_view::npos && isBuiltInConditionName(text.substr(0, comma)))
            return makeList(
                {makeTerm(std::string(text.substr(0, comma))), parseText(text.substr(comma + 2), depth + 1)});
        return makeArgument(text);
    }

private:
    /// Prefers a pattern that starts with a literal, since "Undo: %1" wraps any other, and then the longest one.
    std::optional<LogEvent> parseSentence(std::string_view text, int depth) const {
        const auto getRank = [](const LegacyPattern& entry) {
            return std::pair(!entry.pattern.starts_with('%'), entry.pattern.size());
        };
        const LegacyPattern* best = nullptr;
        std::vector<LegacyArgument> arguments;
        for (const LegacyPattern& entry : patterns_) {
            if (best != nullptr && getRank(entry) <= getRank(*best))
                continue;
            if (auto matched = matchPattern(entry.pattern, text)) {
                best = &entry;
                arguments = std::move(*matched);
            }
        }
        if (best == nullptr)
            return std::nullopt;
        if (best->id.empty())
            return makeTerm(std::string(text));
        LogEvent event = makeEvent(std::string(best->id));
        for (const auto& [argument, isQuoted] : arguments)
            event.arguments.push_back(isQuoted ? makeArgument(argument) : parseText(argument, depth + 1));
        return event;
    }

    const std::vector<LegacyPattern>& patterns_;
};

} // namespace

LogEvent parseLegacyText(std::string_view text, const std::vector<LegacyPattern>& patterns) {
    return LegacyParser(patterns).parseText(text, 0);
}

} // namespace pantomo
