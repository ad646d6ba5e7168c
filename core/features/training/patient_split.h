#pragma once

#include "core/formats/models/crop_set.h"
#include "core/project/storage/case_store.h"

#include <set>

namespace pantomo::training {

/// One person's radiographs. One whose patient is unknown counts as a person of its own.
struct Patient {
    std::vector<RadiographRecord> radiographs;
    Split split = Split::Unlabelled; ///< the most held-out of its radiographs'
    int labelled = 0;                ///< radiographs with any known label
    std::set<std::string> present;   ///< conditions

    bool heldOut() const { return split == Split::Validation || split == Split::Test; }
};

/// With the splits that the project has stored, and without labels.
std::vector<Patient> patientsOf(Project& project);

/// Deals the labelled patients that have no split yet, towards 70, 15 and 15% of the labelled radiographs, with each
/// condition spread as evenly as its rarity allows. A patient who has a split keeps it. Only while no model can have
/// learnt from them, which is before the `first` deal or while nobody is held out for validation or for the test, are
/// training patients dealt again to fill an empty split.
void dealSplits(std::vector<Patient>& patients, std::uint64_t seed, bool first);

void storeSplits(Project& project, const std::vector<Patient>& patients);

} // namespace pantomo::training
