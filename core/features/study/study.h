#pragma once

#include "core/features/study/protocol_json.h"
#include "core/project/storage/study_store.h"

#include <unordered_map>

namespace pantomo {

/// Where the coordinator saw results.
enum class ResultsAccess { Export, AgreementPage, CommandResults, CommandCases };

/// The state that Study::updateRatings() needs in order to read only newer responses.
struct RatingsCursor {
    std::string structureRevision;
    Id responseId = 0;
    std::map<std::pair<Id, std::string>, std::size_t> raterIndices; ///< by reader and arm
    std::unordered_map<Id, std::size_t> caseIndices;
};

/// A study of an open project, and the rules for changing it. It belongs to the project's thread, and reads the
/// database afresh each time, since other windows may write to it too. Every change is on disk when it returns.
class Study {
public:
    Study(Project& project, Id id) : project_(project), store_(project, id), id_(id) {}
    /// An empty name stands for the project's only study. Throws Error with the names that there are.
    static Study named(Project& project, std::string_view name);

    Id id() const { return id_; }
    Project& project() const { return project_; }
    const StudyStore& store() const { return store_; }
    Protocol protocol() const;
    StudyHistory history() const;
    bool isClosed() const { return !store_.record().closed.empty(); }

    /// An expert or a student, who gets their own seeded order of the cases.
    Id addReader(const Rater& person);
    /// A package can be merged only while its reader is there, so removing one needs the word that it is given up.
    enum class Packages { Keep, Abandon };
    void notePackage(Id reader);
    /// The names of the readers for whom one was made.
    std::vector<std::string> packagesOut(std::optional<Id> only = {}) const;
    /// Only one who has answered nothing.
    void removeReader(Id reader, Packages packages = Packages::Keep);
    /// The experts and students.
    std::vector<StudyReader> people() const;
    StudyReader reader(Id id) const;
    StudyReader readerNamed(std::string_view name) const;
    /// Throws Error if there is no case `code`.
    StudyCase findCase(std::string_view code) const;

    /// Logged with `reason`, which must not be blank. The reader's answers stay in the record.
    void setExcluded(Id reader, bool excluded, std::string_view reason);
    /// Those by the coordinator and, once the study is closed, those by Protocol::minimumCompletion.
    std::vector<Exclusion> getExclusions() const;
    /// A "reader_incomplete" event for each reader whom closing the study now would exclude.
    std::vector<LogEvent> findIncompleteReaders() const;

    /// Keeps any earlier response to the same task in the record. The first freezes the protocol.
    void record(const std::vector<Response>& responses);
    /// After the first answer this needs a reason, and is logged with what changed.
    void amend(const AnalysisPlan& plan, std::string_view reason, std::optional<double> minimumCompletion = {});
    /// A closed study takes no more answers, readers or adjudications. Opening it again is an amendment.
    void setClosed(bool closed);
    /// Logs that results were seen, if the study is open and has answers, and says whether it did.
    bool logResultsAccess(ResultsAccess access);
    void log(LogKind kind, const LogEvent& event) { store_.log(kind, event); }
    /// As an amendment once the protocol is frozen.
    void logChange(const LogEvent& event);
    /// Only while nobody has answered, or if all that it holds came from a table.
    void remove(Packages packages = Packages::Keep);

    /// The answers that count, without the practice cases. The conditions are in the protocol's order.
    /// A person has one rater for each arm. `cursor`, if given, is set up for updateRatings().
    Ratings ratings(RatingsCursor* cursor = nullptr) const;
    /// Applies the responses that are newer than `cursor`. Returns false if anything else has changed, in which case
    /// `ratings` must be read again.
    bool updateRatings(Ratings& ratings, RatingsCursor& cursor) const;

    /// Throws Error if a case comes from a radiograph that is withheld for burned-in text, as it may in a study of
    /// format 1. Call it before images leave the project.
    void requireReleasedImages() const;
    /// Throws Error if it is closed.
    void requireOpen() const;

private:
    void updateAutomaticQuorum();

    Project& project_;
    StudyStore store_;
    Id id_;
};

/// The newest response to each task of `arm`, by case and by whether it is the repeat.
std::map<std::pair<Id, bool>, Response> newestResponses(const std::vector<Response>& oldestFirst,
                                                        std::string_view arm = {});

/// The arguments of such an event are the adjudicator's name, the condition id, the case code and the decision.
bool isAdjudication(const LogEvent& event);

} // namespace pantomo
