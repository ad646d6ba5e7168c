#include "core/domain/log_event.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"

#include <nlohmann/json.hpp>
#include <optional>

namespace pantomo {
namespace {

constexpr const char* termEventId = "term";
constexpr const char* listEventId = "list";
constexpr const char* sequenceEventId = "sequence";
constexpr int maxEventDepth = 64;

nlohmann::ordered_json eventToJson(const LogEvent& event) {
    if (event.id.empty())
        return event.text;
    nlohmann::ordered_json json = {{"id", event.id}};
    for (const LogEvent& argument : event.arguments)
        json["arguments"].push_back(eventToJson(argument));
    return json;
}

std::optional<LogEvent> eventFromJson(const nlohmann::json& json, int depth) {
    if (json.is_string())
        return makeArgument(json.get<std::string>());
    if (depth > maxEventDepth || !json.is_object() || !json.contains("id") || !json["id"].is_string())
        return std::nullopt;
    LogEvent event = makeEvent(json["id"].get<std::string>());
    if (!json.contains("arguments"))
        return event;
    for (const nlohmann::json& element : json["arguments"]) {
        std::optional<LogEvent> argument = eventFromJson(element, depth + 1);
        if (!argument)
            return std::nullopt;
        event.arguments.push_back(std::move(*argument));
    }
    return event;
}

std::string substituteArguments(std::string_view pattern, const std::vector<std::string>& arguments) {
    std::string text;
    for (std::size_t offset = 0; offset < pattern.size(); ++offset) {
        const int index = pattern[offset] == '%' && offset + 1 < pattern.size() ? pattern[offset + 1] - '1' : -1;
        if (index >= 0 && index < std::ssize(arguments)) {
            text += arguments[static_cast<std::size_t>(index)];
            ++offset;
        } else {
            text += pattern[offset];
        }
    }
    return text;
}

} // namespace

std::string LogEvent::getArgumentText(std::size_t index) const {
    return index < arguments.size() ? arguments[index].text : std::string();
}

LogEvent makeTerm(std::string english) {
    return {termEventId, {}, {LogEvent{{}, std::move(english), {}}}};
}

LogEvent makeList(std::vector<LogEvent> items) {
    return {listEventId, {}, std::move(items)};
}

LogEvent makeSequence(std::vector<LogEvent> sentences) {
    if (sentences.size() == 1)
        return std::move(sentences.front());
    return {sequenceEventId, {}, std::move(sentences)};
}

std::string encodeEvent(const LogEvent& event) {
    return eventToJson(event).dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

LogEvent decodeEvent(std::string_view encoded) {
    return eventFromJson(nlohmann::json::parse(encoded, nullptr, false), 0).value_or(makeArgument(encoded));
}

std::string EventCatalog::describe(const LogEvent& event) const {
    if (event.id.empty())
        return event.text;
    if (event.id == termEventId)
        return translateTerm(event.getArgumentText(0));
    std::vector<std::string> arguments;
    arguments.reserve(event.arguments.size());
    for (const LogEvent& argument : event.arguments)
        arguments.push_back(describe(argument));
    if (event.id == listEventId)
        return joined(arguments);
    if (event.id == sequenceEventId)
        return joined(arguments, " ");
    const auto pattern = patterns_.find(event.id);
    if (pattern == patterns_.end())
        return arguments.empty() ? event.id : event.id + ": " + joined(arguments);
    return substituteArguments(translateTerm(pattern->second), arguments);
}

} // namespace pantomo
