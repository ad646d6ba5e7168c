#pragma once

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QMenu;
class QTreeWidget;
class QTreeWidgetItem;

namespace pantomo {

/// Lists everything that a screen can do, with its keys: the menus, the widgets' own actions, the buttons and what
/// describeKeys() was told. Typing narrows the list, and Enter runs a command. It deletes itself when closed.
class ShortcutSheet : public QDialog {
    Q_OBJECT

public:
    explicit ShortcutSheet(QWidget* screen);
    /// An action that opens the sheet with F1.
    static QAction* makeAction(QWidget* screen);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QTreeWidgetItem* addSection(const QString& title);
    void addRow(QTreeWidgetItem* section, const QString& text, const QString& keys, QObject* command = nullptr);
    void addMenu(QTreeWidgetItem* section, const QMenu& menu, const QString& path, const QString& keysToIt);
    void addWidget(QTreeWidgetItem* section, QWidget& widget);
    void filter();
    void run(const QTreeWidgetItem* row);

    QLineEdit* search_;
    QTreeWidget* list_;
    QHash<const QTreeWidgetItem*, QPointer<QObject>> commands_; ///< actions and buttons
    QSet<QString> listed_;
};

} // namespace pantomo
