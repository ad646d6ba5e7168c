#pragma once

#include "core/features/training/models.h"

#include <QWidget>

class QMenu;

namespace pantomo {

class AppContext;
class ResultTableView;
class TextTable;

/// Compares the project's models, and chooses those that analyse its radiographs.
class ModelsPage : public QWidget {
    Q_OBJECT

public:
    /// Adds its actions to the menu.
    ModelsPage(AppContext& context, QMenu& menu);

    void refresh();

protected:
    bool event(QEvent* event) override;

private:
    void activate(const Path& model);
    void showActivation();
    void askForCondition();
    void apply();
    void updateActions();

    AppContext& context_;
    std::vector<training::ModelEntry> models_;
    std::vector<Condition> conditions_;
    QAction* activate_;
    TextTable* list_;
    ResultTableView* comparison_;
};

} // namespace pantomo
