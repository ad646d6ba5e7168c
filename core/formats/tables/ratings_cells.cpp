#include "core/formats/tables/ratings_cells.h"

#include "core/base/loose_text.h"
#include "core/base/message.h"
#include "core/domain/condition_catalog.h"

#include <algorithm>

namespace pantomo::spelling {
namespace {

template <class Value>
using Spellings = std::vector<std::pair<Value, std::vector<std::string_view>>>;

template <class Value>
std::optional<Value> lookUp(const Spellings<Value>& spellings, std::string_view cell) {
    const std::string word = plainName(cell);
    for (const auto& [value, words] : spellings)
        if (std::ranges::find(words, word) != words.end())
            return value;
    return std::nullopt;
}

} // namespace

std::optional<Answer> answer(std::string_view cell) {
    if (cell == "0" || cell == "1")
        return toAnswer(cell == "1");
    if (cell.empty() || cell == "?" || cell == "-" || cell == "." || cell == "–" || cell == "—")
        return Answer::CannotAssess;
    if (const auto number = parseNumber(cell))
        return *number == 0 || *number == 1 ? std::optional(toAnswer(*number == 1)) : std::nullopt;
    static const Spellings<Answer> words = {
        {Answer::Present, {"yes", "y", "true", "present", "positive", "sim", "verdadeiro", "ja", "wahr"}},
        {Answer::Absent, {"no", "n", "false", "absent", "negative", "não", "nao", "falso", "nein", "falsch"}},
        {Answer::CannotAssess, {"na", "nan", "null", "missing", "cannotassess"}}};
    return lookUp(words, cell);
}

std::optional<Group> group(std::string_view cell) {
    static const Spellings<Group> words = {
        {Group::Expert, {"expert", "experts"}},
        {Group::Student, {"student", "students"}},
        {Group::Model, {"model", "models"}},
        {Group::Report, {"report", "reports", "label", "labels"}},
        {Group::Adjudicator, {"adjudicator", "adjudicators", "adjudication", "adjudicated"}}};
    return lookUp(words, cell);
}

std::optional<Group> groupInName(std::string_view name) {
    if (const std::size_t bracket = name.rfind('('); bracket != std::string_view::npos)
        return group(name.substr(bracket));
    return group(name.substr(0, name.find_first_of(" _-0123456789")));
}

std::string condition(std::string_view cell) {
    const std::string word = plainName(cell);
    for (const Condition& known : ConditionCatalog::getBuiltIn().getConditions())
        if (word == plainName(known.id) || word == plainName(known.name))
            return known.id;
    return std::string(cell);
}

} // namespace pantomo::spelling
