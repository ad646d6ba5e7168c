#include "ui/common/form_dialog.h"

#include "ui/common/theme.h"
#include <QDialogButtonBox>
#include <QLabel>

namespace pantomo {

FormDialog::FormDialog(const QString& title, const QString& explanation, QWidget* parent)
    : QDialog(parent), form_(new QFormLayout), problem_(theme::label({}, theme::Role::Notice)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(460);
    QLabel* lead = theme::label(explanation);
    lead->setWordWrap(true);
    problem_->setObjectName("problem");
    problem_->setWordWrap(true);
    problem_->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(lead);
    layout->addLayout(form_);
    layout->addWidget(problem_);
    layout->addWidget(buttons);
}

void FormDialog::ask(std::function<void()> action) {
    action_ = std::move(action);
    if (const QLayoutItem* first = form_->itemAt(0, QFormLayout::FieldRole))
        first->widget()->setFocus();
    open();
}

void FormDialog::accept() {
    try {
        action_();
        QDialog::accept();
    } catch (const std::exception& error) {
        problem_->setText(toQt(error.what()));
        problem_->show();
    }
}

} // namespace pantomo
