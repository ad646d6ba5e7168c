#include "ui/agreement/agreement_workspace.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/study_export.h"
#include "ui/agreement/case_gallery.h"
#include "ui/agreement/live_results.h"
#include "ui/agreement/power_dialog.h"
#include "ui/agreement/result_pages.h"
#include "ui/charts/chart_files.h"
#include "ui/charts/chart_view.h"
#include "ui/common/action_button.h"
#include "ui/common/project_job.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QStandardItemModel>

namespace pantomo {

AgreementWorkspace::AgreementWorkspace(AppContext& context)
    : context_(context), live_(new LiveResults(context, this)), menu_(new QMenu(tr("&Agreement"), this)),
      studies_(new QComboBox), standard_(new QComboBox), working_(theme::label({}, theme::Role::Muted)),
      caveats_(theme::label({}, theme::Role::Notice)), outcome_(theme::label({}, theme::Role::Title)),
      outcomeDetail_(theme::label({})), empty_(theme::label({}, theme::Role::Muted)), pages_(new ResultPages) {
    caveats_->setObjectName("caveats");
    outcome_->setObjectName("primaryOutcome");
    pages_->setObjectName("resultPages");
    outcomeDetail_->setObjectName("primaryDetail");
    for (QLabel* label : {outcome_, outcomeDetail_, caveats_}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    empty_->setAlignment(Qt::AlignCenter);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeHeader());
    layout->addWidget(outcome_);
    layout->addWidget(outcomeDetail_);
    layout->addWidget(caveats_);
    layout->addWidget(pages_, 1);
    layout->addWidget(empty_, 1);
    setDefaultFocus(studies_);

    connect(&context_, &AppContext::projectChanged, this, &AgreementWorkspace::refresh);
    connect(studies_, &QComboBox::currentIndexChanged, this, &AgreementWorkspace::refresh);
    connect(standard_, &QComboBox::currentIndexChanged, this, &AgreementWorkspace::showResults);
    connect(live_, &LiveResults::changed, this, &AgreementWorkspace::showResults);
    connect(pages_, &ResultPages::casesRequested, this, &AgreementWorkspace::showCases);
    connect(pages_, &ResultPages::saveRequested, this, &AgreementWorkspace::saveOne);
}

QWidget* AgreementWorkspace::makeHeader() {
    studies_->setObjectName("agreementStudy");
    studies_->setAccessibleName(tr("Study"));
    studies_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    studies_->setMaximumWidth(360);
    standard_->setObjectName("standard");
    standard_->setAccessibleName(tr("Reference standard"));
    for (std::size_t index = 0; index < standardCount; ++index)
        standard_->addItem(toQt(describe(static_cast<Standard>(index))));
    QAction* disputes = menu_->addAction(tr("Experts' disagreements…"), Qt::CTRL | Qt::Key_D, this, [this] {
        showCases({CaseQuery::Kind::Disputed, live_->results()->ratings.getBaselineMembers(Group::Expert)});
    });
    disputes->setObjectName("showDisagreements");
    QAction* exporting = menu_->addAction(tr("Export report, charts and data…"), Qt::CTRL | Qt::Key_E, this,
                                          &AgreementWorkspace::exportAll);
    exporting->setObjectName("exportStudy");
    menu_->addAction(tr("Sample size and power…"), this, [this] { (new PowerDialog(context_, this))->open(); })
        ->setObjectName("showPower");

    auto* header = new QWidget;
    auto* layout = new QHBoxLayout(header);
    layout->setContentsMargins({});
    layout->addWidget(theme::label(tr("Study")));
    layout->addWidget(studies_);
    layout->addWidget(theme::label(tr("scored against")));
    layout->addWidget(standard_);
    layout->addWidget(working_, 1);
    layout->addWidget(buttonFor(disputes));
    layout->addWidget(buttonFor(exporting));
    return header;
}

void AgreementWorkspace::showEvent(QShowEvent* event) {
    Workspace::showEvent(event);
    refresh();
}

void AgreementWorkspace::hideEvent(QHideEvent* event) {
    Workspace::hideEvent(event);
    lookedAt_ = 0;
}

Id AgreementWorkspace::study() const {
    return studies_->currentData().toLongLong();
}

void AgreementWorkspace::listStudies() {
    const std::vector<StudyRecord> records = StudyStore::all(context_.project());
    if (std::ssize(records) == studies_->count() &&
        (records.empty() || studies_->itemData(studies_->count() - 1) == qint64{records.back().id}))
        return;
    const QSignalBlocker quiet(studies_);
    const qint64 before = study();
    studies_->clear();
    for (const StudyRecord& record : records)
        studies_->addItem(toQt(record.name), qint64{record.id});
    const int kept = studies_->findData(before);
    studies_->setCurrentIndex(kept >= 0 ? kept : studies_->count() - 1);
}

void AgreementWorkspace::refresh() {
    if (!isVisible())
        return;
    context_.attempt([&] {
        listStudies();
        if (study() == 0) {
            live_->clear();
            return;
        }
        if (lookedAt_ != study() && Study(context_.project(), study()).logResultsAccess(ResultsAccess::AgreementPage))
            lookedAt_ = study();
        live_->update(study());
    });
}

void AgreementWorkspace::showResults() {
    const std::shared_ptr<const Results> results = live_->results();
    for (QAction* action : menu_->actions())
        action->setEnabled(results != nullptr || action->objectName() == "showPower");
    empty_->setText(study() == 0 ? tr("There is no study yet. Create one, or import ratings, under Studies.")
                                 : tr("Loading…"));
    empty_->setVisible(!results);
    pages_->setVisible(results != nullptr);
    working_->setText(results && !live_->isSettled() ? tr("Computing intervals…") : QString());
    caveats_->setText(results ? toQt(joined(results->caveats(), "  ·  ")) : QString());
    if (results)
        showOutcome(*results);
    for (QLabel* label : {caveats_, outcome_, outcomeDetail_})
        label->setVisible(results && !label->text().isEmpty());
    if (!results)
        return;
    const QSignalBlocker quiet(standard_);
    if (std::exchange(standardStudy_, study()) != study())
        standard_->setCurrentIndex(static_cast<int>(results->mainStandard));
    const bool labelled = results->standards().back() == Standard::Labels;
    constexpr int labels = static_cast<int>(Standard::Labels);
    static_cast<QStandardItemModel*>(standard_->model())->item(labels)->setEnabled(labelled);
    if (!labelled && standard_->currentIndex() == labels)
        standard_->setCurrentIndex(0);
    pages_->setResults(results, static_cast<Standard>(standard_->currentIndex()));
}

void AgreementWorkspace::showOutcome(const Results& results) {
    // While the primary comparison is pending, the study's previous outcome stays, dimmed, so the page does not jump.
    outcome_->setEnabled(!results.isPrimaryPending);
    outcomeDetail_->setEnabled(!results.isPrimaryPending);
    if (results.isPrimaryPending && standardStudy_ == study())
        return;
    const Outcome outcome = describeOutcome(results);
    outcome_->setText(toQt(outcome.headline));
    outcomeDetail_->setText(toQt(outcome.detail));
}

void AgreementWorkspace::showCases(const CaseQuery& query) {
    context_.attempt([&] {
        (new CaseGallery(context_, study(), *live_->results(), query, CaseGallery::Audience::Coordinator, this))
            ->open();
    });
}

void AgreementWorkspace::saveOne(const Chart& chart) {
    context_.attempt([&] { askAndSaveChart(chart, this); });
}

void AgreementWorkspace::exportAll() {
    const QString chosen = QFileDialog::getExistingDirectory(this, tr("Choose a folder for the export"));
    if (chosen.isEmpty())
        return;
    startProjectJob<QString>(
        context_, tr("Exporting"), this,
        [id = study(), chosen](Project& project, const Progress& progress, const Failed&) {
            Study exported(project, id);
            exportStudy(exported, pathFromQt(chosen), progress);
            return tr("The report is %1").arg(QDir(chosen).filePath("report.html"));
        },
        std::bind_front(&AppContext::showStatus, &context_));
}

} // namespace pantomo
