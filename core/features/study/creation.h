#pragma once

#include "core/features/study/sampling.h"
#include "core/features/study/study.h"

namespace pantomo {

/// Draws the cases, cuts their crops, copies their predictions and labels, and adds the readers: all of it or nothing.
Study createStudy(Project& project, const StudyDesign& design, const std::vector<Rater>& people = {},
                  const Progress& progress = noProgress);

/// The design's protocol with everything that the draw determines: models, thresholds, shortfalls and notes.
Protocol completeProtocol(const Project& project, const StudyDesign& design, const Selection& selection);

/// Adds the thresholds and experimental marks of one tooth's `output` to `protocol`.
void addModelSettings(Protocol& protocol, const std::string& model, const ModelOutput& output);

/// Sets Protocol::trainingRadiographCount, and the note that flags a count above 0.
void setTrainingRadiographCount(Protocol& protocol, std::size_t count);

/// If there are several `models`, names the first one wherever the primary comparison names none.
void namePrimaryModel(AnalysisPlan& plan, const std::vector<std::string>& models);

} // namespace pantomo
