#include "ui/shell/main_window.h"

#include "core/base/qt/convert.h"
#include "core/features/study/lock.h"
#include "ui/common/theme.h"
#include "ui/common/workspace.h"
#include "ui/pacs/pacs_controller.h"
#include "ui/shell/activity_bar.h"
#include "ui/shell/layout_memory.h"
#include "ui/shell/menus.h"
#include "ui/shell/message_bar.h"
#include "ui/shell/opener.h"
#include "ui/shell/preferences.h"
#include "ui/shell/welcome_page.h"
#include "ui/study/study_workspace.h"
#include "ui/study/window_lock.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTextDocument>

namespace pantomo {

MainWindow::MainWindow()
    : pages_(entries_.size()), opener_(new Opener(context_, this)), messages_(new MessageBar),
      stack_(new QStackedWidget) {
    setWindowTitle("Pantomo");
    setAcceptDrops(true);
    fileMenu_ = makeFileMenu(context_, *opener_, this);
    settingsMenu_ = makeSettingsMenu(context_, this);
    helpMenu_ = makeHelpMenu(this);
    showMenus(nullptr);
    stack_->addWidget(new WelcomePage(*fileMenu_, *opener_));
    header_ = makeHeader();
    header_->hide();

    auto* central = new QWidget;
    auto* layout = new QVBoxLayout(central);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(header_);
    layout->addWidget(messages_);
    layout->addWidget(stack_, 1);
    setCentralWidget(central);
    makeStatusBar();
    new PacsController(context_, this);

    connect(&context_, &AppContext::projectAboutToClose, this, &MainWindow::closePages);
    connect(&context_, &AppContext::projectOpened, this, &MainWindow::showProject);
    connect(&context_, &AppContext::errorRaised, this, &MainWindow::showError);
    connect(&context_, &AppContext::blindedChanged, this, &MainWindow::setBlinded);
    connect(&context_, &AppContext::reviewRequested, this, [this](qint64 radiograph, int tooth) {
        if (Workspace* review = context_.isBlinded() ? nullptr : showPage(0))
            review->showRadiograph(radiograph, tooth);
    });
    new WindowLock(context_, stack_);
    context_.askBeforeLeaving([this] { return mayStopWork(); });
    // The screen's room must hold the window's frame too, whose size is not known yet.
    resize(QSize(1440, 860).boundedTo(screen()->availableSize() - QSize(8, 40)));
    restoreGeometry(QSettings().value("geometry").toByteArray());
}

// The pages refer to the context, which would otherwise be destroyed before them.
MainWindow::~MainWindow() {
    context_.disconnect(this);
    delete findChild<PacsController*>();
    closePages();
}

QWidget* MainWindow::makeHeader() {
    tabs_ = new QTabBar;
    tabs_->setDrawBase(false);
    tabs_->setAccessibleName(tr("Workspaces"));
    for (const WorkspaceEntry& entry : entries_) {
        const int index = tabs_->addTab(entry.title);
        const QKeySequence keys(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index));
        tabs_->setTabToolTip(index, keys.toString(QKeySequence::NativeText));
        tabs_->addAction(tr("Go to %1").arg(entry.title), keys, this, [this, index] { showPage(index); });
    }
    connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::showPage);
    projectName_ = theme::label({}, theme::Role::Muted);
    syntheticMark_ = theme::label(tr("Demo: synthetic images and simulated readers"), theme::Role::Notice);

    auto* header = new QWidget;
    auto* layout = new QHBoxLayout(header);
    layout->setContentsMargins(4, 0, 10, 0);
    layout->addWidget(tabs_);
    layout->addStretch();
    layout->addWidget(syntheticMark_, 0, Qt::AlignVCenter);
    layout->addWidget(projectName_);
    return header;
}

