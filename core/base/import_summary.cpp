#include "core/base/import_summary.h"

#include "core/base/ids.h"
#include "core/base/message.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace pantomo {

ImportSummary::Entry& ImportSummary::getEntry(Unit unit, Outcome outcome, const std::string& reason) {
    const auto group = std::ranges::equal_range(entries_, std::pair(outcome, unit), {}, [](const Entry& entry) {
        return std::pair(entry.outcome, entry.unit);
    });
    const auto found = std::ranges::find(group, reason, &Entry::reason);
    return found != group.end() ? *found : *entries_.insert(found, {unit, outcome, reason});
}

void ImportSummary::add(Unit unit, Outcome outcome, const std::string& reason, std::string item, std::size_t count) {
    if (count == 0)
        return;
    Entry& entry = getEntry(unit, outcome, reason);
    entry.count += count;
    if (!item.empty() && entry.items.size() < maxItemCount && (entry.items.empty() || entry.items.back() != item))
        entry.items.push_back(std::move(item));
}

void ImportSummary::merge(const ImportSummary& other) {
    for (const Entry& source : other.entries_) {
        Entry& entry = getEntry(source.unit, source.outcome, source.reason);
        entry.count += source.count;
        entry.items.append_range(source.items | std::views::take(maxItemCount - entry.items.size()));
    }
}

std::size_t ImportSummary::getCount(Unit unit, Outcome outcome) const {
    std::size_t count = 0;
    for (const Entry& entry : entries_)
        count += entry.unit == unit && entry.outcome == outcome ? entry.count : 0;
    return count;
}

bool ImportSummary::has(Outcome outcome) const {
    return std::ranges::contains(entries_, outcome, &Entry::outcome);
}

std::string ImportSummary::formatText() const {
    constexpr std::size_t shownItemCount = 5;
    std::vector<std::string> lines;
    for (const Entry& entry : entries_) {
        std::string line = message("%1, %2: %3", getName(entry.unit), getName(entry.outcome), entry.count);
        if (!entry.reason.empty())
            line += " - " + entry.reason;
        if (!entry.items.empty())
            line += " (" + joined(entry.items | std::views::take(shownItemCount) | std::ranges::to<std::vector>()) +
                    (entry.items.size() > shownItemCount ? ", ...)" : ")");
        lines.push_back(std::move(line));
    }
    return lines.empty() ? message("There was nothing to import.") : joined(lines, "\n");
}

std::string ImportSummary::getName(Unit unit) {
    const std::array names = {message("Files"),   message("Radiographs"), message("Reports"), message("Rows"),
                              message("Columns"), message("Shapes"),      message("Teeth"),   message("Findings")};
    return names.at(std::to_underlying(unit));
}

std::string ImportSummary::getName(Outcome outcome) {
    const std::array names = {message("imported"), message("with a warning"), message("skipped"), message("failed")};
    return names.at(std::to_underlying(outcome));
}

} // namespace pantomo
