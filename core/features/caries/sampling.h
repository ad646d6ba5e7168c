#pragma once

#include "core/ml/classical/request.h"

namespace pantomo {
class Project;
}

namespace pantomo::caries {

/// Every image in the two folders and below. Its patient is the first group of `patientPattern`, a regular expression,
/// in its path within the folder; with no pattern, the subfolder that it lies in.
Sample folderSample(const Path& carious, const Path& sound, const std::string& patientPattern = {});

enum class Part {
    Training, ///< all but the patients who have a validation or test radiograph
    HeldOut,  ///< validation and test radiographs
    All,
};

/// The teeth with a caries label: a reviewer's verdict, else an imported label, else a report's.
/// Throws Error if there are none.
Sample labelledTeeth(Project& project, Part part, const Progress& progress = noProgress);

/// A random `carious` of the carious teeth, and `sound` sound ones with the same mix of tooth types. 0 stands for all
/// carious teeth, and for the paper's 304 sound ones to 229.
Sample matchedSample(const Sample& all, int carious, int sound, std::uint64_t seed);

} // namespace pantomo::caries
