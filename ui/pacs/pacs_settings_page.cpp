#include "core/imaging/dicom/network/dicom_client.h"
#include "core/imaging/radiograph.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"
#include "ui/pacs/pacs_controller.h"
#include "ui/pacs/pacs_dialog.h"
#include "ui/pacs/pacs_table.h"

#include <QCheckBox>
#include <QLabel>

namespace pantomo {
namespace {

/// Changes to peers are saved at once, together with the fields as they stand.
class PacsSettingsPage : public QWidget {
public:
    explicit PacsSettingsPage(PacsController& controller)
        : controller_(controller), status_(theme::label({}, theme::Role::Muted)),
          peers_(
              createPacsTable("pacsPeers", tr("Peers"), {tr("Name"), tr("AE title"), tr("Address"), tr("Protocol")})) {
        const PacsSettings& settings = controller.getSettings();
        auto* peerButtons = new QHBoxLayout;
        addPacsButton(peerButtons, "pacsAddPeer", tr("&Add…"), [this] { editPeer(-1); });
        enableWithSelection(
            peers_, {addPacsButton(peerButtons, "pacsEditPeer", tr("&Edit…"), [this] { editPeer(getPeerIndex()); }),
                     addPacsButton(peerButtons, "pacsRemovePeer", tr("&Remove"), [this] { removePeer(); }),
                     addPacsButton(peerButtons, "pacsEcho", tr("&Test the connection"), [this] { startEcho(); })});
        peerButtons->addStretch();

        auto* left = new QFormLayout;
        aeTitle_ = addField(left, tr("AE t&itle"), "pacsAeTitle", new QLineEdit(toQt(settings.local.aeTitle)));
        port_ = addCount(left, tr("Receiver &port"), "pacsPort", settings.receiver.port, 0, UINT16_MAX);
        port_->setSpecialValueText(tr("off"));
        connectionCount_ =
            addCount(left, tr("C&onnections at once"), "pacsConnections", settings.receiver.maxConnectionCount, 1, 32);
        maxSize_ = addCount(left, tr("&Largest object (MiB)"), "pacsMaxSize", settings.local.maxObjectMebibytes, 1,
                            largestImageFile / mebibyte);
        auto* right = new QFormLayout;
        const auto addPath = [right](const QString& label, const char* name, const Path& path, const QString& filter) {
            QLineEdit* field = addField(right, label, name, makePathField(withoutMnemonic(label), filter));
            field->setText(pathToQt(path));
            return field;
        };
        const QString pemFilter = "PEM (*.pem *.crt *.key);;*";
        watchedDirectory_ = addPath(tr("&Watched directory"), "pacsWatch", settings.watchedDirectory, {});
        certificate_ = addPath(tr("TLS &certificate"), "pacsCertificate", settings.local.tls.certificate, pemFilter);
        privateKey_ = addPath(tr("Private &key"), "pacsPrivateKey", settings.local.tls.privateKey, pemFilter);
        trusted_ =
            addPath(tr("Tr&usted certificates"), "pacsTrusted", settings.local.tls.trustedCertificates, pemFilter);
        auto* columns = new QHBoxLayout;
        columns->addLayout(left, 2);
        columns->addSpacing(16);
        columns->addLayout(right, 3);

        auto* footer = new QHBoxLayout;
        status_->setObjectName("pacsSettingsStatus");
        status_->setWordWrap(true);
        status_->setText(settings.isSuspended ? tr("These settings were made for another computer or directory. Check "
                                                   "and save them to turn the connection on.")
                                              : tr("The receiver accepts only the peers listed here."));
        footer->addWidget(status_, 1);
        theme::setRole(
            addPacsButton(footer, "pacsSave", tr("&Save"), [this] { saveAndReport(controller_.getSettings().peers); }),
            theme::Role::Primary);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(theme::label(tr("Peers"), theme::Role::Heading));
        layout->addWidget(peers_, 1);
        layout->addLayout(peerButtons);
        layout->addSpacing(8);
        layout->addWidget(theme::label(tr("This computer"), theme::Role::Heading));
        layout->addLayout(columns);
        layout->addLayout(footer);
        showPeers();
    }

private:
    int getPeerIndex() const { return peers_->currentIndex().row(); }

    void showPeers() {
        peers_->clear();
        for (const DicomPeer& peer : controller_.getSettings().peers)
            peers_->setCurrentItem(new QTreeWidgetItem(
                peers_, {toQt(peer.name), toQt(peer.aeTitle), toQt(peer.host + ':' + std::to_string(peer.port)),
                         QString(peer.usesMove ? "C-MOVE" : "C-GET") + (peer.usesTls ? ", TLS" : "")}));
    }