void MainWindow::makeStatusBar() {
    auto* jobs = new ActivityBar;
    connect(&context_.jobs(), &Jobs::progressChanged, jobs, &ActivityBar::setProgress);
    connect(jobs, &ActivityBar::cancelRequested, &context_.jobs(), &Jobs::cancelNewest);
    auto* analysis = new ActivityBar;
    connect(&context_.analysis(), &AnalysisQueue::progressChanged, analysis, [analysis](int done, int total) {
        analysis->setProgress(done < total ? tr("Analysing") : QString(), done, total);
    });
    connect(analysis, &ActivityBar::cancelRequested, &context_.analysis(), &AnalysisQueue::cancel);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(6, 0, 8, 0);
    statusBar()->addPermanentWidget(jobs);
    statusBar()->addPermanentWidget(analysis);
    statusBar()->addPermanentWidget(theme::label(tr("Research software, not a medical device"), theme::Role::Muted));
    jobs->hide();
    analysis->hide();
    connect(&context_, &AppContext::statusRaised, this, [this](const QString& text) {
        constexpr int milliseconds = 6000;
        statusBar()->showMessage(text, milliseconds);
    });
}

void MainWindow::open(const std::vector<Path>& paths) {
    opener_->open(paths);
}

QStringList MainWindow::errors() const {
    return messages_->messages();
}

Workspace* MainWindow::showWorkspace(const QString& id) {
    return showPage(static_cast<int>(std::ranges::find(entries_, id, &WorkspaceEntry::id) - entries_.begin()));
}

Workspace* MainWindow::showPage(int index) {
    Workspace*& page = pages_.at(index);
    if (page == nullptr && !context_.attempt([&] {
            page = entries_[index].make(context_);
            rememberSplitters(page, entries_[index].id);
            stack_->addWidget(page);
        }))
        return nullptr;
    const QSignalBlocker quiet(tabs_);
    tabs_->setCurrentIndex(index);
    stack_->setCurrentWidget(page);
    page->setFocus();
    showMenus(page);
    return page;
}

void MainWindow::showMenus(Workspace* page) {
    menuBar()->clear();
    if (context_.isBlinded())
        return; // a menu's shortcuts work even while the bar is hidden
    menuBar()->addMenu(fileMenu_);
    for (QMenu* menu : page != nullptr ? page->menus() : QList<QMenu*>())
        menuBar()->addMenu(menu);
    menuBar()->addMenu(settingsMenu_);
    menuBar()->addMenu(helpMenu_);
}

void MainWindow::showProject() {
    const Path& folder = context_.project().folder();
    const bool synthetic = context_.project().isSynthetic();
    setWindowTitle(pathToQt(folder.filename()) + " – Pantomo");
    projectName_->setText(pathToQt(folder.filename()));
    projectName_->setToolTip(Qt::convertFromPlainText(pathToQt(folder)));
    projectName_->setVisible(!synthetic);
    syntheticMark_->setVisible(synthetic);
    header_->show();
    if (!activeReader(context_.project()))
        showPage(0);
    else if (auto* studies = qobject_cast<StudyWorkspace*>(showWorkspace("study")))
        context_.attempt([&] { studies->startReading(*activeReader(context_.project())); });
}

void MainWindow::closePages() {
    showMenus(nullptr);
    for (Workspace*& page : pages_)
        delete std::exchange(page, nullptr);
}

// A message may name a patient's file, so it waits until a blinded reader has left.
void MainWindow::showError(const QString& text) {
    if (context_.isBlinded())
        withheldMessages_ << text;
    else
        messages_->add(text);
}

void MainWindow::setBlinded(bool blinded) {
    header_->setVisible(!blinded);
    menuBar()->setVisible(!blinded);
    statusBar()->setVisible(!blinded);
    setAcceptDrops(!blinded);
    showMenus(qobject_cast<Workspace*>(stack_->currentWidget()));
    if (blinded)
        withheldMessages_ = messages_->take();
    else
        for (const QString& text : std::exchange(withheldMessages_, {}))
            messages_->add(text);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    std::vector<Path> paths;
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            paths.push_back(pathFromQt(url.toLocalFile()));
    open(paths);
}

bool MainWindow::mayStopWork() {
    const auto isWorking = [](const Workspace* page) { return page != nullptr && page->isWorking(); };
    return (!context_.jobs().hasWork() && std::ranges::none_of(pages_, isWorking)) ||
           QMessageBox::question(this, "Pantomo", tr("Work is still running in this project. Stop it?"),
                                 QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!mayStopWork())
        return event->ignore();
    QSettings().setValue("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace pantomo
