#include "ui/labels/outline_agreement_dialog.h"

#include "core/base/message.h"
#include "core/features/agreement/outlines/outline_agreement.h"
#include "core/project/storage/blind_outlining.h"
#include "ui/charts/table_view.h"
#include "ui/common/form_fields.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/common/project_job.h"
#include "ui/common/theme.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QTabWidget>
#include <QTableView>

namespace pantomo {

OutlineAgreementDialog::OutlineAgreementDialog(AppContext& context, QWidget* parent)
    : QDialog(parent), context_(context), notice_(theme::label({}, theme::Role::Notice)), tables_(new QTabWidget) {
    setObjectName("outlineAgreement");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Agreement on outlines and numbering"));
    notice_->setWordWrap(true);
    tables_->setObjectName("outlineTables");
    for (const QString& title : {tr("Annotators"), tr("By tooth"), tr("By radiograph")})
        tables_->addTab(new ResultTableView, title);
    static_cast<ResultTableView*>(tables_->widget(0))->setNotesVisible(true); // they count the excluded annotations
    const auto* radiographs = static_cast<ResultTableView*>(tables_->widget(2));
    connect(radiographs->view(), &QTableView::activated, this, [this, radiographs](const QModelIndex& index) {
        emit context_.reviewRequested(toQt(radiographs->table().rows().at(index.row()).cells.front().text).toLongLong(),
                                      0);
    });
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(createSettings());
    layout->addWidget(notice_);
    layout->addWidget(tables_, 1);
    layout->addLayout(createConsensusRow());
    connect(&context, &AppContext::projectAboutToClose, this, &QDialog::reject);
    resize(1080, 640);
    refreshResults();
}

QLayout* OutlineAgreementDialog::createSettings() {
    auto* form = new QFormLayout;
    const auto start = getBlindStart(context_.project());
    blindStart_ =
        addChoice(form, tr("&Blind outlining"), "blindStart",
                  {tr("Off: readers see the latest outlines"), tr("On: each reader starts from an empty image"),
                   tr("On: each reader starts from the model's outlines")},
                  start ? 1 + static_cast<int>(*start) : 0);
    annotators_ = addField(form, tr("&Annotators"), "annotators", new QListWidget);
    annotators_->setFlow(QListView::LeftToRight);
    annotators_->setWrapping(true);
    annotators_->setResizeMode(QListView::Adjust);
    annotators_->setSpacing(3);
    annotators_->setFixedHeight(4 * fontMetrics().height());
    const std::vector<Annotator> annotators = listAnnotators(context_.project());
    const std::vector<std::string> defaults = getDefaultAnnotators(annotators);
    for (const Annotator& annotator : annotators) {
        auto* item = new QListWidgetItem(
            QString("%1 (%2)").arg(toQt(annotator.name), QString::number(annotator.radiographCount)), annotators_);
        item->setData(Qt::UserRole, toQt(annotator.name));
        item->setCheckState(std::ranges::contains(defaults, annotator.name) ? Qt::Checked : Qt::Unchecked);
    }
    includesUnblinded_ = new QCheckBox(tr("Also use outlines that are &unfinished or were not drawn blind"));
    includesUnblinded_->setObjectName("includeUnblinded");
    form->addRow(QString(), includesUnblinded_);
    connect(blindStart_, &QComboBox::currentIndexChanged, this, &OutlineAgreementDialog::changeBlindStart);
    connect(annotators_, &QListWidget::itemChanged, this, &OutlineAgreementDialog::refreshResults);
    connect(includesUnblinded_, &QCheckBox::toggled, this, &OutlineAgreementDialog::refreshResults);
    return form;
}

QLayout* OutlineAgreementDialog::createConsensusRow() {
    auto* row = new QHBoxLayout;
    const auto addColumn = [row] {
        auto* form = new QFormLayout;
        row->addLayout(form);
        return form;
    };
    method_ = addChoice(addColumn(), tr("Consensus &method"), "consensusMethod", {tr("Majority"), "STAPLE"});
    tieBreaker_ = addChoice(addColumn(), tr("&Tie-breaker"), "tieBreaker", {});
    tieBreaker_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    save_ = new QPushButton(tr("&Save the consensus as the project's teeth"));
    save_->setObjectName("saveConsensus");
    save_->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    row->addWidget(save_);
    row->addWidget(buttons, 1);
    connect(save_, &QPushButton::clicked, this, &OutlineAgreementDialog::startConsensus);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    return row;
}

AnnotationSelection OutlineAgreementDialog::getSelection() const {
    AnnotationSelection selection{.includesUnblinded = includesUnblinded_->isChecked()};
    for (int row = 0; row < annotators_->count(); ++row)
        if (annotators_->item(row)->checkState() == Qt::Checked)
            selection.annotators.push_back(annotators_->item(row)->data(Qt::UserRole).toString().toStdString());
    return selection;
}

void OutlineAgreementDialog::changeBlindStart() {
    const int index = blindStart_->currentIndex();
    context_.attempt([&] {
        setBlindStart(context_.project(),
                      index == 0 ? std::nullopt : std::optional(static_cast<BlindStart>(index - 1)));
    });
    context_.notifyChanged();
    refreshResults();
}

void OutlineAgreementDialog::refreshResults() {
    const AnnotationSelection selection = getSelection();
    const QString previousTieBreaker = tieBreaker_->currentData().toString();
    tieBreaker_->clear();
    tieBreaker_->addItem(tr("None: skip radiographs with a tie"), QString());
    for (const std::string& name : selection.annotators)
        tieBreaker_->addItem(toQt(name), toQt(name));
    tieBreaker_->setCurrentIndex(std::max(0, tieBreaker_->findData(previousTieBreaker)));
    save_->setEnabled(false);
    tables_->setEnabled(false);
    notice_->setText(tr("Agreement needs two annotators. Turn on blind outlining, let each reader outline the same "
                        "radiographs in Review, and have them choose Data > Mark my outlines as finished."));
    notice_->setVisible(selection.annotators.size() < 2);
    if (selection.annotators.size() < 2)
        return context_.jobs().cancel(this, "agreement");

    const auto agreement = std::make_shared<OutlineAgreement>();
    const auto showResults = [this, agreement] {
        int index = 0;
        for (ResultTable& table : makeOutlineTables(*agreement))
            static_cast<ResultTableView*>(tables_->widget(index++))->setTable(std::move(table));
        tables_->setEnabled(true);
        save_->setEnabled(agreement->overall.radiographCount > 0);
    };
    context_.jobs().start({.title = tr("Comparing outlines"),
                           .owner = this,
                           .kind = Jobs::Kind::Refresh,
                           .key = "agreement",
                           .onSuccess = showResults},
                          [agreement, selection, directory = context_.project().folder()](const Progress& progress) {
                              Project project = Project::open(directory);
                              *agreement = measureOutlineAgreement(project, selection, {}, progress);
                          });
}

void OutlineAgreementDialog::startConsensus() {
    const ConsensusRequest request{getSelection(), static_cast<FusionMethod>(method_->currentIndex()),
                                   tieBreaker_->currentData().toString().toStdString()};
    QWidget* owner = parentWidget(); // the job outlives this dialog
    startProjectJob<ImportSummary>(
        context_, tr("Saving"), owner,
        [request](Project& project, const Progress& progress, const Failed& /*onError*/) {
            return saveConsensus(project, request, progress);
        },
        [&context = context_, owner](const ImportSummary& summary) {
            context.notifyChanged();
            showImportSummary(owner, summary);
        });
}

} // namespace pantomo
