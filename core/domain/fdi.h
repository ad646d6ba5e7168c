#pragma once

#include <span>

/// Two-digit FDI tooth numbers: the quadrant (1 to 4 permanent, 5 to 8 deciduous), then the place from the midline.
namespace pantomo::fdi {

constexpr int quadrant(int number) {
    return number / 10;
}
constexpr int position(int number) {
    return number % 10;
}
constexpr bool isPermanent(int number) {
    return quadrant(number) >= 1 && quadrant(number) <= 4 && position(number) >= 1 && position(number) <= 8;
}
constexpr bool isDeciduous(int number) {
    return quadrant(number) >= 5 && quadrant(number) <= 8 && position(number) >= 1 && position(number) <= 5;
}
constexpr bool isValid(int number) {
    return isPermanent(number) || isDeciduous(number);
}
constexpr bool isUpper(int number) {
    return (quadrant(number) - 1) % 4 < 2;
}
/// The patient's right, which is the viewer's left.
constexpr bool isPatientRight(int number) {
    return quadrant(number) % 4 < 2;
}
/// The number that the tooth gets in a horizontally flipped image.
constexpr int mirrored(int number) {
    return number + (quadrant(number) % 2 == 1 ? 10 : -10);
}
/// Place along the arch as the viewer sees it: -8 at the far left to 8 at the far right, never 0.
constexpr int archPlace(int number) {
    return isPatientRight(number) ? -position(number) : position(number);
}

/// In ascending order.
std::span<const int> permanent();
std::span<const int> all();

} // namespace pantomo::fdi
