#include "core/domain/analysis.h"

#include "core/base/message.h"

#include <algorithm>
#include <array>

namespace pantomo {
namespace {
constexpr std::array<std::string_view, 5> cautionIds = {"", "no_teeth", "unrecognised", "mixed_dentition",
                                                        "contradicting_quadrants"};
}

std::string describe(Caution caution) {
    switch (caution) {
    case Caution::NoTeeth:
        return message("No teeth were found. The jaws may be edentulous, or this may not be a panoramic radiograph.");
    case Caution::Unrecognised:
        return message("The model does not recognise this as a panoramic radiograph, so no teeth are shown.");
    case Caution::MixedDentition:
        return message("This looks like a child's mixed dentition. The model has not been validated on children, so "
                       "check every number and finding.");
    case Caution::ContradictingQuadrants:
        return message("The imported tooth numbers contradict the sides of the image. Confirm or swap them.");
    case Caution::None:
        break;
    }
    return {};
}

std::string_view cautionId(Caution caution) {
    return cautionIds.at(static_cast<std::size_t>(caution));
}

Caution cautionFromId(std::string_view id) {
    const auto* found = std::ranges::find(cautionIds, id);
    if (found == cautionIds.end())
        throw Error("'%1' is not a known caution", id);
    return static_cast<Caution>(found - cautionIds.begin());
}

} // namespace pantomo
