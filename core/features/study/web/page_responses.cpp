#include "core/features/study/web/page_responses.h"

#include "core/base/json_values.h"
#include "core/base/message.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace pantomo {
namespace {

[[noreturn]] void throwInvalidField(const char* key) {
    throw Error("the answers file is damaged: '%1' is missing or invalid", key);
}

nlohmann::json parseAnswersJson(std::string_view text) {
    try {
        return json::parseText(text);
    } catch (const Error&) {
        throw Error("this is not a Pantomo answers file, or it is incomplete");
    }
}

const nlohmann::json& getField(const nlohmann::json& object, const char* key, nlohmann::json::value_t type) {
    if (!object.contains(key) || object[key].type() != type)
        throwInvalidField(key);
    return object[key];
}

std::string getStringField(const nlohmann::json& object, const char* key, const char* alphabet) {
    constexpr std::size_t maxLength = 1000;
    std::string text = getField(object, key, nlohmann::json::value_t::string);
    if (text.empty() || text.size() > maxLength || text.find_first_not_of(alphabet) != std::string::npos)
        throwInvalidField(key);
    return text;
}

template <class Number>
std::vector<Number> getRatingsField(const nlohmann::json& object, const char* key, std::size_t conditionCount) {
    constexpr double maxRating = 1000;
    std::vector<Number> ratings;
    for (const nlohmann::json& value : getField(object, key, nlohmann::json::value_t::array)) {
        if (!value.is_number_integer() || value.get<double>() < -1 || value.get<double>() > maxRating)
            throwInvalidField(key);
        ratings.push_back(value.get<Number>());
    }
    if (ratings.size() != conditionCount)
        throwInvalidField(key);
    return ratings;
}

std::vector<PageResponse> parseResponses(const nlohmann::json& document) {
    constexpr const char* hexDigits = "0123456789abcdef";
    constexpr std::uint64_t maxMilliseconds = std::numeric_limits<int>::max();
    std::vector<PageResponse> responses;
    for (const nlohmann::json& record : getField(document, "responses", nlohmann::json::value_t::array)) {
        const Answers answers = decodeAnswers(getStringField(record, "answers", "01?"));
        const std::uint64_t milliseconds = getField(record, "milliseconds", nlohmann::json::value_t::number_unsigned);
        responses.push_back({getStringField(record, "token", hexDigits), getStringField(record, "task", hexDigits),
                             answers, getRatingsField<int>(record, "grades", answers.size()),
                             getRatingsField<double>(record, "confidences", answers.size()),
                             static_cast<int>(std::min(milliseconds, maxMilliseconds))});
    }
    if (responses.empty())
        throw Error("the answers file holds no answers");
    return responses;
}

} // namespace

AnswersFile parseAnswersFile(std::string_view text) {
    const nlohmann::json document = parseAnswersJson(text);
    if (!document.contains("format") || document["format"] != "pantomo-answers")
        throw Error("this is not a Pantomo answers file, or it is incomplete");
    if (getField(document, "version", nlohmann::json::value_t::number_unsigned) != 1)
        throw Error("the answers file comes from a later version of Pantomo");
    AnswersFile file{{}, parseResponses(document)};
    for (const nlohmann::json& id : getField(document, "conditions", nlohmann::json::value_t::array)) {
        if (!id.is_string())
            throwInvalidField("conditions");
        file.conditionIds.push_back(id);
    }
    return file;
}

std::vector<PageResponse> parseAnswersRequest(std::string_view text) {
    return parseResponses(parseAnswersJson(text));
}

} // namespace pantomo
