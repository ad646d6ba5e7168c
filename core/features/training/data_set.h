#pragma once

#include "core/base/progress.h"
#include "core/domain/analysis.h"
#include "core/project/labels/label_resolver.h"

namespace pantomo::training {

/// A model's tooth with a lower score is no pseudo-label.
inline constexpr double leastToothScore = 0.5;

/// `trusted` is hasTrustedTeeth() of its radiograph.
inline bool isFitToLearnFrom(const Tooth& tooth, bool trusted) {
    return !tooth.mask.empty() && (trusted || tooth.score >= leastToothScore);
}

struct DataSetOptions {
    int side = 224;
    LabelLayers layers;
    /// For the patients that have no split yet. By default it is the project's stored one, at first 1.
    std::optional<std::uint64_t> seed;
};

/// Has the project's active segmenter outline the radiographs that have no teeth, splits the patients, stores the
/// splits in the project, and writes both crops of every tooth. Returns a summary for the user.
std::string writeDataSet(Project& project, const Path& folder, const DataSetOptions& options, const Progress& progress,
                         const Failed& failed);

} // namespace pantomo::training
