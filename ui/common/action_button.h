#pragma once

#include "ui/common/keyboard.h"

#include <QAction>
#include <QPushButton>

namespace pantomo {

/// A button that triggers a menu's action and follows its text and state.
inline QPushButton* buttonFor(QAction* action) {
    auto* button = new QPushButton;
    const auto follow = [button, action] {
        button->setText(withoutMnemonic(action->text()));
        button->setEnabled(action->isEnabled());
        button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace pantomo
