#pragma once

#include "core/base/qt/convert.h"
#include "ui/common/keyboard.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace pantomo {

/// Adds a labelled row, and gives the field its object name and its accessible name.
template <class Field>
Field* addField(QFormLayout* form, const QString& label, const char* name, Field* field) {
    field->setObjectName(name);
    field->setAccessibleName(withoutMnemonic(label));
    form->addRow(label, field);
    return field;
}

QSpinBox* addCount(QFormLayout* form, const QString& label, const char* name, int value, int least = 0,
                   int most = 100000);
QComboBox* addChoice(QFormLayout* form, const QString& label, const char* name, const QStringList& choices,
                     int chosen = 0);
QLineEdit* addSecret(QFormLayout* form, const QString& label, const char* name);

/// A path with a button to browse for it: for a file if there is a `fileFilter`, else for a folder.
QLineEdit* makePathField(const QString& title, const QString& fileFilter = {});

/// Each value of an enumeration as describe() words it.
template <class Enum>
QStringList titlesOf(const std::vector<std::string>& ids) {
    QStringList titles;
    for (std::size_t index = 0; index < ids.size(); ++index)
        titles << toQt(describe(static_cast<Enum>(index)));
    return titles;
}

} // namespace pantomo
