#pragma once

#include <QList>
#include <QString>
#include <functional>

class QWidget;

/// The small dialogs of the Review workspace. Each opens over `parent`, returns at once and acts when it is accepted.
namespace pantomo {

class ReviewSession;

/// A FormDialog with these rows. It closes if another radiograph comes up, so that it never acts on the wrong
/// one.
void openForm(ReviewSession& session, QWidget* parent, const QString& title, const QString& hint,
              const QList<std::pair<QString, QWidget*>>& rows, const std::function<void()>& accept);

/// False, after telling the user why, if the open case is locked or nobody is logged in.
bool ensureEditable(ReviewSession& session);

/// A new number or kind for the selected tooth.
void askToRenumber(ReviewSession& session, QWidget* parent);
/// The tooth to merge into the selected one.
void askToMerge(ReviewSession& session, QWidget* parent);
/// The patient and the order of the open radiograph. `onSaved` runs after the dialog has closed.
void askForPatient(ReviewSession& session, QWidget* parent, const std::function<void()>& onSaved = {});
/// For a project without accounts. `onSaved` runs after the dialog has closed.
void askForReader(ReviewSession& session, QWidget* parent, const std::function<void()>& onSaved = {});

} // namespace pantomo
