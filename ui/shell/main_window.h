#pragma once

#include "ui/common/app_context.h"
#include "ui/shell/workspace_list.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;
class QTabBar;

namespace pantomo {

class MessageBar;
class Opener;

/// One window on one project: tabs for the workspaces, the messages and the background work.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    AppContext& context() { return context_; }
    void open(const std::vector<Path>& paths);
    /// By WorkspaceEntry::id. Needs an open project.
    Workspace* showWorkspace(const QString& id);
    QStringList errors() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeHeader();
    void makeStatusBar();
    Workspace* showPage(int index);
    void showMenus(Workspace* page);
    void showProject();
    void closePages();
    void showError(const QString& text);
    bool mayStopWork();
    void setBlinded(bool blinded);

    AppContext context_;
    std::vector<WorkspaceEntry> entries_ = workspaceList();
    std::vector<Workspace*> pages_;
    Opener* opener_;
    QMenu* fileMenu_ = nullptr;
    QMenu* settingsMenu_ = nullptr;
    QMenu* helpMenu_ = nullptr;
    QWidget* header_ = nullptr;
    QTabBar* tabs_ = nullptr;
    QLabel* projectName_ = nullptr;
    QLabel* syntheticMark_ = nullptr;
    MessageBar* messages_;
    QStringList withheldMessages_;
    QStackedWidget* stack_;
};

} // namespace pantomo
