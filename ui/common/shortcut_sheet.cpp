#include "ui/common/shortcut_sheet.h"

#include "ui/common/keyboard.h"
#include "ui/common/theme.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTabBar>
#include <QTreeWidget>

namespace pantomo {
namespace {

QString textOf(const QKeySequence& keys) {
    return keys.toString(QKeySequence::NativeText);
}

/// Without accents and capitals, for searching.
QString folded(const QString& text) {
    return text.normalized(QString::NormalizationForm_D).removeIf([](QChar one) { return one.isMark(); }).toLower();
}

} // namespace

ShortcutSheet::ShortcutSheet(QWidget* screen) : QDialog(screen), search_(new QLineEdit), list_(new QTreeWidget) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Commands and keys"));
    resize(720, 600);
    search_->setPlaceholderText(tr("Find a command or a key"));
    search_->setAccessibleName(search_->placeholderText());
    list_->setAccessibleName(windowTitle());
    list_->setHeaderLabels({tr("Command"), tr("Keys")});
    list_->setRootIsDecorated(false);
    list_->setItemsExpandable(false);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    QTreeWidgetItem* onScreen = addSection(tr("On this screen"));
    if (const auto* bar = screen->findChild<QMenuBar*>())
        for (const QAction* title : bar->actions())
            addMenu(addSection(withoutMnemonic(title->text())), *title->menu(), {},
                    textOf(QKeySequence::mnemonic(title->text())));
    for (QWidget* widget : QList{screen} + screen->findChildren<QWidget*>())
        if (widget->isVisible() && widget->window() == screen->window())
            addWidget(onScreen, *widget);
    list_->expandAll();

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search_);
    layout->addWidget(list_);
    layout->addWidget(
        theme::label(tr("Enter runs the selected command. Each workspace has its own sheet."), theme::Role::Muted));
    connect(search_, &QLineEdit::textChanged, this, &ShortcutSheet::filter);
    connect(list_, &QTreeWidget::itemDoubleClicked, this, &ShortcutSheet::run);
}

QAction* ShortcutSheet::makeAction(QWidget* screen) {
    auto* action = new QAction(tr("Commands and &keys"), screen);
    action->setObjectName("shortcutSheet");
    action->setShortcut(Qt::Key_F1);
    connect(action, &QAction::triggered, screen, [screen] { (new ShortcutSheet(screen))->open(); });
    return action;
}

QTreeWidgetItem* ShortcutSheet::addSection(const QString& title) {
    auto* section = new QTreeWidgetItem(list_, {title});
    section->setForeground(0, theme::accent);
    section->setFlags(Qt::ItemIsEnabled);
    return section;
}

void ShortcutSheet::addRow(QTreeWidgetItem* section, const QString& text, const QString& keys, QObject* command) {
    auto* row = new QTreeWidgetItem(section, {text, keys});
    commands_[row] = command;
    listed_ << text;
    if (command != nullptr && !command->property("enabled").toBool())
        row->setForeground(0, theme::muted);
}

void ShortcutSheet::addMenu(QTreeWidgetItem* section, const QMenu& menu, const QString& path, const QString& keysToIt) {
    for (QAction* action : menu.actions()) {
        const QString text = withoutMnemonic(action->text());
        const QString letter = textOf(QKeySequence::mnemonic(action->text())).right(1);
        const QString keys = keysToIt + ", " + (letter.isEmpty() ? "↓" : letter);
        if (action->menu() != nullptr)
            addMenu(section, *action->menu(), path + text + " › ", keys);
        else if (!action->isSeparator())
            addRow(section, path + text, action->shortcut().isEmpty() ? keys : textOf(action->shortcut()), action);
        listed_ << text;
    }
}

void ShortcutSheet::addWidget(QTreeWidgetItem* section, QWidget& widget) {
    const auto add = [&](const QString& label, const QString& keys, QObject* command) {
        if (const QString text = withoutMnemonic(label); !text.isEmpty() && !listed_.contains(text))
            addRow(section, text, keys, command);
    };
    for (const auto& [keys, text] : describedKeys(&widget))
        add(text, keys, nullptr);
    for (QAction* action : widget.actions())
        if (!action->shortcut().isEmpty())
            add(action->text(), textOf(action->shortcut()), action);
    if (const auto* tabs = qobject_cast<QTabBar*>(&widget))
        for (int tab = 0; tab < tabs->count(); ++tab)
            if (const QKeySequence keys = QKeySequence::mnemonic(tabs->tabText(tab)); !keys.isEmpty())
                add(tabs->tabText(tab), textOf(keys), nullptr);
    // A button that shows its key stands for an action or a described key.
    auto* button = qobject_cast<QAbstractButton*>(&widget);
    if (button != nullptr && button->focusPolicy() == Qt::StrongFocus)
        add(button->text(), button->shortcut().isEmpty() ? tr("Tab, Space") : textOf(button->shortcut()), button);
}

void ShortcutSheet::filter() {
    QTreeWidgetItem* first = nullptr;
    for (int index = 0; index < list_->topLevelItemCount(); ++index) {
        QTreeWidgetItem* section = list_->topLevelItem(index);
        bool any = false;
        for (int place = 0; place < section->childCount(); ++place) {
            QTreeWidgetItem* row = section->child(place);
            const bool fits = folded(row->text(0) + ' ' + row->text(1)).contains(folded(search_->text().trimmed()));
            row->setHidden(!fits);
            any = any || fits;
            if (fits && first == nullptr)
                first = row;
        }
        section->setHidden(!any);
    }
    list_->setCurrentItem(first);
}

void ShortcutSheet::run(const QTreeWidgetItem* row) {
    QObject* command = commands_.value(row);
    if (command == nullptr || !command->property("enabled").toBool())
        return;
    accept();
    QMetaObject::invokeMethod(command, qobject_cast<QAction*>(command) != nullptr ? "trigger" : "click",
                              Qt::QueuedConnection);
}

void ShortcutSheet::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        run(list_->currentItem());
    else if (QTreeWidgetItem* row = list_->currentItem(); event->key() == Qt::Key_Down && search_->hasFocus()) {
        list_->setFocus();
        list_->setCurrentItem(row != nullptr && list_->itemBelow(row) != nullptr ? list_->itemBelow(row) : row);
    } else
        QDialog::keyPressEvent(event);
}

} // namespace pantomo
