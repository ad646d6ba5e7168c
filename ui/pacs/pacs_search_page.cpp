#include "core/imaging/dicom/network/dicom_client.h"
#include "ui/common/app_context.h"
#include "ui/common/form_fields.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"
#include "ui/pacs/pacs_controller.h"
#include "ui/pacs/pacs_dialog.h"
#include "ui/pacs/pacs_table.h"

#include <QCheckBox>
#include <QDate>
#include <QLabel>

namespace pantomo {
namespace {

class PacsSearchPage : public QWidget {
public:
    explicit PacsSearchPage(PacsController& controller)
        : controller_(controller), status_(theme::label({}, theme::Role::Muted)),
          results_(createPacsTable("pacsResults", tr("Studies"),
                                   {tr("Patient"), tr("Patient id"), tr("Birth date"), tr("Study date"),
                                    tr("Accession number"), tr("Modality"), tr("Description")})) {
        auto* left = new QFormLayout;
        patientName_ = addField(left, tr("Patient &name"), "pacsPatientName", new QLineEdit);
        patientId_ = addField(left, tr("Patient &id"), "pacsPatientId", new QLineEdit);
        accessionNumber_ = addField(left, tr("&Accession number"), "pacsAccession", new QLineEdit);
        auto* right = new QFormLayout;
        period_ = addChoice(right, tr("Study &date"), "pacsPeriod",
                            {tr("Any date"), tr("Today"), tr("Last 7 days"), tr("Last 30 days")});
        peer_ = addChoice(right, tr("&Peer"), "pacsPeer", {});
        auto* searchRow = new QHBoxLayout;
        searchRow->addStretch();
        search_ = addPacsButton(searchRow, "pacsSearch", tr("&Search"), [this] { startSearch(); });
        right->addRow(searchRow);
        for (QLineEdit* field : {patientName_, patientId_, accessionNumber_})
            connect(field, &QLineEdit::returnPressed, search_, &QPushButton::click);
        auto* criteria = new QHBoxLayout;
        criteria->addLayout(left, 3);
        criteria->addSpacing(16);
        criteria->addLayout(right, 2);

        auto* footer = new QHBoxLayout;
        status_->setObjectName("pacsStatus");
        status_->setWordWrap(true);
        footer->addWidget(status_, 1);
        includesPriors_ = new QCheckBox(tr("With the patient's &earlier panoramic radiographs"));
        includesPriors_->setObjectName("pacsPriors");
        includesPriors_->setChecked(true);
        footer->addWidget(includesPriors_);
        setFocusProxy(patientName_);
        QPushButton* retrieve = addPacsButton(footer, "pacsRetrieve", tr("&Retrieve"), [this] { retrieveSelection(); });
        theme::setRole(retrieve, theme::Role::Primary);
        results_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        enableWithSelection(results_, {retrieve});
        connect(results_, &QTreeWidget::itemActivated, retrieve, &QPushButton::click);
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(criteria);
        layout->addWidget(results_);
        layout->addLayout(footer);
        connect(&controller, &PacsController::stateChanged, this, [this] { refreshPeers(); });
        refreshPeers();
    }

private:
    void refreshPeers() {
        const PacsSettings& settings = controller_.getSettings();
        QStringList names;
        for (const DicomPeer& peer : settings.isActive() ? settings.peers : std::vector<DicomPeer>())
            names << toQt(peer.name);
        if (std::exchange(peerNames_, names) == names)
            return;
        peer_->clear();
        peer_->addItems(names);
        search_->setEnabled(!names.isEmpty());
        status_->setText(names.isEmpty() ? tr("Add a peer on the Settings tab first.") : QString());
    }

    void startSearch() {
        constexpr std::array dayCounts = {0, 1, 7, 30};
        const auto getText = [](const QLineEdit* field) { return field->text().trimmed().toStdString(); };
        StudyQuery query{getText(patientId_), getText(patientName_), getText(accessionNumber_)};
        if (const int dayCount = dayCounts.at(period_->currentIndex()); dayCount > 0) {
            query.firstDate = QDate::currentDate().addDays(1 - dayCount).toString(Qt::ISODate).toStdString();
            query.lastDate = QDate::currentDate().toString(Qt::ISODate).toStdString();
        }
        results_->clear();
        searchedPeer_ = controller_.getSettings().peers.at(peer_->currentIndex());
        status_->setText(tr("Searching…"));
        const auto studies = std::make_shared<std::vector<RemoteStudy>>();
        controller_.getContext().jobs().start(
            {.title = tr("Searching…"),
             .owner = this,
             .kind = Jobs::Kind::Refresh,
             .key = "search",
             .onSuccess = [this, studies] { showStudies(std::move(*studies)); },
             .onFailure = [this](const QString& cause) { status_->setText(cause); }},
            [studies, query, local = controller_.getSettings().local, peer = searchedPeer_](const Progress& progress) {
                *studies = DicomClient(local, peer, progress).findStudies(query);
            });
    }

    void showStudies(std::vector<RemoteStudy> studies) {
        studies_ = std::move(studies);
        for (const auto& [uid, exposure, modalities, description] : studies_)
            results_->addTopLevelItem(new QTreeWidgetItem(
                {toQt(exposure.patientName), toQt(PatientIdentity{exposure.patientId, exposure.issuer}.formatText()),
                 toQt(exposure.birthDate), toQt(exposure.date), toQt(exposure.accessionNumber), toQt(modalities),
                 toQt(description)}));
        status_->setText(tr("Studies found: %1").arg(studies_.size()));
        if (!studies_.empty()) {
            results_->setCurrentItem(results_->topLevelItem(0));
            results_->setFocus();
        }
    }

    void retrieveSelection() {
        const QModelIndexList rows = results_->selectionModel()->selectedRows();
        std::vector<RemoteStudy> selected;
        for (const QModelIndex& row : rows)
            selected.push_back(studies_.at(row.row()));
        controller_.retrieveStudies(searchedPeer_, selected, includesPriors_->isChecked());
        window()->close();
    }

    PacsController& controller_;
    QLabel* status_;
    QTreeWidget* results_;
    QLineEdit* patientName_ = nullptr;
    QLineEdit* patientId_ = nullptr;
    QLineEdit* accessionNumber_ = nullptr;
    QComboBox* period_ = nullptr;
    QComboBox* peer_ = nullptr;
    QCheckBox* includesPriors_ = nullptr;
    QPushButton* search_ = nullptr;
    std::optional<QStringList> peerNames_;
    DicomPeer searchedPeer_;
    std::vector<RemoteStudy> studies_;
};

} // namespace

QWidget* createPacsSearchPage(PacsController& controller) {
    return new PacsSearchPage(controller);
}

} // namespace pantomo
