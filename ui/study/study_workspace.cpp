#include "ui/study/study_workspace.h"

#include "core/base/qt/convert.h"
#include "core/features/agreement/overview.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/lock.h"
#include "core/features/study/package.h"
#include "core/formats/tables/csv.h"
#include "ui/agreement/case_gallery.h"
#include "ui/charts/table_view.h"
#include "ui/common/action_button.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/study/adjudication_screen.h"
#include "ui/study/crop_preview.h"
#include "ui/study/reading_screen.h"
#include "ui/study/study_wizard.h"
#include "ui/teaching/teaching_menu.h"

#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QStackedLayout>
#include <QTableView>
#include <format>

namespace pantomo {

StudyWorkspace::StudyWorkspace(AppContext& context)
    : context_(context), actions_(context, this), menu_(new QMenu(tr("&Study"), this)),
      pages_(new QStackedLayout(this)), studies_(new QListWidget),
      introduction_(theme::label(tr("In a study, experts and students label the same teeth without seeing the model's "
                                    "answers or each other's.\nTheir agreement then shows under Agreement.\n\nBegin "
                                    "with New study, or import ratings that were collected elsewhere."),
                                 theme::Role::Muted)),
      name_(theme::label({}, theme::Role::Title)), description_(theme::label({})), readers_(new ResultTableView),
      log_(new ResultTableView) {
    teachingMenu_ = new TeachingMenu(context_, [this] { return study(); }, this);
    addStudyCommands();
    addReaderCommands();
    pages_->addWidget(makeOverview());
    setDefaultFocus(studies_);
    connect(&context_, &AppContext::projectChanged, this, &StudyWorkspace::refresh);
    connect(studies_, &QListWidget::currentRowChanged, this, [this] { context_.attempt([this] { showStudy(); }); });
    connect(readers_->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &StudyWorkspace::enableCommands);
    connect(readers_->view(), &QTableView::activated, this,
            [this] { findChild<QAction*>(closed_ ? "showDifferences" : "startReading")->trigger(); });
}

// The dialogs refer to actions_, and the reading screen to the project.
StudyWorkspace::~StudyWorkspace() {
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    if (reading_ != nullptr)
        context_.setBlinded(false);
}

QList<QMenu*> StudyWorkspace::menus() {
    return {menu_, teachingMenu_};
}

QAction* StudyWorkspace::addCommand(const char* name, const QString& text, Needs needs, std::function<void()> action,
                                    const QKeySequence& keys) {
    QAction* command =
        menu_->addAction(text, keys, this, [this, action = std::move(action)] { context_.attempt(action); });
    command->setObjectName(name);
    commands_.emplace_back(command, needs);
    return command;
}

void StudyWorkspace::addStudyCommands() {
    addCommand(
        "newStudy", tr("New study…"), Needs::Nothing,
        [this] {
            auto* wizard = new StudyWizard(context_, this);
            connect(wizard, &StudyWizard::created, &context_, &AppContext::notifyChanged);
            wizard->open();
        },
        Qt::CTRL | Qt::Key_T);
    addCommand("importRatings", tr("Import ratings…"), Needs::Nothing, [this] {
        const QString file = QFileDialog::getOpenFileName(
            this, tr("Import ratings"), {}, tr("Tables (%1);;All files (*)").arg(toQt(TableReader::getFilePatterns())));
        if (!file.isEmpty())
            actions_.importRatings(file, study());
    });
    addCommand("previewCases", tr("Preview the cases…"), Needs::Images,
               [this] { (new CropPreview(context_, *study(), this))->open(); });
    addCommand("importModel", tr("Add a model from a table…"), Needs::Images,
               [this] { actions_.importModel(*study()); });
    addCommand("exportKey", tr("Save the case key…"), Needs::Study, [this] { actions_.exportKey(*study()); });
    addCommand("adjudicate", tr("Adjudicate ties…"), Needs::OpenStudy, [this] {
        actions_.chooseAdjudicator(*study(), std::bind_front(&StudyWorkspace::startAdjudication, this, *study()));
    });
    addCommand("consensusLabels", tr("Use the consensus as training labels…"), Needs::ClosedStudy,
               [this] { actions_.toggleConsensusLabels(*study()); });
    addCommand("amendStudy", tr("Amend the analysis…"), Needs::Study, [this] { actions_.amend(*study()); });
    addCommand("changePassphrase", tr("Change the passphrase…"), Needs::Study,
               [this] { actions_.changePassphrase(*study()); });
    addCommand("closeStudy", tr("Close the study"), Needs::Study, [this] { actions_.toggleClosed(*study()); });
    addCommand("deleteStudy", tr("Delete the study…"), Needs::Study, [this] { actions_.remove(*study()); });
    menu_->addSeparator();
}

void StudyWorkspace::addReaderCommands() {
    addCommand(
        "startReading", tr("Start reading"), Needs::ReaderToRead, [this] { startReading(*reader()); },
        Qt::CTRL | Qt::Key_R);
    addCommand("addReader", tr("Add reader…"), Needs::OpenStudy, [this] { actions_.addReader(*study()); });
    addCommand("removeReader", tr("Remove reader") + "…", Needs::Reader,
               [this] { actions_.removeReader(*study(), *reader()); });
    addCommand("excludeReader", tr("Exclude reader…"), Needs::Reader,
               [this] { actions_.toggleExclusion(*study(), *reader()); });
    addCommand("showDifferences", tr("Differences from the experts…"), Needs::ReaderOfClosedStudy,
               [this] { showDifferences(); });
    menu_->addSeparator();
    const QString filter = tr("Replies (*.json *%1);;All files (*)").arg(toQt(packageExtension));
    addCommand("makePackage", tr("Make package…"), Needs::ReaderToRead,
               [this] { actions_.makePackage(*study(), *reader()); });
    addCommand("mergePackages", tr("Merge packages…"), Needs::OpenStudy, [this, filter] {
        actions_.mergePackages(QFileDialog::getOpenFileNames(this, tr("Merge returned packages"), {}, filter));
    });
}

QWidget* StudyWorkspace::button(const char* command) const {
    return buttonFor(findChild<QAction*>(command));
}

QWidget* StudyWorkspace::makeOverview() {
    studies_->setObjectName("studies");
    studies_->setAccessibleName(tr("Studies"));
    studies_->setFixedWidth(230);
    studies_->setSpacing(2);
    introduction_->setAlignment(Qt::AlignCenter);
    introduction_->setWordWrap(true);
    QWidget* create = button("newStudy");
    theme::setRole(create, theme::Role::Primary);
    auto* side = new QVBoxLayout;
    side->addWidget(create);
    side->addWidget(button("importRatings"));
    side->addWidget(studies_, 1);
    auto* overview = new QWidget;
    auto* layout = new QHBoxLayout(overview);
    layout->setSpacing(18);
    side->setSpacing(6);
    layout->addLayout(side);
    layout->addWidget(introduction_, 1);
    layout->addWidget(details_ = makeDetails(), 1);
    details_->hide(); // side by side, the two would widen the window
    return overview;
}

QWidget* StudyWorkspace::makeDetails() {
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    description_->setObjectName("studyDescription");
    description_->setWordWrap(true);
    readers_->setObjectName("readers");
    readers_->view()->setSelectionBehavior(QAbstractItemView::SelectRows);
    log_->setObjectName("studyLog");
    auto* heading = new QHBoxLayout;
    heading->addWidget(name_, 1);
    for (const char* command : {"previewCases", "adjudicate", "amendStudy", "closeStudy"})
        heading->addWidget(button(command));
    auto* buttons = new QHBoxLayout;
    for (const char* command : {"startReading", "addReader", "makePackage", "mergePackages", "showDifferences"})
        buttons->addWidget(button(command));
    theme::setRole(buttons->itemAt(0)->widget(), theme::Role::Primary);
    buttons->addWidget(teachingMenu_->createButton());
    buttons->addStretch();
    auto* details = new QWidget;
    auto* layout = new QVBoxLayout(details);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(heading);
    layout->addWidget(description_);
    layout->addWidget(readers_, 2);
    layout->addLayout(buttons);
    layout->addWidget(log_, 1);
    return details;
}

std::optional<Study> StudyWorkspace::study() const {
    const QListWidgetItem* item = studies_->currentItem();
    return item != nullptr ? std::optional(Study(context_.project(), item->data(Qt::UserRole).toLongLong()))
                           : std::nullopt;
}

std::optional<Id> StudyWorkspace::reader() const {
    const int row = readers_->view()->currentIndex().row();
    return row >= 0 && row < std::ssize(people_) ? std::optional(people_[row].id) : std::nullopt;
}

void StudyWorkspace::showEvent(QShowEvent* event) {
    Workspace::showEvent(event);
    refresh();
}

void StudyWorkspace::refresh() {
    if (isVisible() && reading_ == nullptr)
        context_.attempt([this] {
            listStudies();
            showStudy();
        });
}

/// A study that has just appeared becomes the current one.
void StudyWorkspace::listStudies() {
    const std::vector<StudyRecord> records = StudyStore::all(context_.project());
    const auto idAt = [this](int row) { return studies_->item(row)->data(Qt::UserRole).toLongLong(); };
    if (std::ssize(records) == studies_->count() &&
        (records.empty() || idAt(studies_->count() - 1) == records.back().id))
        return;
    const QSignalBlocker quiet(studies_);
    studies_->clear();
    for (const StudyRecord& record : records)
        (new QListWidgetItem(toQt(record.name), studies_))->setData(Qt::UserRole, qint64{record.id});
    studies_->setCurrentRow(studies_->count() - 1);
}

void StudyWorkspace::showStudy() {
    const std::optional<Study> shown = study();
    // Any write to the project leads here, and a large study takes a while to count.
    const std::string revision =
        shown ? std::format("{} {} {}", shown->id(), shown->store().history().size(), shown->store().revision())
              : "none";
    if (std::exchange(shownRevision_, revision) == revision)
        return;
    introduction_->setVisible(!shown);
    details_->setVisible(shown.has_value());
    people_.clear();
    if (shown) {
        people_ = shown->people();
        closed_ = shown->isClosed();
        hasPublishedLabels_ = shown->store().countPublishedLabels() > 0;
        readable_ = shown->store().hasCrops();
        name_->setText(studies_->currentItem()->text());
        description_->setText(toQt(describeStudy(*shown)));
        const int row = std::max(0, readers_->view()->currentIndex().row());
        readers_->setTable(progressTable(*shown));
        readers_->view()->selectRow(row < std::ssize(people_) ? row : 0);
        StudyHistory history = shown->history();
        std::ranges::reverse(history.log);
        log_->setTable(tables::log(history));
    }
    enableCommands();
}

void StudyWorkspace::enableCommands() {
    teachingMenu_->updateActions();
    const bool chosen = study().has_value();
    const bool person = reader().has_value();
    const std::array met = {true,
                            chosen,
                            chosen && !closed_,
                            person,
                            person && !closed_ && readable_,
                            person && closed_,
                            chosen && readable_,
                            chosen && closed_};
    for (const auto& [command, needs] : commands_)
        command->setEnabled(reading_ == nullptr && met[static_cast<std::size_t>(needs)]);
    const bool isExcluded = person && people_[readers_->view()->currentIndex().row()].exclusionReason;
    findChild<QAction*>("excludeReader")->setText(isExcluded ? tr("Include reader again…") : tr("Exclude reader…"));
    findChild<QAction*>("consensusLabels")
        ->setText(hasPublishedLabels_ ? tr("Withdraw the training labels…")
                                      : tr("Use the consensus as training labels…"));
    findChild<QAction*>("closeStudy")->setText(chosen && closed_ ? tr("Open the study again") : tr("Close the study"));
}

template <class Screen>
void StudyWorkspace::showBlindScreen(Screen* screen, void (Screen::*savedSignal)(), const Study& blinded,
                                     const std::function<void()>& lock) {
    delete std::exchange(reading_, screen);
    pages_->setCurrentIndex(pages_->addWidget(screen));
    enableCommands();
    context_.setBlinded(true);
    setDefaultFocus(screen);
    screen->setFocus();
    const bool hasLock = isLocked(blinded);
    // Another window may have unlocked the project in the meantime, so each answer locks it again.
    connect(screen, savedSignal, this, [this, lock, hasLock] {
        if (hasLock)
            context_.attempt(lock);
        context_.notifyChanged();
    });
    connect(screen, &Screen::leaveRequested, this, [this, blinded, hasLock] {
        context_.attempt([&] { actions_.unlock(blinded, [this, hasLock] { stopReading(hasLock); }); });
    });
    if (hasLock)
        lock();
}

void StudyWorkspace::startReading(Id person) {
    Project& project = context_.project();
    const Study read(project, StudyStore::studyOfReader(project, person).value_or(0));
    read.requireReleasedImages();
    auto reading = std::make_unique<ProjectReading>(read, person);
    showBlindScreen(
        new ReadingScreen(std::move(reading), tr("Thank you. All your answers are saved.\nPress Esc to leave.")),
        &ReadingScreen::answered, read, [&project, person] { setActiveReader(project, person); });
}

void StudyWorkspace::startAdjudication(const Study& adjudicated, Adjudication adjudication) {
    adjudicated.requireReleasedImages();
    showBlindScreen(new AdjudicationScreen(std::move(adjudication)), &AdjudicationScreen::decided, adjudicated,
                    [this, id = adjudicated.id()] { setActiveAdjudication(context_.project(), id); });
}

void StudyWorkspace::stopReading(bool wasLocked) {
    if (reading_ == nullptr)
        return;
    if (wasLocked)
        context_.attempt([this] { releaseProjectLock(context_.project()); });
    pages_->removeWidget(reading_);
    std::exchange(reading_, nullptr)->deleteLater();
    setDefaultFocus(studies_);
    context_.setBlinded(false);
    enableCommands();
    readers_->setFocus();
    context_.notifyChanged(); // which also applies a lock that another window holds
}

void StudyWorkspace::showDifferences() {
    Results results = Results::of(*study());
    const std::vector<Rater>& raters = results.ratings.raters();
    const std::size_t rater = std::ranges::find(raters, study()->reader(*reader()).name, &Rater::name) - raters.begin();
    (new CaseGallery(context_, study()->id(), std::move(results), {CaseQuery::Kind::Errors, {rater}},
                     CaseGallery::Audience::Student, this))
        ->open();
}

} // namespace pantomo
