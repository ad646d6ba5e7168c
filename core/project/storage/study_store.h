#pragma once

#include "core/project/storage/project.h"
#include "core/project/storage/study_records.h"

#include <set>

namespace pantomo {

/// The rows of one study. It applies no rules: core/study does.
class StudyStore {
public:
    StudyStore(Project& project, Id study) : database_(project.database()), study_(study) {}

    /// In the order of creation.
    static std::vector<StudyRecord> all(const Project& project);
    static Id create(Project& project, const StudyRecord& record);
    /// The reader whose package holds this task.
    static std::optional<Id> readerOfTask(const Project& project, std::string_view token);
    static std::optional<Id> studyOfReader(const Project& project, Id reader);

    StudyRecord record() const;
    /// Changes whenever anything does that the figures depend on.
    std::string revision() const;
    /// Changes whenever the protocol, the cases, the readers or the closed state do, but not for an added response.
    std::string getStructureRevision() const;
    /// Readers times cases.
    std::int64_t size() const;
    void setProtocol(std::string_view protocol);
    void setPassphrase(std::string_view passphrase);
    void markFrozen();
    void setClosed(bool closed);
    void remove();

    Id addCase(const StudyCase& item, const Crop& crop = {});
    std::vector<StudyCase> cases() const;
    /// Empty for a case that came without an image.
    Crop crop(Id studyCase) const;
    bool hasCrops() const;
    /// Overwrites the case `item.id` and its crop, and deletes its responses. Readers' tasks are kept.
    void replaceCase(const StudyCase& item, const Crop& crop);
    void removeCase(Id studyCase);

    /// Stores the whole image of `radiograph` unless the study already has it, and returns its id.
    Id addImage(Id radiograph, Bytes png);
    /// Empty if the image has been erased.
    std::vector<std::uint8_t> getImage(Id image) const;

    /// Replaces the labels that this study contributes to the project.
    void setPublishedLabels(const std::vector<PublishedLabel>& labels);
    std::int64_t countPublishedLabels() const;

    /// Teeth that the coordinator has replaced, as (radiograph, FDI number), which are not drawn again.
    void addRejectedTooth(Id radiograph, int tooth);
    std::set<std::pair<Id, int>> getRejectedTeeth() const;

    Id addReader(const Rater& rater, const std::vector<StudyTask>& tasks = {});
    void removeReader(Id reader);
    /// std::nullopt includes the reader again.
    void setExclusionReason(Id reader, const std::optional<std::string>& reason);
    void markSimulated(Id reader);
    std::vector<StudyReader> readers() const;
    /// Replaces the reader's tasks, which get new tokens.
    void setTasks(Id reader, const std::vector<StudyTask>& tasks);
    std::vector<StudyTask> tasks(Id reader) const;

    /// Responses are only ever added. The newest for a task is the one that counts.
    void addResponse(const Response& response);
    /// Oldest first.
    std::vector<Response> responses(Id reader) const;

    /// The responses of all readers whose id is greater than `responseId`, oldest first.
    std::vector<Response> getResponsesAfter(Id responseId) const;
    /// The Response::token of the responses that came from a ratings table.
    static constexpr const char* importedToken = "table";
    bool hasImportedResponses(Id reader) const;
    /// Whether the reader has answered on the desktop, in a browser or in a package.
    bool hasDirectResponses(Id reader) const;
    Completion getCompletion(Id reader) const;
    /// The UTC times of the reader's first and last responses in `arm`, in seconds since 1970.
    std::optional<std::pair<std::int64_t, std::int64_t>> getResponsePeriod(Id reader, std::string_view arm) const;

    void log(LogKind kind, const LogEvent& event);
    std::vector<LogEntry> history() const;

private:
    void writeCaseImages(Id studyCase, const StudyCase& item, const Crop& crop);
    void removeUnusedImages();

    Database& database_;
    Id study_;
};

} // namespace pantomo
