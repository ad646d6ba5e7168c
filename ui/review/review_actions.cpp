#include "ui/review/review_actions.h"

#include "ui/common/keyboard.h"
#include "ui/review/review_icons.h"
#include "ui/review/review_session.h"

#include <QMenu>

namespace pantomo {

MenuBuilder::MenuBuilder(const QString& title, QWidget* workspace)
    : workspace_(workspace), menu_(new QMenu(title, workspace)) {}

MenuBuilder MenuBuilder::submenu(const QString& title) const {
    MenuBuilder inner(title, workspace_);
    menu_->addMenu(inner.menu_);
    return inner;
}

void MenuBuilder::separator() const {
    menu_->addSeparator();
}

QAction* MenuBuilder::add(const char* name, const QString& text, const QList<QKeySequence>& keys,
                          const std::function<void()>& run) const {
    auto* action = new QAction(reviewIcon(name), text, workspace_);
    action->setObjectName(name);
    action->setIconVisibleInMenu(false);
    action->setShortcuts(keys);
    if (!keys.isEmpty())
        action->setToolTip(
            QString("%1 (%2)").arg(withoutMnemonic(text), keys.first().toString(QKeySequence::NativeText)));
    if (run)
        QObject::connect(action, &QAction::triggered, workspace_, run);
    menu_->addAction(action);
    workspace_->addAction(action);
    return action;
}

QAction* MenuBuilder::toggle(const char* name, const QString& text, const QList<QKeySequence>& keys, bool on,
                             const std::function<void(bool)>& set) const {
    QAction* action = add(name, text, keys, {});
    action->setCheckable(true);
    action->setChecked(on);
    QObject::connect(action, &QAction::toggled, workspace_, set);
    if (on)
        set(true);
    return action;
}

void enableWhen(ReviewSession& session, const QList<QAction*>& actions, const std::function<bool()>& test) {
    const auto apply = [&session, actions, test] {
        const bool enabled = session.document() != nullptr && (!test || test());
        for (QAction* action : actions)
            action->setEnabled(enabled);
    };
    QObject::connect(&session, &ReviewSession::selectionChanged, actions.first(), apply);
    apply();
}

} // namespace pantomo
