#pragma once

#include "core/project/storage/case_store.h"

#include <map>
#include <set>

namespace pantomo {

/// The newest labels of one source for one radiograph.
struct SourceLabels {
    std::vector<ToothLabel> present;
    /// The conditions for which `present` lists every affected tooth, so that they are absent from all other teeth.
    std::set<std::string> complete;

    /// nullopt means unknown.
    std::optional<bool> getAnswer(int tooth, const std::string& condition) const;
};

/// Both members are empty if the source has no labels for the radiograph. Training, studies and exports use
/// LabelResolver instead, which also checks the tooth numbering.
SourceLabels loadSourceLabels(Project& project, Id radiograph, LabelSource source);

/// Whether a person outlined, corrected or signed the radiograph's teeth, or they came with a data set whose numbering
/// is not in doubt. Other teeth are pseudo-labels.
bool hasTrustedTeeth(Project& project, Id radiograph);

/// The sources that a LabelResolver uses.
struct LabelLayers {
    bool reviewed = true; ///< reviewers' verdicts, and the consensus that studies have published
    bool imported = true;
    bool report = true;
};

/// The labels of one radiograph's teeth.
class ResolvedLabels {
public:
    /// Presence by condition id. A condition that is not listed is unknown.
    using ToothLabels = std::map<std::string, bool>;

    /// nullopt means unknown.
    std::optional<bool> get(int tooth, const std::string& condition) const;
    ToothLabels getTooth(int tooth) const;
    void set(int tooth, const std::string& condition, std::optional<bool> isPresent);
    bool isEmpty() const { return teeth_.empty(); }

private:
    std::map<int, ToothLabels> teeth_;
};

/// Decides whether a condition is present, absent or unknown for a tooth. Use it on the project's thread.
///
/// A reviewer's verdict overrides a study's consensus, which overrides imported labels, which override reports. Absent
/// needs a source that covered the condition, was read completely, and lists the condition for at least one tooth of
/// the project. Every label is unknown while a radiograph's imported numbering is unconfirmed.
class LabelResolver {
public:
    explicit LabelResolver(Project& project, LabelLayers layers = {});

    /// `analysis` holds the radiograph's current teeth.
    ResolvedLabels resolve(const RadiographRecord& record, const Analysis& analysis) const;

private:
    void applySource(LabelSource source, Id radiograph, const Analysis& analysis, ResolvedLabels& labels) const;
    void applyConsensus(Id radiograph, const Analysis& analysis, ResolvedLabels& labels) const;
    void applyVerdicts(const RadiographRecord& record, const Analysis& analysis, ResolvedLabels& labels) const;

    Project& project_;
    LabelLayers layers_;
    /// The conditions that each source lists anywhere in the project.
    std::map<LabelSource, std::set<std::string>> listedConditions_;
};

} // namespace pantomo
