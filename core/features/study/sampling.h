#pragma once

#include "core/features/study/candidates.h"
#include "core/features/study/model_table.h"

namespace pantomo {

struct ToothPick {
    Id radiograph = 0;
    int tooth = 0;
};

/// What a coordinator decides. Only the protocol is kept as it is, and exported.
struct StudyDesign {
    Protocol protocol;
    std::vector<ToothPick> picks; ///< for SamplingMethod::HandPicked
    Path cropFolder;              ///< for SamplingMethod::CropFolder
    std::string passphrase;       ///< needed to leave the reading mode; empty for no lock
    /// Models from outside the project. One that protocol.models does not name is appended to it.
    std::vector<ModelTable> modelTables;
};

struct Selection {
    std::vector<Candidate> cases; ///< shuffled, so that a case's number says nothing of its stratum
    std::vector<Candidate> practice;
    std::vector<LogEvent> shortfalls;
    std::vector<LogEvent> notes;
    std::vector<std::string> models; ///< the names that Candidate::outputs follow
};

/// The names of the design's models, the one that selects the cases first: protocol.models followed by the other model
/// tables, or if that list is empty, the model tables followed by the project's models. Throws Error for an unknown
/// one.
std::vector<std::string> resolveModels(Project& project, const StudyDesign& design);

/// The default of Sampling::randomCases for CaseUnit::Radiograph.
inline constexpr int defaultRadiographCount = 20;

/// SamplingMethod::ModelErrors for crops of a project that has labels and a model, and otherwise Random.
SamplingMethod getDefaultMethod(Project& project, const StudyDesign& design);

/// "test" if the project has a test split, and otherwise the empty string, which selects all radiographs.
std::string getDefaultSplit(Project& project);

/// Whether `candidate` is in the protocol's split and not left out as a training radiograph.
bool isEligible(const Candidate& candidate, const Sampling& sampling);
/// The candidates that meet the criterion of the stratum `stratumId`, as stored in StudyCase::stratum.
std::vector<Candidate> filterByStratum(std::vector<Candidate> candidates, std::string_view stratumId,
                                       const Protocol& protocol);
/// All teeth in `all` of the radiographs in `drawn`, grouped by radiograph: the upper jaw, then the lower, from the
/// viewer's left.
std::vector<Candidate> expandToRadiographs(const std::vector<Candidate>& drawn, const std::vector<Candidate>& all);
/// Whether the crop of one shows the other.
bool areNeighbours(int tooth, int other);

/// The same candidates and protocol give the same selection, in which no tooth occurs twice.
Selection selectCases(std::vector<Candidate> candidates, const StudyDesign& design);

/// Finds the candidates too. Throws Error if that leaves no case.
Selection drawCases(Project& project, const StudyDesign& design, const Progress& progress = noProgress);

} // namespace pantomo
