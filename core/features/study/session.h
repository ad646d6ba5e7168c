#pragma once

#include "core/features/study/study.h"

namespace pantomo {

/// A reader's position in the crossover. A reader without arms has one session.
struct Session {
    int index = 0;
    int count = 1;
    std::string arm;
    /// The UTC time at which the washout before this session ends, in ISO 8601. Empty once the session is open.
    std::string opensAt;
    std::vector<StudyTask> tasks;

    bool isOpen() const { return opensAt.empty(); }
    /// The previous session can be revised only during the washout, which then starts again.
    bool acceptsResponse(int session) const { return session == (isOpen() ? index : index - 1); }
};

/// The first session with an unanswered task, or else the last session.
Session getCurrentSession(const Study& study, Id reader);

/// Throws Error unless current.acceptsResponse(session).
void requireAcceptedSession(const Session& current, int session);

/// Formats Session::opensAt for people, such as "2027-02-05 12:30 UTC".
std::string formatUtcTime(const std::string& isoTime);

} // namespace pantomo