    void saveSettings(const std::vector<DicomPeer>& peers) {
        const auto getPath = [](const QLineEdit* field) { return pathFromQt(field->text()); };
        PacsSettings settings = controller_.getSettings();
        settings.peers = peers;
        settings.local.aeTitle = aeTitle_->text().trimmed().toStdString();
        settings.local.maxObjectMebibytes = maxSize_->value();
        settings.local.tls = {getPath(certificate_), getPath(privateKey_), getPath(trusted_)};
        settings.receiver.port = port_->value();
        settings.receiver.maxConnectionCount = connectionCount_->value();
        settings.watchedDirectory = getPath(watchedDirectory_);
        controller_.applySettings(settings);
        status_->setText(tr("The settings are saved."));
        showPeers();
    }

    void saveAndReport(const std::vector<DicomPeer>& peers) {
        try {
            saveSettings(peers);
        } catch (const std::exception& error) {
            status_->setText(toQt(error.what()));
        }
    }

    void removePeer() {
        std::vector<DicomPeer> peers = controller_.getSettings().peers;
        peers.erase(peers.begin() + getPeerIndex());
        saveAndReport(peers);
    }

    /// An `index` of -1 adds a peer.
    void editPeer(int index) {
        const DicomPeer peer = index < 0 ? DicomPeer() : controller_.getSettings().peers.at(index);
        auto* dialog =
            new FormDialog(tr("Peer"), tr("A PACS or an X-ray unit. Its administrator has these details."), this);
        QFormLayout* form = dialog->form();
        auto* name = addField(form, tr("&Name"), "peerName", new QLineEdit(toQt(peer.name)));
        auto* aeTitle = addField(form, tr("AE t&itle"), "peerAeTitle", new QLineEdit(toQt(peer.aeTitle)));
        auto* host = addField(form, tr("&Host"), "peerHost", new QLineEdit(toQt(peer.host)));
        QSpinBox* port = addCount(form, tr("&Port"), "peerPort", peer.port, 1, UINT16_MAX);
        QComboBox* retrieval =
            addChoice(form, tr("&Retrieve with"), "peerRetrieval", {"C-GET", "C-MOVE"}, peer.usesMove ? 1 : 0);
        auto* tls = new QCheckBox(tr("Use &TLS"));
        tls->setChecked(peer.usesTls);
        form->addRow(QString(), tls);
        auto* certificateName =
            addField(form, tr("&Certificate name"), "peerCertificateName", new QLineEdit(toQt(peer.certificateName)));
        certificateName->setPlaceholderText(tr("Only if its certificate is not issued to the host"));
        certificateName->setEnabled(peer.usesTls);
        connect(tls, &QCheckBox::toggled, certificateName, &QWidget::setEnabled);
        dialog->ask([=, this] {
            std::vector<DicomPeer> peers = controller_.getSettings().peers;
            DicomPeer& edited = index < 0 ? peers.emplace_back() : peers.at(index);
            edited.name = name->text().trimmed().toStdString();
            edited.aeTitle = aeTitle->text().trimmed().toStdString();
            edited.host = host->text().trimmed().toStdString();
            edited.port = port->value();
            edited.usesTls = tls->isChecked();
            edited.certificateName = certificateName->text().trimmed().toStdString();
            edited.usesMove = retrieval->currentIndex() == 1;
            saveSettings(peers);
        });
    }

    void startEcho() {
        const DicomPeer peer = controller_.getSettings().peers.at(getPeerIndex());
        status_->setText(tr("Connecting…"));
        controller_.getContext().jobs().start(
            {.title = tr("Connecting…"),
             .owner = this,
             .kind = Jobs::Kind::Refresh,
             .key = "echo",
             .onSuccess = [this, peer] { status_->setText(tr("%1 answers.").arg(toQt(peer.name))); },
             .onFailure = [this](const QString& cause) { status_->setText(cause); }},
            [peer, local = controller_.getSettings().local](const Progress& progress) {
                DicomClient(local, peer, progress).sendEcho();
            });
    }

    PacsController& controller_;
    QLabel* status_;
    QTreeWidget* peers_;
    QLineEdit* aeTitle_ = nullptr;
    QSpinBox* port_ = nullptr;
    QSpinBox* connectionCount_ = nullptr;
    QSpinBox* maxSize_ = nullptr;
    QLineEdit* watchedDirectory_ = nullptr;
    QLineEdit* certificate_ = nullptr;
    QLineEdit* privateKey_ = nullptr;
    QLineEdit* trusted_ = nullptr;
};

} // namespace

QWidget* createPacsSettingsPage(PacsController& controller) {
    return new PacsSettingsPage(controller);
}

} // namespace pantomo
