#pragma once

#include "core/features/training/run.h"

#include <QDialog>

class QCheckBox;
class QComboBox;

namespace pantomo {

class NewRunDialog : public QDialog {
    Q_OBJECT

public:
    explicit NewRunDialog(QWidget* parent);

    training::RunSettings settings() const;

private:
    /// Each box carries its id as its object name.
    using Choices = QList<QCheckBox*>;

    QWidget* choiceRow(Choices& choices, const QList<std::pair<const char*, QString>>& entries);
    void listRecipes();
    void chooseRecipeFile();

    QComboBox* kind_;
    QComboBox* recipe_;
    QComboBox* device_;
    Choices layers_;
    Choices crops_;
    Choices starts_;
};

} // namespace pantomo
