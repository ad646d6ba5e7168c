#pragma once

#include "core/features/study/merge_result.h"
#include "core/features/study/study.h"

#include <QMenu>
#include <QPointer>

namespace pantomo {

class AppContext;
class ServerDialog;

/// The Class menu of the Study workspace: the class list, packages, serving, grades, feedback and practice.
class TeachingMenu : public QMenu {
    Q_OBJECT

public:
    /// `getStudy` returns the selected study, if there is one.
    TeachingMenu(AppContext& context, std::function<std::optional<Study>()> getStudy, QWidget* parent);

    /// A button that opens this menu.
    QWidget* createButton();
    /// Call it when the selected study, or its state, changes.
    void updateActions();

    /// These skip the file dialogs of the menu's actions, and run in the background.
    void writePackages(const Path& directory);
    void mergeDirectory(const Path& directory, OnConflict rule = OnConflict::KeepProject);
    void writeGrades(const Path& directory);
    void writeFeedback(const Path& directory);
    void writePractice(const Path& file);

private:
    enum class Requirement { Study, OpenStudy, Images, OpenStudyWithImages, ClosedStudyWithImages };

    void addCommand(const char* name, const QString& text, Requirement requirement, std::function<void()> handler);
    void addDirectoryCommand(const char* name, const QString& text, Requirement requirement,
                             std::function<void(const Path&)> handler);
    void showClassListDialog();
    void showServerDialog();
    /// `work` returns a description of what it wrote to `output`, which the user can then open.
    void startOutputJob(const QString& title, const Path& output,
                        const std::function<std::string(Study&, const Progress&)>& work);

    AppContext& context_;
    std::function<std::optional<Study>()> getStudy_;
    std::vector<std::pair<QAction*, Requirement>> commands_;
    QPointer<ServerDialog> serverDialog_;
};

} // namespace pantomo
