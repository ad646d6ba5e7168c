#pragma once

class QWidget;

/// The dialogs that edit, sign and print the open case's report. Each opens over `parent` and returns at once.
namespace pantomo {

class ReviewSession;

void askForImpression(ReviewSession& session, QWidget* parent);
/// `index` counts in notesOf(). An emptied note is removed.
void askToEditNote(ReviewSession& session, QWidget* parent, int index);
void deleteNote(ReviewSession& session, int index);
void askToLabelAnnotation(ReviewSession& session, QWidget* parent, int number);
void deleteAnnotation(ReviewSession& session, int number);

/// Shows the patient and the whole report, and signs or submits it. It first asks for a missing patient or account.
void askToSign(ReviewSession& session, QWidget* parent);

void askForReportSettings(ReviewSession& session, QWidget* parent);
/// Prepares the pages in the background, then shows them in a dialog from which they can be printed.
void showReportPreview(ReviewSession& session, QWidget* parent);

} // namespace pantomo
