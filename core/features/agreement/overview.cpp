#include "core/features/agreement/overview.h"

#include "core/base/ids.h"
#include "core/features/agreement/methods.h"
#include "core/features/study/lock.h"
#include "core/features/study/reading.h"
#include "core/features/study/session.h"
#include "core/features/study/study_events.h"
#include "core/formats/documents/table.h"

namespace pantomo {
namespace {

std::string describeStudyState(const Study& study) {
    const StudyRecord record = study.store().record();
    std::string text = message("Open. The protocol freezes at the first answer.");
    if (!record.closed.empty())
        text = message("Closed on %1.", record.closed.substr(0, 10));
    else if (!record.frozen.empty())
        text = message("Open. The protocol has been frozen since %1.", record.frozen.substr(0, 10));
    if (study.store().hasCrops())
        text += ' ' + (isLocked(study) ? message("Leaving the reading mode needs the passphrase.")
                                       : message("The reading mode is not locked."));
    return text;
}

std::string describeCrossover(const Protocol& protocol) {
    std::vector<std::string> arms;
    arms.reserve(protocol.arms.size());
    for (const Arm& arm : protocol.arms)
        arms.push_back(arm.aidModel.empty() ? arm.name : message("%1 (shows %2)", arm.name, arm.aidModel));
    return message("Arms: %1. Washout: %2 days.", joined(arms), protocol.washoutDays);
}

std::string describeReaderState(const Study& study, const StudyReader& reader, const std::vector<Exclusion>& exclusions,
                                bool readsArms, bool isFinished) {
    if (const auto found = std::ranges::find(exclusions, reader.name, &Exclusion::reader); found != exclusions.end())
        return message("Excluded: %1", found->reason);
    if (isFinished)
        return message("Finished");
    if (!readsArms)
        return {};
    const Session session = getCurrentSession(study, reader.id);
    return session.isOpen() ? message("Session %1 of %2: %3", session.index + 1, session.count, session.arm)
                            : message("Washout until %1", formatUtcTime(session.opensAt));
}

ReadingProgress measureReaderProgress(const Study& study, Id reader) {
    std::map<std::tuple<std::string, Id, bool>, ReadingTask> tasksByKey;
    for (Response& response : study.store().responses(reader))
        tasksByKey[{response.arm, response.studyCase, response.repeat}] = {false, 0, std::move(response.answers),
                                                                           response.milliseconds};
    std::vector<ReadingTask> tasks;
    tasks.reserve(tasksByKey.size());
    for (auto& [key, task] : tasksByKey)
        tasks.push_back(std::move(task));
    tasks.resize(std::max(study.store().tasks(reader).size(), tasks.size()));
    return progressOf(tasks);
}

} // namespace

std::vector<std::string> describeMissingModels(const Study& study) {
    std::vector<std::string> warnings;
    const std::optional<PrimaryComparison> primary = study.protocol().plan.primary;
    if (!primary)
        return warnings;
    const std::vector<StudyReader> readers = study.store().readers();
    for (const auto& [group, name] :
         {std::pair(primary->first, primary->firstName), {primary->second, primary->secondName}})
        if (group == Group::Model && !name.empty() && !std::ranges::contains(readers, name, &StudyReader::name))
            warnings.push_back(
                message("The primary comparison names the model '%1', which the study does not have yet.", name));
    return warnings;
}

std::string describeStudy(const Study& study) {
    const Protocol protocol = study.protocol();
    std::vector<std::string> lines = {describeStudyState(study)};
    lines.push_back(message("Cases: %1. Conditions: %2. Practice cases: %3. Hidden repeats: %4.",
                            std::ranges::count(study.store().cases(), false, &StudyCase::practice),
                            protocol.conditions.size(), protocol.practice, protocol.repeats));
    if (protocol.caseUnit == CaseUnit::Radiograph)
        lines.back() += ' ' + message("Readers mark whole radiographs, and each tooth is a case.");
    lines.push_back(describeSampling(protocol));
    if (!protocol.notes.empty())
        lines.back() += ' ' + describeStudyEvents(protocol.notes);
    if (!protocol.shortfalls.empty())
        lines.push_back(message("Shortfalls: %1", describeStudyEvents(protocol.shortfalls)));
    if (!protocol.models.empty())
        lines.push_back(message("Models: %1.", joined(protocol.models, "; ")));
    if (!protocol.arms.empty())
        lines.push_back(describeCrossover(protocol));
    lines.push_back(protocol.plan.quorum == 1 ? message("One expert's answer is enough for the reference. Ties are %1.",
                                                        describe(protocol.plan.ties))
                                              : message("A majority needs %1 experts' answers. Ties are %2.",
                                                        protocol.plan.quorum, describe(protocol.plan.ties)));
    if (protocol.minimumCompletion > 0)
        lines.back() += ' ' + message("Minimum completion: %1%.", 100 * protocol.minimumCompletion);
    if (const auto& primary = protocol.plan.primary) {
        const auto getTitle = [](Group group, const std::string& name) {
            return name.empty() ? groupTitle(group) : groupTitle(group) + " (" + name + ')';
        };
        lines.push_back(message("Primary comparison: %1 − %2 in %3 against %4, with a margin of %5.",
                                getTitle(primary->first, primary->firstName),
                                getTitle(primary->second, primary->secondName), describe(primary->metric),
                                describe(primary->standard), primary->margin));
    }
    lines.append_range(describeMissingModels(study));
    return joined(lines, "\n");
}

ResultTable progressTable(const Study& study) {
    ResultTable table(message("Readers"), {message("Reader"), message("Group"), message("Answered"),
                                           message("Time a case"), message("Time left"), message("Status")});
    const Protocol protocol = study.protocol();
    const std::vector<Exclusion> exclusions = study.getExclusions();
    for (const StudyReader& reader : study.people()) {
        const ReadingProgress progress = measureReaderProgress(study, reader.id);
        const std::string group = reader.group == Group::Expert ? message("Expert") : message("Student");
        table.addRow(reader.name)
            .text(reader.simulated ? message("%1, simulated", group) : group)
            .text(message("%1 of %2", progress.answered, progress.total))
            .text(progress.medianMilliseconds ? message("%1 s", figureText(*progress.medianMilliseconds / 1000.0, 1))
                                              : "")
            .text(progress.minutesLeft() > 0 ? message("%1 min", *progress.minutesLeft()) : "")
            .text(describeReaderState(study, reader, exclusions, protocol.readsArms(reader.group),
                                      progress.total > 0 && progress.answered == progress.total));
    }
    return table;
}

} // namespace pantomo
