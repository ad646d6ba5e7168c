#pragma once

#include "core/base/files.h"
#include "ui/common/workspace.h"

class QLabel;
class QStackedWidget;
class QTabWidget;

namespace pantomo {

class AppContext;
class LabelsPage;
class ReportsModel;
class TextTable;

/// Turns a project's written reports into tooth labels: import, phrases, labels and what is left to check.
class ReportsWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ReportsWorkspace(AppContext& context);

    QList<QMenu*> menus() override { return {menu_}; }

    /// Imports files and folders, pairs the reports by name and extracts their labels.
    void importReports(const std::vector<Path>& paths);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeMenu();
    QWidget* makeInvitation();
    QWidget* makePages();
    QWidget* makeLooseEnds();
    void showOverview();
    void pairByTable();
    void editSettings();
    void exportForTraining();

    AppContext& context_;
    ReportsModel* model_;
    QMenu* menu_;
    QStackedWidget* stack_;
    QLabel* summary_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    LabelsPage* labels_ = nullptr;
    TextTable* looseEnds_ = nullptr;
};

} // namespace pantomo
