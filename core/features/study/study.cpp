#include "core/features/study/study.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/study/plan_changes.h"
#include "core/features/study/reading_order.h"
#include "core/project/storage/deidentification.h"

#include <functional>

namespace pantomo {
namespace {

void refuseToAbandon(const std::vector<std::string>& readers, Study::Packages packages) {
    if (!readers.empty() && packages == Study::Packages::Keep)
        throw Error("a package is out with %1, and its answers could never be merged. Merge it first, or abandon it "
                    "with --abandon-packages",
                    joined(readers));
}

template <class Item, class Name>
const Item& findNamed(const std::vector<Item>& items, std::string_view name, Name nameOf, const std::string& kind) {
    const auto found = std::ranges::find(items, name, nameOf);
    if (found != items.end())
        return *found;
    constexpr std::size_t mostListed = 20;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < std::min(items.size(), mostListed); ++index)
        names.push_back(std::invoke(nameOf, items[index]));
    throw Error("there is no %1 '%2'; there are: %3", kind, name, names.empty() ? message("none") : joined(names));
}

} // namespace

Study Study::named(Project& project, std::string_view name) {
    const std::vector<StudyRecord> records = StudyStore::all(project);
    if (name.empty() && records.size() == 1)
        return {project, records.front().id};
    return {project, findNamed(records, name, &StudyRecord::name, message("study")).id};
}

Protocol Study::protocol() const {
    const StudyRecord record = store_.record();
    return parseProtocol(record.protocol, record.name).protocol;
}

void Study::requireOpen() const {
    if (isClosed())
        throw Error("the study '%1' is closed", store_.record().name);
}

void Study::requireReleasedImages() const {
    std::set<Id> checked;
    for (const StudyCase& item : store_.cases())
        if (item.radiograph && checked.insert(*item.radiograph).second &&
            CaseStore(project_).radiograph(*item.radiograph).isWithheld())
            throw Error("case %1: %2", item.code, getWithheldReason());
}

void Study::logChange(const LogEvent& event) {
    store_.log(store_.record().frozen.empty() ? LogKind::Note : LogKind::Amendment, event);
}

Id Study::addReader(const Rater& person) {
    if (!isPerson(person.group))
        throw Error("a reader is an expert or a student");
    if (person.name.empty() || person.name.front() == ' ' || person.name.back() == ' ')
        throw Error("a reader needs a name, with no space before or after it");
    Transaction transaction(project_.database());
    requireOpen();
    const std::vector<StudyReader> others = store_.readers();
    const Protocol fixed = protocol();
    const auto countRaters = [&](Group group) { return fixed.readsArms(group) ? fixed.arms.size() : 1; };
    std::size_t raterCount = countRaters(person.group);
    for (const StudyReader& other : others) {
        if (caseFolded(other.name) == caseFolded(person.name))
            throw Error("the study already has a reader '%1'", other.name);
        raterCount += countRaters(other.group);
    }
    if (raterCount >= Ratings::raterLimit) // one rater is reserved for the adjudications
        throw Error("a study can have at most %1 readers, where each arm of a reader counts as one",
                    Ratings::raterLimit - 1);
    const Id reader = store_.addReader(person, drawReadingOrder(store_, fixed, person));
    logChange(makeEvent("reader_added", person.name, makeTerm(groupWord(person.group))));
    updateAutomaticQuorum();
    transaction.commit();
    return reader;
}

void Study::updateAutomaticQuorum() {
    Protocol updated = protocol();
    if (!updated.hasAutomaticQuorum)
        return;
    const AnalysisPlan before = updated.plan;
    const std::vector<StudyReader> readers = store_.readers();
    updated.plan = getExpectedPlan(updated, {readers.begin(), readers.end()});
    if (updated.plan == before)
        return;
    store_.setProtocol(protocolJson(updated));
    if (!store_.record().frozen.empty())
        logChange(makeSequence(changesBetween(before, updated.plan)));
}

void Study::notePackage(Id id) {
    store_.log(LogKind::Note, makeEvent("package_made", reader(id).name));
}

std::vector<std::string> Study::packagesOut(std::optional<Id> only) const {
    std::set<std::string> recipients;
    for (const LogEntry& entry : store_.history()) {
        if (entry.event.id == "package_made")
            recipients.insert(entry.event.getArgumentText(0));
        else if (entry.event.id == "reader_removed")
            recipients.erase(entry.event.getArgumentText(0));
    }
    std::vector<std::string> names;
    for (const StudyReader& person : people())
        if (only.value_or(person.id) == person.id && recipients.contains(person.name))
            names.push_back(person.name);
    return names;
}

