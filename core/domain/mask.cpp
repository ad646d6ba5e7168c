#include "core/domain/mask.h"

#include "core/base/message.h"

#include <algorithm>
#include <numeric>

namespace pantomo {
namespace {

/// Calls visit(x, firstRow, rowCount) for each vertical stretch of pixels inside the mask.
template <class Visitor>
void forEachStretch(std::span<const std::uint32_t> runs, int height, Visitor visit) {
    std::int64_t at = 0;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const std::int64_t end = at + runs[index];
        while (index % 2 == 1 && at < end) {
            const auto row = static_cast<int>(at % height);
            const auto count = static_cast<int>(std::min<std::int64_t>(height - row, end - at));
            visit(static_cast<int>(at / height), row, count);
            at += count;
        }
        at = end;
    }
}

} // namespace

Box intersection(const Box& a, const Box& b) {
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    const Box shared{x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
    return shared.empty() ? Box{} : shared;
}

Box enclosure(const Box& a, const Box& b) {
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    const int x = std::min(a.x, b.x);
    const int y = std::min(a.y, b.y);
    return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

Mask::Mask(const Box& area, std::span<const std::uint8_t> pixels) {
    if (area.empty())
        return;
    if (pixels.size() != static_cast<std::size_t>(area.width) * area.height)
        throw std::invalid_argument("the pixels of a mask do not fill its box");
    const auto inside = [](std::uint8_t value) { return value != 0; };
    const auto rowAt = [&](int y) {
        return pixels.subspan(static_cast<std::size_t>(y - area.y) * area.width, area.width);
    };
    for (int y = area.y; y < area.bottom(); ++y) {
        const auto row = rowAt(y);
        const auto first = std::ranges::find_if(row, inside);
        if (first == row.end())
            continue;
        const auto end = std::find_if(row.rbegin(), row.rend(), inside).base();
        box_ = enclosure(box_, {area.x + static_cast<int>(first - row.begin()), y, static_cast<int>(end - first), 1});
    }
    pixels_.resize(static_cast<std::size_t>(box_.width) * box_.height);
    auto out = pixels_.begin();
    for (int y = box_.y; y < box_.bottom(); ++y)
        out = std::ranges::transform(rowAt(y).subspan(box_.x - area.x, box_.width), out, inside).out;
}

Mask Mask::fromRuns(std::span<const std::uint32_t> runs, int imageWidth, int imageHeight) {
    const std::int64_t total = std::accumulate(runs.begin(), runs.end(), std::int64_t{0});
    if (imageWidth <= 0 || imageHeight <= 0 || total != static_cast<std::int64_t>(imageWidth) * imageHeight)
        throw Error("the mask covers %1 pixels, but the image is %2 x %3", total, imageWidth, imageHeight);
    Mask mask;
    Box& box = mask.box_;
    forEachStretch(runs, imageHeight, [&](int x, int y, int count) { box = enclosure(box, {x, y, 1, count}); });
    mask.pixels_.resize(static_cast<std::size_t>(box.width) * box.height);
    forEachStretch(runs, imageHeight, [&](int x, int y, int count) {
        for (int row = y; row < y + count; ++row)
            mask.pixels_[static_cast<std::size_t>(row - box.y) * box.width + (x - box.x)] = 1;
    });
    return mask;
}

std::vector<std::uint32_t> Mask::runs(int imageWidth, int imageHeight) const {
    std::vector<std::uint32_t> lengths;
    std::int64_t covered = 0;
    const Box visible = intersection(box_, {0, 0, imageWidth, imageHeight});
    for (int x = visible.x; x < visible.right(); ++x) {
        for (int y = visible.y; y < visible.bottom(); ++y) {
            if (!contains(x, y))
                continue;
            const std::int64_t at = static_cast<std::int64_t>(x) * imageHeight + y;
            if (lengths.empty() || at != covered)
                lengths.insert(lengths.end(), {static_cast<std::uint32_t>(at - covered), 0});
            ++lengths.back();
            covered = at + 1;
        }
    }
    if (const std::int64_t rest = static_cast<std::int64_t>(imageWidth) * imageHeight - covered; rest > 0)
        lengths.push_back(static_cast<std::uint32_t>(rest));
    return lengths;
}

std::int64_t Mask::area() const {
    return std::ranges::count(pixels_, 1);
}

std::int64_t overlap(const Mask& a, const Mask& b) {
    const Box shared = intersection(a.box(), b.box());
    std::int64_t count = 0;
    for (int y = shared.y; y < shared.bottom(); ++y)
        for (int x = shared.x; x < shared.right(); ++x)
            count += static_cast<int>(a.contains(x, y) && b.contains(x, y));
    return count;
}

double intersectionOverUnion(const Mask& a, const Mask& b) {
    const std::int64_t shared = overlap(a, b);
    return shared == 0 ? 0.0 : static_cast<double>(shared) / static_cast<double>(a.area() + b.area() - shared);
}

} // namespace pantomo
