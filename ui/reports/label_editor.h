#pragma once

#include "core/project/storage/report_store.h"

#include <QWidget>
#include <functional>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace pantomo {

class ReportsModel;

/// One report with a label's sentence marked in it, and the controls that correct the label and the pairing.
class LabelEditor : public QWidget {
    Q_OBJECT

public:
    explicit LabelEditor(ReportsModel& model);

    /// A label with no condition stands for its report alone. With none, the editor is empty.
    void showLabel(const ReportLabel* label);
    const ReportLabel& label() const { return label_; }
    void toggleRejected();

private:
    QLayout* makeLabelControls();
    QLayout* makeReportControls();
    QPushButton* addButton(QLayout* layout, const char* name, const QString& text, const std::function<void()>& action);
    void showText(const std::string& text);
    void enter(bool instead);
    void pair();
    void removeReport();

    ReportsModel& model_;
    ReportLabel label_;
    std::optional<Id> radiograph_;
    QLabel* title_;
    QLabel* pairing_;
    QPlainTextEdit* text_;
    QComboBox* tooth_;
    QComboBox* condition_;
    QPushButton* change_ = nullptr;
    QPushButton* reject_ = nullptr;
    QPushButton* review_ = nullptr;
};

} // namespace pantomo
