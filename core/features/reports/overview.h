#pragma once

#include "core/base/progress.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/report_store.h"

namespace pantomo::reports {

/// Something about the reports that a person should look at.
struct LooseEnd {
    enum class Kind {
        Unpaired,      ///< a report with no radiograph
        Unread,        ///< a report that has given no labels, so that they are unknown
        NoTooth,       ///< a condition that the report gives to no tooth
        ToothNotFound, ///< a labelled tooth that the radiograph's teeth lack; its label is kept
        NoReport,      ///< a radiograph with no report, whose labels are unknown
    };

    Kind kind;
    std::string name; ///< of the report, or of the radiograph if there is none
    std::string text;
    Id report = 0;
    Id radiograph = 0;
    int tooth = 0;
};

/// The name in the command line's JSON, such as "tooth_not_found".
std::string_view kindId(LooseEnd::Kind kind);

/// The numbers of a radiograph's teeth, if it has been analysed, at one version of its content.
struct FoundTeeth {
    std::string version;
    std::optional<std::vector<int>> numbers;
};

/// All that the Reports workspace and the command line show of a project, as it was at one moment.
struct Overview {
    std::map<Id, ReportRecord> reports;
    std::map<Id, std::string> radiographNames;
    std::vector<ReportLabel> labels; ///< by report
    std::vector<LooseEnd> looseEnds; ///< by kind
    std::map<Id, FoundTeeth> found;
    std::vector<PhraseCount> phrases;
    PhraseDecisions decisions;

    /// The numbers of reports, pairs and labels, as a sentence.
    std::string summary() const;
};

/// Reading outlines is the slow part, and an `earlier` overview saves it for the radiographs that have not changed.
Overview survey(Project& project, const Progress& progress, const Overview& earlier = {});

} // namespace pantomo::reports
