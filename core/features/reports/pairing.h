#pragma once

#include "core/project/storage/case_store.h"
#include "core/project/storage/report_store.h"

#include <unordered_map>
#include <vector>

namespace pantomo::reports {

/// Finds the radiograph or report that a name means. It never guesses between two.
class NameIndex {
public:
    template <class Record>
    explicit NameIndex(const std::vector<Record>& records) {
        for (const Record& record : records)
            add(record.name, record.id);
    }

    /// All that have the very name, or else all that have it but for case, accents, separators, folder, extension and
    /// words such as "report" or "pano". Only an answer with one entry is a pair.
    std::vector<Id> find(const std::string& name) const;

private:
    void add(const std::string& name, Id id);

    std::unordered_map<std::string, std::vector<Id>> exact_;
    std::unordered_map<std::string, std::vector<Id>> loose_;
};

/// The radiograph that a report's name leads to, or why it leads to none.
struct NameMatch {
    std::optional<Id> radiograph;
    std::string whyNot;
};

/// For each unpaired report. A match needs one radiograph of that name, and no other report of it.
std::map<Id, NameMatch> matchByName(const std::vector<ReportRecord>& reports,
                                    const std::vector<RadiographRecord>& radiographs);

} // namespace pantomo::reports
