#pragma once

#include "core/base/message.h"

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace pantomo {

/// A stored, language-independent message: an event id with arguments. Code tests `id`, never the rendered sentence.
/// An empty `id` denotes the verbatim `text`, such as a name or a number.
struct LogEvent {
    std::string id;
    std::string text;
    std::vector<LogEvent> arguments;

    /// Returns the verbatim text of argument `index`, or an empty string if there is no such argument.
    std::string getArgumentText(std::size_t index) const;
    bool operator==(const LogEvent&) const = default;
};

/// Converts a string, number or path to verbatim text, and returns a LogEvent unchanged.
template <class Value>
LogEvent makeArgument(const Value& value) {
    if constexpr (std::is_same_v<Value, LogEvent>)
        return value;
    else
        return {{}, detail::argumentText(value), {}};
}

template <class... Arguments>
LogEvent makeEvent(std::string id, const Arguments&... arguments) {
    return {std::move(id), {}, {makeArgument(arguments)...}};
}

/// A fixed English term from storedText(), such as the name of a built-in condition, which is translated on display.
LogEvent makeTerm(std::string english);
/// Rendered as `items` separated by commas.
LogEvent makeList(std::vector<LogEvent> items);
/// Rendered as `sentences` separated by spaces. A single sentence is returned unchanged.
LogEvent makeSequence(std::vector<LogEvent> sentences);

/// Serializes `event` as JSON.
std::string encodeEvent(const LogEvent& event);
/// The inverse of encodeEvent(). Any other input is returned as verbatim text.
LogEvent decodeEvent(std::string_view encoded);

/// Maps the event ids of one area to English patterns from storedText(). Thread-safe after construction.
class EventCatalog {
public:
    EventCatalog(std::initializer_list<std::pair<const std::string, std::string>> patterns) : patterns_(patterns) {}

    /// Renders `event` in the current language. An unknown id is rendered as the id followed by its arguments.
    std::string describe(const LogEvent& event) const;

private:
    std::map<std::string, std::string, std::less<>> patterns_;
};

} // namespace pantomo
