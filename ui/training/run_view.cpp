#include "ui/training/run_view.h"

#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/training/curve_charts.h"
#include "core/features/training/grid_results.h"
#include "core/formats/models/model_manifest.h"
#include "ui/charts/chart_files.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDesktopServices>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>

namespace pantomo {
namespace {

enum Tab { Curves, Reconstructions, Mccs, Epochs, Trend };

QString timeLeft(double seconds) {
    const double minutes = std::ceil(seconds / 60);
    return minutes < 120 ? RunView::tr("about %1 min left").arg(minutes)
                         : RunView::tr("about %1 h left").arg(std::lround(minutes / 60));
}

} // namespace

RunView::RunView(AppContext& context)
    : context_(context), state_(theme::label({}, theme::Role::Heading)), data_(theme::label({}, theme::Role::Muted)),
      bar_(new QProgressBar), tabs_(new QTabWidget), stage_(new QComboBox), loss_(new ChartView), mcc_(new ChartView),
      mccTable_(new ResultTableView), epochTable_(new ResultTableView), trend_(new ChartView),
      reconstructions_(new QLabel) {
    state_->setObjectName("runState");
    data_->setWordWrap(true);
    bar_->setAccessibleName(tr("Progress of the run"));
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    mccTable_->setObjectName("table5");
    auto* folder = new QPushButton(tr("Open f&older"));
    connect(folder, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(pathToQt(run_->folder()))); });

    for (ChartView* view : {loss_, mcc_, trend_})
        connect(view, &ChartView::saveRequested, this,
                [this, view] { context_.attempt([&] { askAndSaveChart(view->chart(), this); }); });

    auto* pictures = new QWidget;
    auto* column = new QVBoxLayout(pictures);
    column->addWidget(theme::label(tr("For each crop type, from top to bottom: the autoencoder's input, its "
                                      "reconstruction, and the original crop."),
                                   theme::Role::Muted));
    column->addWidget(reconstructions_, 1, Qt::AlignTop);
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(tr("Reconstructions"));
    scroller->setWidget(pictures);
    scroller->setWidgetResizable(true);

    tabs_->setAccessibleName(tr("Results of the run"));
    tabs_->setDocumentMode(true);
    tabs_->tabBar()->setDrawBase(false);
    tabs_->addTab(makeCurves(), tr("Curves"));
    tabs_->addTab(scroller, tr("Reconstructions"));
    tabs_->addTab(mccTable_, tr("MCC"));
    tabs_->addTab(epochTable_, tr("Epochs"));
    tabs_->addTab(trend_, tr("MCC by frequency"));

    auto* top = new QHBoxLayout;
    top->addWidget(state_, 1);
    top->addWidget(folder);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 0, 0, 0);
    layout->addLayout(top);
    layout->addWidget(bar_);
    layout->addWidget(data_);
    layout->addWidget(tabs_, 1);

    poll_.setInterval(500);
    connect(&poll_, &QTimer::timeout, this, [this] {
        if (journal_.update())
            showProgress();
    });
}

QWidget* RunView::makeCurves() {
    stage_->setAccessibleName(tr("Network"));
    stage_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    loss_->setObjectName("loss");
    connect(stage_, &QComboBox::activated, this, &RunView::showCurves);
    auto* charts = new QHBoxLayout;
    charts->addWidget(loss_, 1);
    charts->addWidget(mcc_, 1);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(stage_, 0, Qt::AlignLeft);
    layout->addLayout(charts, 1);
    return page;
}

void RunView::showRun(const training::Run& run, bool running) {
    if (!run_ || run_->folder() != run.folder() || !exists(run.journal())) {
        journal_ = Journal(run.journal());
        stage_->clear();
    }
    run_ = run;
    running_ = running;
    running ? poll_.start() : poll_.stop();
    data_->setText(toQt(run.dataSummary()));
    journal_.update();
    showProgress();
    showReconstructions();
    context_.attempt([this] { showResults(); });
}

void RunView::showProgress() {
    const JournalEntry& latest = journal_.latest();
    const bool finished = run_->isFinished();
    QStringList parts = {toQt(run_->name())};
    if (finished)
        parts << tr("Finished. Compare it and make it active under Models.");
    else if (!running_)
        parts << tr("Stopped at %1%. It can be resumed.").arg(std::lround(100 * latest.done));
    else if (latest.stage.empty())
        parts << tr("Starting");
    else
        parts << toQt(training::stageTitle(latest.stage)) << tr("step %L1 of %L2").arg(latest.step).arg(latest.steps);
    if (running_ && !finished && latest.secondsLeft)
        parts << timeLeft(*latest.secondsLeft);
    state_->setText(parts.join(" · "));
    bar_->setValue(finished ? bar_->maximum() : static_cast<int>(latest.done * bar_->maximum()));

    // It moves on to each new network, unless the user is looking at an earlier one.
    const bool following = stage_->currentIndex() == stage_->count() - 1;
    const int known = stage_->count();
    for (const Journal::Curves& curves : journal_.stages())
        if (!curves.loss.empty() && stage_->findData(toQt(curves.stage)) < 0)
            stage_->addItem(toQt(training::stageTitle(curves.stage)), toQt(curves.stage));
    if (following)
        stage_->setCurrentIndex(stage_->count() - 1);
    if (stage_->count() != known)
        showReconstructions();
    showCurves();
}

void RunView::showCurves() {
    const std::string stage = stage_->currentData().toString().toStdString();
    const auto found = std::ranges::find(journal_.stages(), stage, &Journal::Curves::stage);
    const Journal::Curves curves = found == journal_.stages().end() ? Journal::Curves{{}, 1} : *found;
    loss_->setChart(training::lossChart(curves));
    mcc_->setChart(training::mccChart(curves));
    mcc_->setVisible(!run_->isSegmenter() && !stage.starts_with("autoencoder"));
    stage_->setVisible(stage_->count() > 0);
}

void RunView::showReconstructions() {
    constexpr int width = 800;
    QList<QImage> sheets;
    for (const char* file : {"reconstructions-less.png", "reconstructions-more.png"})
        if (const QImage sheet(pathToQt(run_->folder() / file)); !sheet.isNull())
            sheets << sheet.scaledToWidth(width, Qt::SmoothTransformation);
    tabs_->setTabVisible(Reconstructions, !sheets.isEmpty());
    if (sheets.isEmpty())
        return;
    const int pitch = sheets.front().height() + 16;
    QPixmap both(width, pitch * static_cast<int>(sheets.size()));
    both.fill(Qt::transparent);
    for (int index = 0; index < sheets.size(); ++index)
        QPainter(&both).drawImage(0, index * pitch, sheets[index]);
    reconstructions_->setPixmap(both);
}

void RunView::showResults() {
    const bool has = run_->isFinished() && !run_->isSegmenter();
    for (const Tab tab : {Mccs, Epochs, Trend})
        tabs_->setTabVisible(tab, has);
    if (!has)
        return;
    const nlohmann::json manifest = readManifest(run_->model());
    mccTable_->setTable(training::mccTable(manifest));
    epochTable_->setTable(training::epochTable(manifest));
    trend_->setChart(training::trendChart(manifest));
}

} // namespace pantomo
