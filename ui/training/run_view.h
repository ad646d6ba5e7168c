#pragma once

#include "core/features/training/run.h"
#include "core/formats/models/training_journal.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QProgressBar;
class QTabWidget;

namespace pantomo {

class AppContext;
class ChartView;
class ResultTableView;

/// One run's progress and curves as they grow, and its tables and pictures once it has them.
class RunView : public QWidget {
    Q_OBJECT

public:
    explicit RunView(AppContext& context);

    void showRun(const training::Run& run, bool running);

private:
    QWidget* makeCurves();
    void showProgress();
    void showCurves();
    void showResults();
    void showReconstructions();

    AppContext& context_;
    std::optional<training::Run> run_;
    bool running_ = false;
    Journal journal_;
    QTimer poll_;
    QLabel* state_;
    QLabel* data_;
    QProgressBar* bar_;
    QTabWidget* tabs_;
    QComboBox* stage_;
    ChartView* loss_;
    ChartView* mcc_;
    ResultTableView* mccTable_;
    ResultTableView* epochTable_;
    ChartView* trend_;
    QLabel* reconstructions_;
};

} // namespace pantomo
