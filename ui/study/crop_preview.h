#pragma once

#include "core/features/study/case_replacement.h"

#include <QDialog>

class QLabel;
class QListWidget;
class QPushButton;

namespace pantomo {

class AppContext;
class ReadingView;

/// Shows a study's images as readers will see them, and replaces or removes cases until the protocol freezes. It shows
/// no stratum, prediction or label, since the coordinator may be a reader too. It deletes itself when closed.
class CropPreview : public QDialog {
    Q_OBJECT

public:
    CropPreview(AppContext& context, const Study& study, QWidget* parent);

private:
    QPushButton* makeButton(const char* name, const QString& text, const std::function<void()>& action);
    void listCases();
    void showCase();
    void chooseReplacement();
    void startReplacement(const CaseChoice& choice);
    void showProblem(const QString& text);

    AppContext& context_;
    Study study_;
    Protocol protocol_;
    std::vector<StudyCase> cases_; ///< by row; the first case of each whole radiograph
    QListWidget* list_;
    ReadingView* view_;
    QLabel* problem_;
    QPushButton* replace_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* wholeImage_ = nullptr;
};

} // namespace pantomo
