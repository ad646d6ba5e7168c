#pragma once

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace pantomo {

class AppContext;
class ResultTableView;

/// Estimates the power of a multi-reader multi-case design for a grid of sizes. It deletes itself when closed.
class PowerDialog : public QDialog {
    Q_OBJECT

public:
    PowerDialog(AppContext& context, QWidget* parent);

private:
    void simulate();

    AppContext& context_;
    QComboBox* design_;
    QComboBox* metric_;
    QDoubleSpinBox* baseline_;
    QDoubleSpinBox* difference_;
    QDoubleSpinBox* margin_;
    QDoubleSpinBox* prevalence_;
    QSpinBox* readerCount_;
    QSpinBox* caseCount_;
    QSpinBox* casesPerPatient_;
    ResultTableView* table_;
};

} // namespace pantomo
