#pragma once

#include "core/domain/analysis.h"

#include <map>
#include <optional>

namespace pantomo {

/// What a person says of a finding. A finding without a verdict is not reviewed, which never means absent.
enum class Verdict { Present, Absent, Unsure };

/// The name in files and in the database, such as "present".
std::string_view verdictId(Verdict verdict);
Verdict verdictFromId(std::string_view id);

/// One condition on one tooth id.
struct Finding {
    int tooth = 0;
    std::string condition;

    auto operator<=>(const Finding&) const = default;
};

/// Stands in a Finding for a site that has no tooth. No project's condition can have this id.
inline constexpr const char* missingTooth = "(missing)";

/// The keys of Review::fields.
namespace field {
inline constexpr const char* ownTeeth = "own_teeth";  ///< set once Review::teeth replaces those of other layers
inline constexpr const char* notes = "notes";         ///< findings that belong to no tooth, one to a line
inline constexpr const char* quality = "quality";     ///< "excellent", "acceptable" or "unacceptable"
inline constexpr const char* committed = "committed"; ///< set when the person has finished reading unaided
inline constexpr const char* signedOff = "signed";
inline constexpr const char* signedFor = "signed_for"; ///< the patient's details at the signature
} // namespace field

/// One person's work on one radiograph.
struct Review {
    std::map<int, Mask> teeth; ///< by tooth id
    std::map<Finding, Verdict> verdicts;
    std::map<std::string, std::string> fields;

    std::optional<Verdict> verdict(const Finding& finding) const;
    /// Empty if it is not set.
    std::string field(const std::string& key) const;
    bool operator==(const Review&) const = default;
};

/// The difference between two reviews. An empty value removes the entry.
struct ReviewPatch {
    std::map<int, std::optional<Mask>> teeth;
    std::map<Finding, std::optional<Verdict>> verdicts;
    std::map<std::string, std::optional<std::string>> fields;

    bool empty() const { return teeth.empty() && verdicts.empty() && fields.empty(); }
};

ReviewPatch difference(const Review& from, const Review& to);
void applyPatch(Review& review, const ReviewPatch& patch);

/// The permanent sites with no tooth, implant or deciduous tooth. There are none if the analysis is in doubt.
std::vector<int> emptySites(const Analysis& analysis);

/// What is put to the reviewer: the positive predictions in the order of the teeth's numbers, then the empty sites.
std::vector<Finding> proposedFindings(const Analysis& analysis);

/// About how many of the model's calls are wrong, by its own probabilities. An analysis in doubt outranks all others.
double uncertaintyOf(const Analysis& analysis);

} // namespace pantomo
