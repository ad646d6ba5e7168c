#pragma once

#include "core/features/training/run_process.h"

#include <QWidget>

class QMenu;
class QStackedWidget;

namespace pantomo {

class AppContext;
class RunView;
class TextTable;

/// Lists the project's runs, and starts, stops, resumes and deletes them.
class RunsPage : public QWidget {
    Q_OBJECT

public:
    /// Adds its actions to the menu.
    RunsPage(AppContext& context, QMenu& menu);

    /// Prepares the data in the background, then trains.
    void startRun(const training::RunSettings& settings);
    bool isTraining() const { return !process_.running().empty(); }

signals:
    void runsChanged();

private:
    void makeActions(QMenu& menu);
    void askForRun();
    void resume(const training::Run& run);
    void deleteRun();
    void refresh(const Path& selected = {});
    void showSelected();
    const training::Run* selectedRun() const;
    QString stateOf(const training::Run& run) const;

    AppContext& context_;
    training::RunProcess process_;
    std::vector<training::Run> runs_;
    QAction* new_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* resume_ = nullptr;
    QAction* delete_ = nullptr;
    TextTable* list_;
    RunView* view_;
    QStackedWidget* stack_;
};

} // namespace pantomo
