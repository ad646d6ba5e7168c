#pragma once

#include "core/stats/ratings.h"

namespace pantomo::caries {

/// Present for a carious tooth and Absent for a sound one.
using Labels = std::vector<Answer>;

/// Of the two classes, the smaller number of patients that have such a tooth. Patients are numbered from 0.
int patientsOfRarerClass(const Labels& labels, const std::vector<int>& patients);

/// Each tooth's fold, from 0. A patient's teeth stay together, and each class is spread as evenly as that allows.
/// Throws Error unless every fold gets both classes.
std::vector<int> dealFolds(const Labels& labels, const std::vector<int>& patients, int count, std::uint64_t seed);

/// The places of the teeth outside one fold, and inside it.
struct Split {
    std::vector<int> training;
    std::vector<int> testing;
};
Split splitAt(const std::vector<int>& folds, int fold);

template <class T>
std::vector<T> pick(const std::vector<T>& items, const std::vector<int>& places) {
    std::vector<T> picked;
    picked.reserve(places.size());
    for (const int place : places)
        picked.push_back(items[place]);
    return picked;
}

} // namespace pantomo::caries
