#pragma once

#include "core/features/review/export/exported_case.h"
#include "core/formats/tables/csv.h"

namespace pantomo {

/// One row for each tooth, and for each site that is confirmed as missing. Each condition has the model's probability
/// and call, the reader's verdict, and what the report and imported labels say. An empty cell never means absent.
class ToothTable {
public:
    ToothTable(std::vector<Condition> conditions, bool synthetic);

    void add(const ExportedCase& exported);
    /// The sites that an imported label names and that have no tooth. Their rows have no score and no box.
    std::vector<int> findLabelledSitesWithoutOutline(const CaseDocument& document) const;
    const std::string& text() const { return csv_.text(); }

private:
    void addRow(const ExportedCase& exported, const Tooth& tooth, bool isMissing);

    std::vector<Condition> conditions_;
    bool synthetic_;
    CsvWriter csv_;
};

} // namespace pantomo
