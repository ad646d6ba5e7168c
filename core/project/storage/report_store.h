#pragma once

#include "core/domain/analysis.h"
#include "core/project/storage/project.h"
#include "core/project/storage/report_records.h"

namespace pantomo {

struct ReportRecord {
    Id id = 0;
    std::string name; ///< like the text, it may identify the patient
    std::string text;
    std::optional<Id> radiograph;
    std::string method;  ///< what has read it; empty if nothing has
    std::string problem; ///< why it could not be read
};

/// A label of one report. Tooth 0 is a condition that the report gives to no tooth.
struct ReportLabel : ToothLabel {
    enum class State { Extracted, Rejected, Added };

    Id report = 0;
    State state = State::Extracted;

    /// Whether it goes to the radiograph.
    bool counts() const { return tooth != 0 && state != State::Rejected; }
};

/// A project's written reports, what was extracted from them, and what people corrected. Extracting again never
/// changes a correction.
class ReportStore {
public:
    explicit ReportStore(Project& project) : database_(project.database()) {}

    Id add(std::string_view name, std::string_view text);
    /// Keeps the pairing and the corrections; the report counts as not yet read.
    void replaceText(Id report, std::string_view text);
    void remove(Id report);
    void pair(Id report, Id radiograph);

    ReportRecord report(Id id) const;
    std::optional<ReportRecord> findByName(std::string_view name) const;
    /// In the order of import.
    std::vector<ReportRecord> reports() const;
    std::vector<ReportRecord> reportsOf(Id radiograph) const;

    void saveFindings(Id report, std::string_view method, std::string_view problem,
                      const std::vector<ToothLabel>& findings);
    void correct(Id report, const ToothLabel& label, bool present);
    /// Rejected ones too, by tooth.
    std::vector<ReportLabel> labels(Id report) const;
    /// Makes the radiograph's labels from reports unknown again.
    void withdrawLabels(Id radiograph);

    void savePhrases(const std::vector<PhraseCount>& phrases);
    std::vector<PhraseCount> phrases() const;
    /// With no decision the lexicon decides again.
    void decide(std::string_view key, const std::optional<PhraseDecision>& decision);
    PhraseDecisions decisions() const;

private:
    Database& database_;
};

} // namespace pantomo
