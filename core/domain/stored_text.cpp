#include "core/domain/stored_text.h"

#include "core/domain/condition_catalog.h"

namespace pantomo {
namespace {

constexpr std::string_view context = "stored";

Condition reworded(Condition condition, bool toShown) {
    const Condition* builtIn = ConditionCatalog::getBuiltIn().findById(condition.id);
    if (builtIn == nullptr)
        return condition;
    for (const auto field : {&Condition::name, &Condition::definition}) {
        const std::string& english = *builtIn.*field;
        if (const std::string* shown = currentCatalogue().find(english, context);
            shown != nullptr && condition.*field == (toShown ? english : *shown))
            condition.*field = toShown ? *shown : english;
    }
    return condition;
}

} // namespace

std::string translateTerm(std::string_view english) {
    const std::string* translation = currentCatalogue().find(english, context);
    return translation != nullptr ? *translation : std::string(english);
}

Condition shownCondition(Condition stored) {
    return reworded(std::move(stored), true);
}

Condition storedCondition(Condition shown) {
    return reworded(std::move(shown), false);
}

} // namespace pantomo
