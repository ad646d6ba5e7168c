#include "core/features/study/study.h"

#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"

#include <algorithm>
#include <cmath>

namespace pantomo {
namespace {

constexpr std::int64_t secondsPerDay = 86400;

bool isIncomplete(const Completion& completion, double minimum) {
    constexpr double tolerance = 1e-9;
    return static_cast<double>(completion.answeredCount) + tolerance <
           minimum * static_cast<double>(completion.assignedCount);
}

/// An imported response has the time of its import, so its reader's washout is not measured.
void summarizeReading(StudyConduct& conduct, const Study& study, const Protocol& protocol) {
    const StudyStore& store = study.store();
    const std::vector<StudyReader> people = study.people();
    for (const StudyReader& reader : people) {
        const bool isImported = store.hasImportedResponses(reader.id);
        conduct.importedReaderCount += isImported ? 1 : 0;
        std::vector<std::pair<std::int64_t, std::int64_t>> periods;
        for (const Arm& arm : protocol.arms)
            if (const auto period = store.getResponsePeriod(reader.id, arm.name))
                periods.push_back(*period);
        conduct.unverifiedWashoutCount += isImported && periods.size() > 1 ? 1 : 0;
        std::ranges::sort(periods);
        for (std::size_t index = 1; !isImported && index < periods.size(); ++index) {
            const std::int64_t seconds = std::max<std::int64_t>(0, periods[index].first - periods[index - 1].second);
            const auto days = static_cast<int>(seconds / secondsPerDay);
            conduct.shortestWashoutDays = std::min(conduct.shortestWashoutDays.value_or(days), days);
        }
    }
    conduct.isFullyImported =
        conduct.importedReaderCount > 0 &&
        std::ranges::none_of(people, [&](const StudyReader& reader) { return store.hasDirectResponses(reader.id); });
}

void countAdjudications(StudyConduct& conduct, const Study& study, const std::vector<LogEntry>& log) {
    std::map<std::pair<std::string, std::string>, const LogEvent*> newest;
    for (const LogEntry& entry : log)
        if (isAdjudication(entry.event))
            newest[{entry.event.getArgumentText(1), entry.event.getArgumentText(2)}] = &entry.event;
    const LogEvent withdrawn = makeTerm(storedText("undecided"));
    std::set<std::string> adjudicators;
    for (const auto& [key, event] : newest) {
        if (std::ranges::contains(event->arguments, withdrawn))
            continue;
        ++(event->id == "adjudicated" ? conduct.blindAdjudicationCount : conduct.unblindedAdjudicationCount);
        adjudicators.insert(caseFolded(event->getArgumentText(0)));
    }
    if (!adjudicators.empty())
        for (const StudyReader& reader : study.people())
            adjudicators.erase(caseFolded(reader.name));
    conduct.outsideAdjudicatorCount = static_cast<int>(adjudicators.size());
}

} // namespace

bool isAdjudication(const LogEvent& event) {
    return event.id == "adjudicated" || event.id == "adjudicated_unblinded";
}

std::vector<LogEvent> Study::findIncompleteReaders() const {
    const double minimum = protocol().minimumCompletion;
    std::vector<LogEvent> events;
    for (const StudyReader& reader : minimum > 0 ? people() : std::vector<StudyReader>())
        if (const Completion completion = store_.getCompletion(reader.id);
            !reader.exclusionReason && isIncomplete(completion, minimum))
            events.push_back(makeEvent("reader_incomplete", reader.name, completion.answeredCount,
                                       completion.assignedCount, 100 * minimum));
    return events;
}

std::vector<Exclusion> Study::getExclusions() const {
    std::vector<Exclusion> exclusions;
    for (const StudyReader& reader : people())
        if (reader.exclusionReason)
            exclusions.push_back({reader.name, *reader.exclusionReason, false});
    if (isClosed())
        for (const LogEvent& event : findIncompleteReaders())
            exclusions.push_back(
                {event.getArgumentText(0),
                 message("answered %1 of %2 cases", event.getArgumentText(1), event.getArgumentText(2)), true});
    return exclusions;
}

void Study::setExcluded(Id id, bool excluded, std::string_view reason) {
    if (reason.find_first_not_of(" \t") == std::string_view::npos)
        throw Error("excluding or including a reader needs a reason");
    Transaction transaction(project_.database());
    const StudyReader person = reader(id);
    if (!isPerson(person.group))
        throw Error("a reader is an expert or a student");
    if (person.exclusionReason.has_value() == excluded)
        throw excluded ? Error("'%1' is already excluded", person.name)
                       : Error("'%1' has not been excluded by the coordinator", person.name);
    store_.setExclusionReason(id, excluded ? std::optional(std::string(reason)) : std::nullopt);
    logChange(makeEvent(excluded ? "reader_excluded" : "reader_included", person.name, reason));
    transaction.commit();
}

StudyHistory Study::history() const {
    const StudyRecord record = store_.record();
    const Protocol fixed = parseProtocol(record.protocol, record.name).protocol;
    StudyHistory history{record.frozen, record.closed, store_.history(), {}};
    std::set<std::string> patients;
    std::set<Id> radiographs;
    for (const StudyCase& item : store_.cases()) {
        if (!item.practice && !item.patient.empty())
            patients.insert(item.patient);
        if (!item.practice && item.radiograph)
            radiographs.insert(*item.radiograph);
    }
    StudyConduct& conduct = history.record;
    // The patients of ready-made crops are unknown, although each crop is resampled as one.
    conduct.patientCount = fixed.sampling.method == SamplingMethod::CropFolder ? 0 : static_cast<int>(patients.size());
    conduct.radiographCount = static_cast<int>(radiographs.size());
    conduct.anonymousRadiographCount = static_cast<int>(
        project_.database()
            .integer("SELECT count(DISTINCT r.id) FROM study_cases c JOIN radiographs r ON r.id = c.radiograph "
                     "WHERE c.study = ? AND NOT c.practice AND coalesce(r.patient, '') = ''",
                     id_)
            .value_or(0));
    conduct.trainingRadiographCount = fixed.trainingRadiographCount;
    countAdjudications(conduct, *this, history.log);
    summarizeReading(conduct, *this, fixed);
    conduct.exclusions = getExclusions();
    return history;
}

} // namespace pantomo
