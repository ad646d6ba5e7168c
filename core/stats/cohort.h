#pragma once

#include "core/stats/ratings.h"

namespace pantomo {

/// The unit of a comparison: one model, or one group of people in one arm.
struct Cohort {
    Group group = Group::Expert;
    std::string name; ///< the model's name or the arm; empty for people who read in no arm
    std::vector<std::size_t> raters;
};

/// Experts, students and then models. Within a group the baseline arm is first, and models are sorted by name.
std::vector<Cohort> listCohorts(const Ratings& ratings);

/// An empty `name` selects the first cohort of a group of people, or the only model.
std::optional<std::size_t> findCohort(std::span<const Cohort> cohorts, Group group, std::string_view name = {});

/// The raters of `first` and `second` who are the same person in two arms. Empty for independent cohorts.
std::vector<std::pair<std::size_t, std::size_t>> matchReaders(const Ratings& ratings, const Cohort& first,
                                                              const Cohort& second);

} // namespace pantomo
