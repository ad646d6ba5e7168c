#pragma once

#include "core/features/study/sampling.h"

#include <QWizardPage>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace pantomo {

/// The wizard's page on the models under test, the rating scales and the arms.
class ReadingPage : public QWizardPage {
    Q_OBJECT

public:
    /// A model table that is still to be read. `file` is empty if there is none.
    struct ModelTableSource {
        Path file;
        std::string name;
        double threshold = 0.5;
    };

    explicit ReadingPage(Project& project);

    /// `design` must already have its conditions and its sampling method. It does not read the model table.
    void fillDesign(StudyDesign& design) const;
    ModelTableSource getModelTable() const;
    /// Empty if the entries are consistent.
    QString findProblem() const;

private:
    void addModelFields(Project& project);
    void addArmFields();
    std::vector<std::string> getModelNames() const;
    void updateFields();

    std::vector<Condition> conditions_;
    QFormLayout* form_;
    QListWidget* models_ = nullptr;
    QLineEdit* modelTable_ = nullptr;
    QDoubleSpinBox* threshold_ = nullptr;
    QCheckBox* grades_ = nullptr;
    QSpinBox* confidenceLevels_ = nullptr;
    QComboBox* armKind_ = nullptr;
    QComboBox* aidModel_ = nullptr;
    QList<QLineEdit*> armNames_;
    QList<QLineEdit*> instructions_;
    QSpinBox* washoutDays_ = nullptr;
    QCheckBox* expertsReadArms_ = nullptr;
};

} // namespace pantomo
