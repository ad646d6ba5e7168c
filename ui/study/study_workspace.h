#pragma once

#include "ui/common/workspace.h"
#include "ui/study/study_actions.h"

class QLabel;
class QListWidget;
class QStackedLayout;

namespace pantomo {

class ResultTableView;
class TeachingMenu;

/// The coordinator's page: a project's studies, their readers and their logs, and no results. While someone reads it
/// shows the reading screen instead, and blinds the window.
class StudyWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit StudyWorkspace(AppContext& context);
    ~StudyWorkspace() override;

    QList<QMenu*> menus() override;

    /// Opens at the reader's first unanswered case. Throws Error.
    void startReading(Id reader);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// What the selection must be for an action to make sense.
    enum class Needs { Nothing, Study, OpenStudy, Reader, ReaderToRead, ReaderOfClosedStudy, Images, ClosedStudy };

    QAction* addCommand(const char* name, const QString& text, Needs needs, std::function<void()> action,
                        const QKeySequence& keys = {});
    void addStudyCommands();
    void addReaderCommands();
    QWidget* makeOverview();
    QWidget* makeDetails();
    QWidget* button(const char* command) const;
    void refresh();
    void listStudies();
    void showStudy();
    void enableCommands();
    void startAdjudication(const Study& study, Adjudication adjudication);
    /// Blinds the window with a reading or adjudication screen. `lock` marks the project as locked.
    template <class Screen>
    void showBlindScreen(Screen* screen, void (Screen::*savedSignal)(), const Study& study,
                         const std::function<void()>& lock);
    void stopReading(bool wasLocked);
    void showDifferences();
    std::optional<Study> study() const;
    std::optional<Id> reader() const;

    AppContext& context_;
    StudyActions actions_;
    QMenu* menu_;
    TeachingMenu* teachingMenu_ = nullptr;
    std::vector<std::pair<QAction*, Needs>> commands_;
    QStackedLayout* pages_;
    QListWidget* studies_;
    QLabel* introduction_;
    QWidget* details_ = nullptr;
    QLabel* name_;
    QLabel* description_;
    ResultTableView* readers_;
    ResultTableView* log_;
    QWidget* reading_ = nullptr; ///< the reading or adjudication screen
    std::vector<StudyReader> people_;
    std::string shownRevision_;
    bool closed_ = false;
    bool hasPublishedLabels_ = false;
    bool readable_ = false;
};

} // namespace pantomo
