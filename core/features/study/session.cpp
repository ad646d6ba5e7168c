#include "core/features/study/session.h"

#include <QDateTime>
#include <QTimeZone>
#include <algorithm>

namespace pantomo {

Session getCurrentSession(const Study& study, Id reader) {
    const StudyStore& store = study.store();
    const std::vector<StudyTask> tasks = store.tasks(reader);
    if (tasks.empty() || tasks.back().session == 0)
        return {0, 1, tasks.empty() ? std::string() : tasks.front().arm, {}, tasks};

    std::set<std::tuple<std::string, Id, bool>> answered;
    for (const Response& response : store.responses(reader))
        if (!std::ranges::contains(response.answers, Answer::None))
            answered.emplace(response.arm, response.studyCase, response.repeat);
    const auto unanswered = std::ranges::find_if(
        tasks, [&](const StudyTask& task) { return !answered.contains({task.arm, task.studyCase, task.repeat}); });
    const StudyTask& current = unanswered != tasks.end() ? *unanswered : tasks.back();
    Session session{current.session, tasks.back().session + 1, current.arm, {}, {}};
    std::ranges::copy_if(tasks, std::back_inserter(session.tasks),
                         [&](const StudyTask& task) { return task.session == session.index; });

    const auto previous = std::ranges::find(tasks, session.index - 1, &StudyTask::session);
    if (previous == tasks.end() || store.getResponsePeriod(reader, session.arm))
        return session;
    if (const auto period = store.getResponsePeriod(reader, previous->arm)) {
        const QDateTime opensAt =
            QDateTime::fromSecsSinceEpoch(period->second, QTimeZone::UTC).addDays(study.protocol().washoutDays);
        if (opensAt > QDateTime::currentDateTimeUtc())
            session.opensAt = opensAt.toString(Qt::ISODate).toStdString();
    }
    return session;
}

void requireAcceptedSession(const Session& current, int session) {
    if (current.acceptsResponse(session))
        return;
    if (session < current.index)
        throw Error("session %1 has ended, so its answers can no longer be changed", session + 1);
    if (session == current.index)
        throw Error("the washout before session %1 lasts until %2", session + 1, formatUtcTime(current.opensAt));
    throw Error("session %1 must be completed before session %2", current.index + 1, session + 1);
}

std::string formatUtcTime(const std::string& isoTime) {
    std::string text = isoTime.substr(0, 16);
    std::ranges::replace(text, 'T', ' ');
    return text + " UTC";
}

} // namespace pantomo
