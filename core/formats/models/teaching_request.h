#pragma once

#include "core/base/files.h"
#include "core/domain/analysis.h"

namespace pantomo::engine {

struct TeachingCase {
    Path image;
    int patient = 0; ///< counted from 0 within the request
    /// All of its teeth. A labelled tooth has one prediction, whose probability is 1 for present or 0 for absent.
    Analysis teeth;
};

/// The input of `pantomo-engine teach`, which writes a classifier for one condition on top of `baseModel`'s features.
struct TeachingRequest {
    static constexpr int minPatientCount = 5; ///< with the condition, and as many without it

    std::string condition;
    Path baseModel;
    Path output;
    std::vector<TeachingCase> cases;
    std::vector<std::string> digests; ///< for the manifest's "training_digests"
};

std::string encodeTeachingRequest(const TeachingRequest& request);
TeachingRequest decodeTeachingRequest(std::string_view text);

} // namespace pantomo::engine
