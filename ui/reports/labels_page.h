#pragma once

#include "core/project/storage/report_store.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace pantomo {

class LabelEditor;
class ReportsModel;
class TextTable;

/// Each label beside the sentence that it came from, for correction.
class LabelsPage : public QWidget {
    Q_OBJECT

public:
    explicit LabelsPage(ReportsModel& model);

    /// Selects the report's label on that tooth, or else its first row.
    void showReport(Id report, int tooth);

private:
    QString cellText(int row, int column) const;
    void fillFilter();
    void showRows(const ReportLabel& selected);

    ReportsModel& model_;
    /// A report with no labels has one row with no condition, so that labels can be added to it.
    std::vector<ReportLabel> rows_;
    QLineEdit* search_;
    QComboBox* filter_;
    TextTable* table_;
    LabelEditor* editor_;
};

} // namespace pantomo
