#include "core/domain/condition.h"

#include "core/domain/condition_catalog.h"

#include <algorithm>

namespace pantomo {

const std::vector<Condition>& builtInConditions() {
    static const std::vector<Condition> conditions = ConditionCatalog::getBuiltIn().getStudyDefaults();
    return conditions;
}

std::string nameOf(std::string_view id, const std::vector<Condition>& conditions) {
    const auto found = std::ranges::find(conditions, id, &Condition::id);
    return found == conditions.end() ? std::string(id) : found->name;
}

} // namespace pantomo
