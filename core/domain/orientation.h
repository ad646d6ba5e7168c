#pragma once

#include <utility>

namespace pantomo {

/// One of the eight flips and quarter turns of an image: an optional transposition, followed by optional flips.
struct Orientation {
    bool isTransposed = false;
    bool flipsHorizontally = false;
    bool flipsVertically = false;

    /// `code` is from 0 to 7, as returned by getCode(). It is stored in projects.
    static constexpr Orientation fromCode(int code) { return {(code & 4) != 0, (code & 1) != 0, (code & 2) != 0}; }
    constexpr int getCode() const {
        return (isTransposed ? 4 : 0) + (flipsHorizontally ? 1 : 0) + (flipsVertically ? 2 : 0);
    }

    constexpr bool isIdentity() const { return getCode() == 0; }
    /// Whether it exchanges left and right, which no rotation does.
    constexpr bool isReflection() const { return isTransposed != (flipsHorizontally != flipsVertically); }

    /// This transformation followed by `next`.
    constexpr Orientation append(const Orientation& next) const {
        return {isTransposed != next.isTransposed,
                (next.isTransposed ? flipsVertically : flipsHorizontally) != next.flipsHorizontally,
                (next.isTransposed ? flipsHorizontally : flipsVertically) != next.flipsVertically};
    }
    constexpr Orientation getInverse() const {
        return isTransposed ? Orientation{true, flipsVertically, flipsHorizontally} : *this;
    }

    /// Maps a point of an image of `width` x `height`. The origin is the top left corner of the first pixel.
    constexpr std::pair<double, double> transformPoint(double x, double y, int width, int height) const {
        if (isTransposed) {
            std::swap(x, y);
            std::swap(width, height);
        }
        return {flipsHorizontally ? width - x : x, flipsVertically ? height - y : y};
    }

    bool operator==(const Orientation&) const = default;
};

namespace orientations {
inline constexpr Orientation horizontalFlip{false, true, false};
inline constexpr Orientation verticalFlip{false, false, true};
inline constexpr Orientation halfTurn{false, true, true};
inline constexpr Orientation clockwiseTurn{true, true, false};
inline constexpr Orientation counterclockwiseTurn{true, false, true};
} // namespace orientations

} // namespace pantomo
