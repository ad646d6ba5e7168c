#pragma once

#include "core/features/study/sampling.h"

#include <QWizard>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QProgressBar;
class QSpinBox;

namespace pantomo {

class AppContext;
class PlanEditor;
class ReadingPage;
class ResultTableView;
class SamplingPage;

/// From a name to a study. Its last page draws the cases and simulates the intervals before anything is stored, and
/// it stays open with all its entries if creating fails. It deletes itself when closed.
class StudyWizard : public QWizard {
    Q_OBJECT

public:
    StudyWizard(AppContext& context, QWidget* parent);
    ~StudyWizard() override;

    bool validateCurrentPage() override;
    void accept() override;
    bool isWorking() const;

signals:
    void created(qint64 study);

private:
    enum Page { Conditions, Cases, Models, Readers, Analysis, Summary };

    QWizardPage* makeConditionsPage();
    QWizardPage* makeReadersPage();
    QWizardPage* makeAnalysisPage();
    QWizardPage* makeSummaryPage();
    StudyDesign design() const;
    std::vector<Rater> people() const;
    QString problemOnPage() const;
    void showProblem(const QString& text);
    void preview();
    void updateComparison();
    using DesignTask = std::function<void(Project&, const StudyDesign&, const Progress&)>;
    /// Runs `task` in the background on the current design, with its model table read. It supersedes any other job.
    void startDesignJob(const QString& key, const QString& title, DesignTask task, std::function<void()> onSuccess);

    AppContext& context_;
    std::vector<StudyCondition> known_;
    QLineEdit* name_ = nullptr;
    QListWidget* conditions_ = nullptr;
    SamplingPage* sampling_;
    ReadingPage* readingPage_;
    QPlainTextEdit* experts_ = nullptr;
    QPlainTextEdit* students_ = nullptr;
    QSpinBox* practice_ = nullptr;
    QSpinBox* repeats_ = nullptr;
    QCheckBox* guide_ = nullptr;
    QCheckBox* toothNumber_ = nullptr;
    QCheckBox* locked_ = nullptr;
    QLineEdit* passphrase_ = nullptr;
    QLineEdit* passphraseAgain_ = nullptr;
    PlanEditor* plan_ = nullptr;
    QPlainTextEdit* summary_ = nullptr;
    ResultTableView* precision_ = nullptr;
    QProgressBar* progress_ = nullptr;
    QLabel* problem_;
    std::vector<std::string> comparisonKey_; ///< the models, arms and scale that `plan_` was set up for
};

} // namespace pantomo
