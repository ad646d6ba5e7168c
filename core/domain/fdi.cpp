#include "core/domain/fdi.h"

#include <array>

namespace pantomo::fdi {
namespace {

constexpr std::size_t permanentCount = 32;

constexpr auto numbers = [] {
    std::array<int, 52> list{};
    std::size_t count = 0;
    for (int number = 11; number <= 85; ++number)
        if (isValid(number))
            list.at(count++) = number;
    return list;
}();

} // namespace

std::span<const int> permanent() {
    return all().first(permanentCount);
}

std::span<const int> all() {
    return numbers;
}

} // namespace pantomo::fdi
