#pragma once

#include "core/features/training/data_set.h"

/// The human-in-the-loop cycle: people correct the least certain pseudo-labels, and the segmenter learns from both.
namespace pantomo::training {

struct UncertainCase {
    RadiographRecord record;
    double doubt = 0; ///< the sum of (1 - score)², so that a few weak teeth outweigh many sure ones
    Caution caution = Caution::None;
};

/// The analysed radiographs whose teeth nobody has corrected or signed, the least certain first and mixed dentitions
/// last.
std::vector<UncertainCase> leastCertain(Project& project, const Progress& progress);

/// The trainer keeps its images in memory, so it gets only so many pseudo-labelled ones: the most certain.
inline constexpr std::size_t mostPseudoLabelled = 1000;

/// Writes labelled.json and predicted.json for `train segmenter`. They refer to the project's own images, and leave out
/// the patients of the validation and test splits. Returns a summary for the user.
std::string writeTeethSets(Project& project, const Path& folder, const Progress& progress, const Failed& failed);

} // namespace pantomo::training
