#include "tests/support/ui/keyboard_audit.h"

#include "ui/common/keyboard.h"
#include "ui/common/shortcut_sheet.h"

#include <QTest>
#include <QtWidgets>

namespace pantomo::test {
namespace {

QList<QWidget*> shownIn(QWidget& window) {
    QList<QWidget*> widgets = window.findChildren<QWidget*>() << &window;
    widgets.removeIf([&](const QWidget* one) { return !one->isVisible() || one->window() != &window; });
    return widgets;
}

QString nameOf(QWidget* widget) {
    if (!widget->accessibleName().isEmpty())
        return widget->accessibleName();
    for (const QLabel* label : widget->window()->findChildren<QLabel*>())
        if (label->buddy() == widget)
            return label->text();
    if (const auto* button = qobject_cast<QAbstractButton*>(widget))
        return button->text();
    if (const auto* tabs = qobject_cast<QTabBar*>(widget)) // a screen reader says the current tab
        return tabs->tabText(tabs->currentIndex());
    return {};
}

QString describe(QWidget* widget) {
    return QString("%1 %2 '%3'").arg(widget->metaObject()->className(), widget->objectName(), nameOf(widget));
}

bool takesTab(const QWidget* widget) {
    return widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
}

QSet<QWidget*> reachedByTab(QWidget& window, qsizetype presses) {
    QSet<QWidget*> reached;
    for (; presses > 0; --presses) {
        QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window, Qt::Key_Tab);
        reached << window.focusWidget();
    }
    return reached;
}

/// For a button that Tab passes over.
bool hasKey(QAbstractButton* button) {
    if (const auto* tool = qobject_cast<QToolButton*>(button)) // those without an action are parts of Qt's widgets
        return tool->defaultAction() == nullptr || !tool->defaultAction()->shortcut().isEmpty() ||
               tool->defaultAction()->menu() != nullptr || qobject_cast<QLineEdit*>(button->parent()) != nullptr;
    return !describedKeys(button).isEmpty() || button->text().endsWith(')') || button->autoExclusive() ||
           !button->inherits("QPushButton");
}

/// The actions of the window's menus and widgets.
QSet<QAction*> commandsOf(QWidget& window) {
    QSet<QAction*> commands;
    for (QList<QWidget*> holders = shownIn(window); !holders.isEmpty();)
        for (QAction* action : holders.takeLast()->actions()) {
            commands << action;
            if (action->menu() != nullptr)
                holders << action->menu();
        }
    return commands;
}

QStringList clashes(QWidget& window) {
    QMap<QKeySequence, QStringList> meanings;
    const auto addMnemonic = [&](const QString& text) { meanings[QKeySequence::mnemonic(text)] << text; };
    for (const QAction* action : commandsOf(window))
        if (action->shortcutContext() != Qt::WidgetShortcut)
            for (const QKeySequence& keys : action->shortcuts())
                meanings[keys] << action->text();
    for (QWidget* widget : shownIn(window)) {
        if (qobject_cast<QMenuBar*>(widget) != nullptr)
            for (const QAction* title : widget->actions())
                addMnemonic(title->text());
        else if (const auto* tabs = qobject_cast<QTabBar*>(widget))
            for (int tab = 0; tab < tabs->count(); ++tab)
                addMnemonic(tabs->tabText(tab));
        else if (const auto* button = qobject_cast<QAbstractButton*>(widget))
            addMnemonic(button->text());
        else if (const auto* label = qobject_cast<QLabel*>(widget); label != nullptr && label->buddy() != nullptr)
            addMnemonic(label->text());
    }
    QStringList faults;
    for (const auto& [keys, texts] : meanings.asKeyValueRange())
        if (!keys.isEmpty() && texts.size() > 1)
            faults << keys.toString() + " means " + texts.join(" and ");
    return faults;
}

} // namespace

QStringList keyboardFaults(QWidget& window) {
    QStringList faults = clashes(window);
    const QList<QWidget*> widgets = shownIn(window);
    const QSet<QWidget*> reached = reachedByTab(window, 2 * std::ranges::count_if(widgets, takesTab));
    for (QWidget* widget : widgets) {
        auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool control = takesTab(widget) && qobject_cast<QScrollArea*>(widget) == nullptr;
        if (control && nameOf(widget).isEmpty())
            faults << "no name: " + describe(widget);
        if (control ? !reached.contains(widget) && !(button != nullptr && button->autoExclusive())
                    : button != nullptr && button->isEnabled() && !hasKey(button))
            faults << "out of reach: " + describe(widget);
    }
    return faults;
}

QStringList missingFromSheet(QWidget& window) {
    const ShortcutSheet sheet(&window);
    QStringList listed;
    for (QTreeWidgetItemIterator row(sheet.findChild<QTreeWidget*>()); *row != nullptr; ++row)
        if (!(*row)->text(1).isEmpty())
            listed << (*row)->text(0).section(" › ", -1);
    QStringList missing;
    for (const QAction* action : commandsOf(window))
        if (const QString text = withoutMnemonic(action->text());
            !text.isEmpty() && !action->menu() && !listed.contains(text))
            missing << "not in the sheet: " + text;
    for (const QShortcut* shortcut : window.findChildren<QShortcut*>())
        missing << "a QShortcut has no name for the sheet; use an action: " + shortcut->key().toString();
    return missing;
}

} // namespace pantomo::test
