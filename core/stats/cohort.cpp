#include "core/stats/cohort.h"

#include <algorithm>

namespace pantomo {

std::vector<Cohort> listCohorts(const Ratings& ratings) {
    std::vector<Cohort> cohorts;
    const auto getArm = [&](std::size_t rater) -> const std::string& { return ratings.raters()[rater].arm; };
    for (const Group group : {Group::Expert, Group::Student}) {
        const std::vector<std::size_t> members = ratings.members(group);
        const std::size_t previousCount = cohorts.size();
        for (const std::string& arm : ratings.getArms()) {
            if (!std::ranges::contains(members, arm, getArm))
                continue;
            cohorts.push_back({group, arm, members});
            std::erase_if(cohorts.back().raters,
                          [&](auto rater) { return !getArm(rater).empty() && getArm(rater) != arm; });
        }
        if (cohorts.size() == previousCount && !members.empty())
            cohorts.push_back({group, {}, members});
    }
    for (const std::size_t model : ratings.members(Group::Model)) {
        const Rater& rater = ratings.raters()[model];
        cohorts.push_back({Group::Model, rater.arm.empty() ? rater.name : rater.name + '/' + rater.arm, {model}});
    }
    return cohorts;
}

std::optional<std::size_t> findCohort(std::span<const Cohort> cohorts, Group group, std::string_view name) {
    if (name.empty() && group == Group::Model && std::ranges::count(cohorts, group, &Cohort::group) > 1)
        return std::nullopt;
    for (std::size_t index = 0; index < cohorts.size(); ++index)
        if (cohorts[index].group == group && (name.empty() || cohorts[index].name == name))
            return index;
    return std::nullopt;
}

std::vector<std::pair<std::size_t, std::size_t>> matchReaders(const Ratings& ratings, const Cohort& first,
                                                              const Cohort& second) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    if (first.group == second.group)
        for (const std::size_t one : first.raters)
            for (const std::size_t other : second.raters)
                if (one != other && ratings.raters()[one].name == ratings.raters()[other].name)
                    pairs.emplace_back(one, other);
    return pairs;
}

} // namespace pantomo
