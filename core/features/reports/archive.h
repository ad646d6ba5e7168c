#pragma once

#include "core/base/import_summary.h"
#include "core/base/progress.h"
#include "core/project/storage/report_store.h"

namespace pantomo::reports {

/// A project's reports, from their import to the label layers of their radiographs. One object serves one thread.
///
/// A radiograph has a report layer only while it has a report and all its reports are read: otherwise its labels are
/// unknown. Every change here keeps that layer up to date.
class Archive {
public:
    explicit Archive(Project& project) : project_(project), store_(project) {}

    /// A report whose name is taken by another text is a failure, unless it is to `replace` that one.
    ImportSummary import(const std::vector<Path>& paths, bool replace, const Progress& progress);

    /// Pairs as a table of reports and radiographs says.
    ImportSummary pairByTable(const Path& table);
    void pair(Id report, Id radiograph);
    void remove(Id report);

    /// Pairs by name what is unpaired, reads all reports with the project's settings, and saves the labels. If it is
    /// cancelled or fails, the labels stay as they were. The summary counts the reports that could not be read.
    ImportSummary label(const std::string& agreedHost, const Progress& progress);
    /// Whether label() left a report unread that choosing FDI or Universal in the settings would make readable.
    bool needsNumberingChoice() const;

    /// Rejects one label, adds another, or does both in one step.
    void correct(Id report, const std::optional<ToothLabel>& wrong, const std::optional<ToothLabel>& right);

    /// These take effect at the next label(). Phrases are given by their keys.
    /// With an empty `condition` the phrases are none.
    void mark(const std::vector<std::string>& phrases, const std::string& condition);
    /// Makes the phrases variants of one. If some are a condition, all are. Throws Error if they are two conditions.
    void merge(const std::vector<PhraseCount>& phrases);
    /// Adds a condition to the project with the phrases as its wordings, and returns its id.
    std::string promote(const std::vector<std::string>& phrases, const std::string& name);
    void forgetDecisions(const std::vector<std::string>& phrases);

private:
    void pairByName();
    void adoptConditions(const std::vector<PhraseCount>& phrases);
    void publish(std::optional<Id> radiograph);

    Project& project_;
    ReportStore store_;
};

} // namespace pantomo::reports
