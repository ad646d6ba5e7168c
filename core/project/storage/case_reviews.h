#pragma once

#include "core/domain/review.h"
#include "core/project/storage/case_store.h"

#include <limits>

namespace pantomo {

/// One saved step of a person's work. Undoing a step is a further step, so the history is never rewritten.
struct Revision {
    Id id = 0;
    std::string person;
    std::string action;  ///< an encoded LogEvent
    std::string created; ///< in UTC, as ISO 8601
    bool signs = false;
};

/// The id of the event that records a flip or rotation in a history.
inline constexpr const char* reorientEventId = "reorient";

/// Each person's layer on a radiograph, with its whole history.
class ReviewStore {
public:
    static constexpr Id newest = std::numeric_limits<Id>::max();

    explicit ReviewStore(Project& project) : project_(project) {}

    /// As it stood after the revision `upTo`. Empty if the person has done nothing.
    Review load(Id radiograph, std::string_view person, Id upTo = newest) const;
    /// On disk when it returns.
    void append(Id radiograph, std::string_view person, std::string_view action, const ReviewPatch& patch);
    /// Gives a person's layers another name, except those that are signed and those where that name has its own.
    void rename(std::string_view person, std::string_view newName);
    /// Everybody's, oldest first.
    std::vector<Revision> history(Id radiograph) const;

    /// Whose review speaks for the radiograph: the last person to sign it, else the last to submit a draft for
    /// countersignature, else the last to work on it. A draft that has been undone completely does not count.
    std::optional<std::string> leadReviewer(Id radiograph) const;
    /// Whose outlines are the current ones, if anybody has their own.
    std::optional<std::string> lastToOutline(Id radiograph) const;

private:
    Project& project_;
};

/// Stores `patch` as the content of `revision`, for an image of the given size.
void insertRevisionRows(Database& database, Id revision, const ReviewPatch& patch, int width, int height);

/// The teeth of a review that has its own, with the predictions of `modelLayers` (see CaseStore) for their outlines.
Analysis reviewedTeeth(const RadiographRecord& record, const Review& review, const std::vector<Analysis>& modelLayers);

} // namespace pantomo
