#pragma once

#include "core/domain/review.h"
#include "core/formats/annotations/class_names.h"
#include "core/project/storage/stated_numbers.h"

#include <set>

namespace pantomo {

struct LinkedFinding {
    double score = 0; ///< the highest of its shapes
    Mask outline;     ///< of a detection with that score; empty for labels
};

/// One image's shapes, sorted into teeth and findings on teeth.
struct LinkedShapes {
    std::vector<Tooth> teeth; ///< each id once; empty if the shapes hold none
    std::map<Finding, LinkedFinding> findings;
    std::set<Finding> denied;
    std::vector<Tooth> owners; ///< the teeth that the findings were linked to
    StatedNumbers statedNumbers;
    /// The conditions with a shape that reached no tooth. No tooth of the image is known to be free of them.
    std::set<std::string> unresolvedConditions;
    ImportSummary summary; ///< counts every shape
};

struct LinkingRules {
    const ClassInterpreter& classes;
    /// Set for a model's detections: teeth that score less are dropped, and of those that repeat a number or an outline
    /// the best is kept. Otherwise shapes with one number are the parts of one tooth.
    std::optional<double> minScore;
    cv::Size imageSize;
    std::string imageName; ///< for the summary
};

/// A finding without a tooth number goes to a tooth of the shapes, or, if they have none, to one of `getOtherTeeth()`.
LinkedShapes linkShapes(std::vector<LabelledShape> shapes, const LinkingRules& rules,
                        const std::function<std::vector<Tooth>()>& getOtherTeeth);

} // namespace pantomo
