#pragma once

#include "core/features/study/sampling.h"

#include <QWizardPage>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace pantomo {

class AppContext;
class ToothPicker;

/// The wizard's page on where the cases come from. It starts from the method that the project's data allow.
class SamplingPage : public QWizardPage {
    Q_OBJECT

public:
    explicit SamplingPage(AppContext& context);

    void fill(StudyDesign& design) const;

private:
    void addCounts();
    void addFolder();
    void showMethod();
    void applyCaseUnit();

    QFormLayout* form_;
    QComboBox* method_;
    QLabel* explanation_;
    QComboBox* caseUnit_ = nullptr;
    QCheckBox* includesTraining_ = nullptr;
    QComboBox* split_ = nullptr;
    QComboBox* labels_ = nullptr;
    QSpinBox* seed_ = nullptr;
    ToothPicker* picker_ = nullptr;
    QLineEdit* folder_ = nullptr;
    std::vector<std::pair<QSpinBox*, int Sampling::*>> counts_;
    std::vector<std::pair<QWidget*, std::vector<SamplingMethod>>> rows_; ///< with the methods that use them
};

} // namespace pantomo
