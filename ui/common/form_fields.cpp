#include "ui/common/form_fields.h"

#include "ui/common/tr.h"

#include <QAction>
#include <QFileDialog>
#include <QStyle>

namespace pantomo {

QSpinBox* addCount(QFormLayout* form, const QString& label, const char* name, int value, int least, int most) {
    auto* field = new QSpinBox;
    field->setRange(least, most);
    field->setValue(value);
    return addField(form, label, name, field);
}

QComboBox* addChoice(QFormLayout* form, const QString& label, const char* name, const QStringList& choices,
                     int chosen) {
    auto* field = new QComboBox;
    field->addItems(choices);
    field->setCurrentIndex(chosen);
    return addField(form, label, name, field);
}

QLineEdit* addSecret(QFormLayout* form, const QString& label, const char* name) {
    auto* field = new QLineEdit;
    field->setEchoMode(QLineEdit::Password);
    return addField(form, label, name, field);
}

QLineEdit* makePathField(const QString& title, const QString& fileFilter) {
    auto* field = new QLineEdit;
    QAction* browse =
        field->addAction(field->style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
    browse->setText(tr("Browse: %1").arg(title));
    browse->setShortcut(Qt::CTRL | Qt::Key_B);
    browse->setShortcutContext(Qt::WidgetShortcut);
    browse->setToolTip(browse->text() + " (" + browse->shortcut().toString(QKeySequence::NativeText) + ')');
    QObject::connect(browse, &QAction::triggered, field, [=] {
        const QString chosen = fileFilter.isEmpty()
                                   ? QFileDialog::getExistingDirectory(field, title, field->text())
                                   : QFileDialog::getOpenFileName(field, title, field->text(), fileFilter);
        if (!chosen.isEmpty())
            field->setText(chosen);
    });
    return field;
}

} // namespace pantomo
