#include "core/formats/annotations/rle.h"

#include "core/base/message.h"

#include <limits>

namespace pantomo {
namespace {
// Each number is signed and is cut into five-bit groups, lowest first. From the fourth on, it is stored as the
// difference from the run two before.
constexpr int firstCharacter = 48;
constexpr int payload = 0x1F;
constexpr int signBit = 0x10;
constexpr int moreBit = 0x20;
} // namespace

std::string encodeRuns(std::span<const std::uint32_t> runs) {
    std::string text;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        std::int64_t value = static_cast<std::int64_t>(runs[index]) - (index > 2 ? runs[index - 2] : 0);
        for (bool more = true; more;) {
            const auto group = static_cast<int>(value & payload);
            value >>= 5;
            more = value != ((group & signBit) != 0 ? -1 : 0);
            text += static_cast<char>(firstCharacter + group + (more ? moreBit : 0));
        }
    }
    return text;
}

std::vector<std::uint32_t> decodeRuns(std::string_view text) {
    std::vector<std::uint32_t> runs;
    std::int64_t value = 0;
    int shift = 0;
    for (const char character : text) {
        const int group = character - firstCharacter;
        if (group < 0 || group > (payload | moreBit) || shift > 30)
            throw Error("the mask's run lengths are damaged");
        value |= static_cast<std::int64_t>(group & payload) << shift;
        shift += 5;
        if ((group & moreBit) != 0)
            continue;
        if ((group & signBit) != 0)
            value -= std::int64_t{1} << shift;
        if (runs.size() > 2)
            value += runs[runs.size() - 2];
        if (value < 0 || value > std::numeric_limits<std::uint32_t>::max())
            throw Error("the mask's run lengths are damaged");
        runs.push_back(static_cast<std::uint32_t>(value));
        value = shift = 0;
    }
    if (shift != 0)
        throw Error("the mask's run lengths are cut short");
    return runs;
}

} // namespace pantomo
