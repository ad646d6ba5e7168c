#include "core/features/study/condition_examples.h"

#include "core/base/installation.h"
#include "core/domain/condition.h"

#include <algorithm>
#include <format>

namespace pantomo {

std::vector<std::uint8_t> readConditionExample(std::string_view conditionId) {
    if (!std::ranges::contains(builtInConditions(), conditionId, &Condition::id))
        return {};
    const std::string jpeg = readFile(resourcePath(std::format("examples/{}.jpg", conditionId)), mebibyte);
    return {jpeg.begin(), jpeg.end()};
}

} // namespace pantomo
