#pragma once

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace pantomo {

/// A flat table whose columns fit their contents.
inline QTreeWidget* createPacsTable(const char* name, const QString& accessibleName, const QStringList& titles) {
    auto* table = new QTreeWidget;
    table->setObjectName(name);
    table->setAccessibleName(accessibleName);
    table->setHeaderLabels(titles);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setStyleSheet("QTreeView::item { padding: 4px 12px 4px 4px; }");
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    return table;
}

inline QPushButton* addPacsButton(QBoxLayout* row, const char* name, const QString& text,
                                  const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    row->addWidget(button);
    return button;
}

inline void enableWithSelection(QTreeWidget* table, const QList<QPushButton*>& buttons) {
    const auto update = [table, buttons] {
        for (QPushButton* button : buttons)
            button->setEnabled(!table->selectedItems().isEmpty());
    };
    QObject::connect(table, &QTreeWidget::itemSelectionChanged, buttons.front(), update);
    update();
}

} // namespace pantomo
