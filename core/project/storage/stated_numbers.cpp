#include "core/project/storage/stated_numbers.h"

#include "core/domain/tooth_matching.h"
#include "core/project/storage/case_masks.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace pantomo {
namespace {

/// The values of teeth.number_source.
enum class NumberSource { Layer, StatedOutline, StatedLocation };

std::pair<int, int> getLayerImageSize(const Database& database, Id layer) {
    auto row = database.query(
        "SELECT width, height FROM layers l JOIN radiographs r ON r.id = radiograph WHERE l.id = ?", layer);
    return row.next() ? std::pair(row.smallInteger(0), row.smallInteger(1)) : std::pair(0, 0);
}

/// The tooth that holds most of `location`, unless the tooth with the stated id holds a tenth of it: a proximal lesion
/// often overlaps the neighbour.
const Tooth* findLocatedTooth(const std::vector<Tooth>& teeth, int statedId, const Mask& location) {
    const Tooth* located = nullptr;
    const std::int64_t area = location.area();
    for (const Tooth& tooth : teeth) {
        const std::int64_t sharedArea = overlap(location, tooth.mask);
        if (tooth.number == statedId && 10 * sharedArea > area)
            return &tooth;
        if (2 * sharedArea > area)
            located = &tooth;
    }
    return located;
}

} // namespace

StatedNumbers loadStatedNumbers(const Project& project, Id layer) {
    StatedNumbers numbers;
    for (auto row = project.database().query(
             "SELECT number, runs, number_source, width, height FROM teeth JOIN layers l ON l.id = layer "
             "JOIN radiographs r ON r.id = radiograph WHERE layer = ? AND number_source != ?",
             layer, NumberSource::Layer);
         row.next();)
        numbers[row.smallInteger(0)] = {maskFromBlob(row.blob(1), row.smallInteger(3), row.smallInteger(4)),
                                        static_cast<NumberSource>(row.integer(2)) == NumberSource::StatedOutline};
    return numbers;
}

void saveStatedNumbers(Project& project, Id layer, const StatedNumbers& numbers) {
    const auto [width, height] = getLayerImageSize(project.database(), layer);
    for (const auto& [tooth, number] : numbers)
        project.database().run(
            "INSERT OR REPLACE INTO teeth (layer, number, score, runs, number_source) VALUES (?, ?, 1, ?, ?)", layer,
            tooth, maskToBlob(number.mask, width, height),
            number.isOutline ? NumberSource::StatedOutline : NumberSource::StatedLocation);
}

std::map<int, int> matchStatedNumbers(const std::vector<Tooth>& teeth, const StatedNumbers& numbers) {
    std::vector<Tooth> outlines;
    for (const auto& [id, number] : numbers)
        if (number.isOutline)
            outlines.push_back({id, number.mask});
    std::map<int, int> statedIds = matchTeeth(teeth, outlines);
    for (const auto& [id, number] : numbers)
        if (const Tooth* tooth = number.isOutline ? nullptr : findLocatedTooth(teeth, id, number.mask))
            statedIds.try_emplace(tooth->number, id);
    return statedIds;
}

void applyStatedNumbers(std::vector<Tooth>& teeth, const StatedNumbers& numbers) {
    const std::map<int, int> statedIds = matchStatedNumbers(teeth, numbers);
    const auto matchedIds = std::views::values(statedIds) | std::ranges::to<std::set>();
    std::erase_if(teeth, [&](const Tooth& tooth) {
        return !statedIds.contains(tooth.number) && numbers.contains(tooth.number) &&
               (matchedIds.contains(tooth.number) || numbers.at(tooth.number).isOutline);
    });
    for (Tooth& tooth : teeth)
        if (statedIds.contains(tooth.number))
            tooth.number = statedIds.at(tooth.number);
    for (const auto& [id, number] : numbers)
        if (number.isOutline && !matchedIds.contains(id))
            teeth.push_back({id, number.mask});
    std::ranges::sort(teeth, {}, &Tooth::number);
}

} // namespace pantomo
