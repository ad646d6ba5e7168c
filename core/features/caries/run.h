#pragma once

#include "core/features/caries/sampling.h"
#include "core/features/caries/summary.h"

#include <optional>

/// What the command line and the workspace do. The work happens in a pantomo-engine, which a Progress that throws
/// ends. These calls block, and any thread may make them.
namespace pantomo::caries {

/// Where the teeth come from: the two folders if they are given, else the project.
struct Source {
    Path project;
    Path carious;
    Path sound;
    std::string patientPattern;
    Part part = Part::Training;
    bool matched = true;
    int cariousTeeth = 0; ///< as for matchedSample()
    int soundTeeth = 0;
};

/// Evaluates or scores, as the request's task says. The source's project, if any, keeps the result as its last.
Summary measure(const Source& source, Request request, const Reporter& reporter);
/// Writes request.predictor, and returns what was chosen.
std::string fitPredictor(const Source& source, Request request, const Reporter& reporter);

std::optional<Summary> lastSummary(const Path& project, const Progress& progress = noProgress);

/// Where deep features are kept: in the project, or with none that can be written in the user's cache folder.
Path usualCache(const Path& project);

/// Checks the file and copies it into the project, whose analyses then take caries from it. An empty path goes back to
/// the project's classifier.
void usePredictor(const Path& project, const Path& predictor);
bool hasPredictor(const Path& project);

} // namespace pantomo::caries