void Study::removeReader(Id id, Packages packages) {
    Transaction transaction(project_.database());
    const std::string name = reader(id).name;
    if (!store_.responses(id).empty())
        throw Error("'%1' has given answers, which are part of the study's record; exclude the reader instead", name);
    refuseToAbandon(packagesOut(id), packages);
    store_.removeReader(id);
    logChange(makeEvent("reader_removed", name));
    updateAutomaticQuorum();
    transaction.commit();
}

std::vector<StudyReader> Study::people() const {
    std::vector<StudyReader> readers = store_.readers();
    std::erase_if(readers, [](const StudyReader& one) { return !isPerson(one.group); });
    return readers;
}

StudyReader Study::reader(Id id) const {
    for (const StudyReader& one : store_.readers())
        if (one.id == id)
            return one;
    throw Error("this reader has been removed from the study");
}

StudyReader Study::readerNamed(std::string_view name) const {
    return findNamed(people(), name, &StudyReader::name, message("reader"));
}

StudyCase Study::findCase(std::string_view code) const {
    return findNamed(store_.cases(), code, &StudyCase::code, message("case"));
}

void Study::record(const std::vector<Response>& responses) {
    if (responses.empty())
        return;
    Transaction transaction(project_.database());
    requireOpen();
    if (store_.record().frozen.empty()) {
        store_.markFrozen();
        store_.log(LogKind::Note, makeEvent("study_frozen"));
    }
    for (const Response& response : responses)
        store_.addResponse(response);
    transaction.commit();
}

void Study::amend(const AnalysisPlan& plan, std::string_view reason, std::optional<double> minimumCompletion) {
    Transaction transaction(project_.database());
    Protocol amended = protocol();
    if (plan.seed != amended.plan.seed)
        throw Error("the seed determined the sample of cases, so it cannot be changed");
    std::vector<LogEvent> changes = changesBetween(amended.plan, plan);
    if (minimumCompletion && *minimumCompletion != amended.minimumCompletion) {
        changes.push_back(makeEvent("setting_changed", makeTerm(storedText("The minimum completion (%)")),
                                    100 * amended.minimumCompletion, 100 * *minimumCompletion));
        amended.minimumCompletion = *minimumCompletion;
    }
    amended.hasAutomaticQuorum = amended.hasAutomaticQuorum && plan.quorum == amended.plan.quorum;
    amended.plan = plan;
    validate(amended);
    if (changes.empty())
        return;
    if (!reason.empty())
        changes.push_back(makeEvent("reason", reason));
    else if (!store_.record().frozen.empty())
        throw Error("the protocol froze at the first answer, so an amendment needs a reason");
    store_.setProtocol(protocolJson(amended));
    logChange(makeSequence(std::move(changes)));
    transaction.commit();
}

void Study::setClosed(bool closed) {
    Transaction transaction(project_.database());
    if (closed == isClosed())
        return;
    store_.setClosed(closed);
    if (closed) {
        store_.log(LogKind::Note, makeEvent("study_closed"));
        for (const LogEvent& event : findIncompleteReaders())
            store_.log(LogKind::Note, event);
    } else {
        logChange(makeEvent("study_reopened"));
    }
    transaction.commit();
}

bool Study::logResultsAccess(ResultsAccess access) {
    if (const StudyRecord record = store_.record(); record.frozen.empty() || !record.closed.empty())
        return false;
    const std::vector terms = {storedText("an export"), storedText("the Agreement page"),
                               storedText("the figures on the command line"),
                               storedText("a list of cases on the command line")};
    store_.log(LogKind::Look, makeEvent("results_seen", makeTerm(idOf(access, terms))));
    return true;
}

void Study::remove(Packages packages) {
    Transaction transaction(project_.database());
    if (!store_.record().frozen.empty() && store_.hasCrops())
        throw Error("'%1' has answers, so it cannot be deleted; close it instead", store_.record().name);
    refuseToAbandon(packagesOut(), packages);
    store_.remove();
    transaction.commit();
}

std::map<std::pair<Id, bool>, Response> newestResponses(const std::vector<Response>& oldestFirst,
                                                        std::string_view arm) {
    std::map<std::pair<Id, bool>, Response> newest;
    for (const Response& response : oldestFirst)
        if (response.arm == arm)
            newest[{response.studyCase, response.repeat}] = response;
    return newest;
}

} // namespace pantomo
