#include "ui/shell/message_bar.h"

#include "ui/common/theme.h"

#include <QHBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace pantomo {

MessageBar::MessageBar(QWidget* parent) : QFrame(parent), view_(new QPlainTextEdit) {
    theme::setRole(this, theme::Role::Problem);
    view_->setReadOnly(true);
    view_->setTabChangesFocus(true);
    view_->setAccessibleName(tr("Problems"));
    auto* dismiss = new QPushButton(tr("Dismiss"));
    connect(dismiss, &QPushButton::clicked, this, &MessageBar::take);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 4);
    layout->addWidget(view_);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    hide();
}

void MessageBar::add(const QString& text) {
    if (!messages_.isEmpty() && messages_.last() == text)
        return;
    messages_.append(text);
    view_->appendPlainText(text);
    constexpr int mostLines = 4;
    const int lines =
        view_->blockCount() + static_cast<int>(fontMetrics().horizontalAdvance(text) * 1.2 / window()->width());
    view_->setFixedHeight(std::min(lines, mostLines) * fontMetrics().lineSpacing() + 14);
    show();
}

QStringList MessageBar::take() {
    view_->clear();
    hide();
    return std::exchange(messages_, {});
}

} // namespace pantomo
