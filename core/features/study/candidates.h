#pragma once

#include "core/base/progress.h"
#include "core/features/study/protocol.h"
#include "core/project/storage/project.h"
#include "core/project/storage/study_records.h"

#include <set>

namespace pantomo {

/// One model's view of one tooth. The lists follow the protocol's conditions.
struct ModelOutput {
    explicit ModelOutput(std::size_t conditionCount = 0)
        : answers(conditionCount), probabilities(conditionCount, -1), thresholds(conditionCount, -1) {}

    Answers answers;                   ///< None where the model does not assess the condition
    std::vector<double> probabilities; ///< these two are negative where there is none
    std::vector<double> thresholds;
    std::vector<std::string> experimental; ///< condition ids
};

/// A tooth, or a ready-made crop, that could become a case. The lists follow the protocol's conditions.
struct Candidate {
    std::optional<Id> radiograph;
    int tooth = 0;
    Box box;
    Path cropFile;
    std::string patient; ///< the same for teeth that are resampled together; it may identify the patient
    std::string split;
    Answers predicted; ///< by the first model; None where it does not assess the condition
    Answers labelled;  ///< None where the truth is unknown
    std::string stratum;
    std::vector<ModelOutput> outputs; ///< one for each of Protocol::models
    bool isTraining = false;          ///< one of those models may have been trained on the patient
};

/// Every tooth of the project, as people have corrected it, with the output of each of protocol.models and the labels
/// of LabelResolver. Radiographs with burned-in text or unconfirmed numbering are left out and counted in `notes`.
std::vector<Candidate> projectTeeth(Project& project, const Protocol& protocol, const Progress& progress = noProgress,
                                    std::vector<LogEvent>* notes = nullptr);

/// The radiographs of every patient on whom one of `models` may have been trained.
std::set<Id> findTrainingRadiographs(Project& project, const std::vector<std::string>& models);

/// The images in a folder and below it, each as its own patient.
std::vector<Candidate> folderCrops(const Path& folder, const Protocol& protocol);

} // namespace pantomo
