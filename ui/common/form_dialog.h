#pragma once

#include "ui/common/form_fields.h"
#include <QDialog>

class QLabel;

namespace pantomo {

/// A small form that deletes itself when closed. If its action throws, it stays open with what was typed and says why.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(const QString& title, const QString& explanation, QWidget* parent);

    QFormLayout* form() const { return form_; }
    void ask(std::function<void()> action);
    void accept() override;

private:
    QFormLayout* form_;
    QLabel* problem_;
    std::function<void()> action_;
};

} // namespace pantomo
