#pragma once

#include <QKeySequence>
#include <QObject>
#include <functional>

class QAction;
class QMenu;

namespace pantomo {

class CasePanel;
class CaseView;
class PriorPane;
class ReviewSession;
class ToothChart;
class ToothPanel;
class WorklistPanel;

/// The parts of the Review workspace that its actions work on.
struct ReviewParts {
    QWidget* workspace;
    ReviewSession* session;
    WorklistPanel* worklist;
    CaseView* view;
    PriorPane* prior;
    ToothPanel* tooth;
    ToothChart* chart;
    CasePanel* report;
};

/// Fills one menu with actions whose keys work throughout the workspace. Each has an object name, by which the tool
/// bar and tests find it.
class MenuBuilder {
public:
    MenuBuilder(const QString& title, QWidget* workspace);

    QMenu* menu() const { return menu_; }
    MenuBuilder submenu(const QString& title) const;
    void separator() const;

    QAction* add(const char* name, const QString& text, const QList<QKeySequence>& keys,
                 const std::function<void()>& run) const;
    /// `set` is called at once if it starts as on.
    QAction* toggle(const char* name, const QString& text, const QList<QKeySequence>& keys, bool on,
                    const std::function<void(bool)>& set) const;

private:
    QWidget* workspace_;
    QMenu* menu_;
};

/// Keeps actions enabled only while a radiograph is open and `test`, if there is one, holds.
void enableWhen(ReviewSession& session, const QList<QAction*>& actions, const std::function<bool()>& test = {});

QMenu* makeEditMenu(const ReviewParts& parts);
QMenu* makeViewMenu(const ReviewParts& parts);
QMenu* makeReviewMenu(const ReviewParts& parts);
QMenu* makeReportMenu(const ReviewParts& parts);
QMenu* makeExchangeMenu(const ReviewParts& parts);

} // namespace pantomo
