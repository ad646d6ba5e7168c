#include "ui/teaching/server_dialog.h"

#include "core/features/study/teaching/practice.h"
#include "core/features/study/web/qr_code.h"
#include "core/features/study/web/study_server.h"
#include "ui/common/app_context.h"
#include "ui/common/form_fields.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDesktopServices>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QMainWindow>
#include <QPushButton>
#include <QStatusBar>

namespace pantomo {

ServerDialog::ServerDialog(AppContext& context, Id study, QWidget* parent)
    : QDialog(parent), context_(context), studyId_(study), state_(theme::label({})),
      error_(theme::label({}, theme::Role::Notice)) {
    setObjectName("serverDialog");
    setWindowTitle(tr("Serve '%1' to browsers").arg(toQt(getStudy().store().record().name)));
    state_->setObjectName("serverState");
    error_->setObjectName("serverError");
    error_->hide();
    for (QLabel* label : {state_, error_}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setMinimumWidth(640);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(10);
    layout->addWidget(settings_ = createSettings());
    layout->addWidget(state_);
    layout->addWidget(linkPanel_ = createLinkPanel());
    layout->addWidget(error_);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(toggle_ = createButton("toggleServer", {}, [this] { toggleServer(); }));
    buttons->addWidget(createButton("hideServerDialog", tr("Close"), [this] { hide(); }));
    layout->addLayout(buttons);

    if (auto* window = qobject_cast<QMainWindow*>(parent->window())) {
        indicator_ = createButton("serverIndicator", {}, [this] { show(); });
        window->statusBar()->addPermanentWidget(indicator_);
    }
    connect(&context_, &AppContext::blindedChanged, this, [this](bool isBlinded) {
        if (isBlinded)
            hide(); // the links give access to other readers' answers
        updateState();
    });
    connect(&context_, &AppContext::projectChanged, this, [this] {
        if (isVisible())
            loadLinks();
    });
    updateState();
}

ServerDialog::~ServerDialog() {
    delete indicator_;
}

Study ServerDialog::getStudy() const {
    return {context_.project(), studyId_};
}

const ReaderLink* ServerDialog::getSelectedLink() const {
    const int row = readers_->currentRow();
    return server_ && row >= 0 && row < std::ssize(links_) ? &links_[row] : nullptr;
}

QPushButton* ServerDialog::createButton(const char* name, const QString& text, std::function<void()> handler) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, handler = std::move(handler)] {
        error_->hide();
        try {
            handler();
        } catch (const std::exception& error) {
            error_->setText(toQt(error.what()));
            error_->show();
        }
    });
    return button;
}

QWidget* ServerDialog::createSettings() {
    auto* settings = new QWidget;
    form_ = new QFormLayout(settings);
    form_->setContentsMargins({});
    address_ = addChoice(form_, tr("&Reachable from"), "serverAddress", {});
    address_->addItem(tr("This computer only"), toQt(HttpOptions().address));
    for (const NetworkAddress& network : listNetworkAddresses())
        address_->addItem(tr("The network of %1 (%2)").arg(toQt(network.interfaceName), toQt(network.address)),
                          toQt(network.address));
    port_ = addCount(form_, tr("&Port"), "serverPort", StudyServerOptions::defaultPort, 0, 65535);
    encryption_ = addChoice(form_, tr("&Encryption"), "serverEncryption",
                            {tr("None"), tr("TLS with a self-signed certificate (browsers warn once)"),
                             tr("TLS with your institution's certificate")});
    certificate_ =
        addField(form_, tr("Cer&tificate"), "serverCertificate", makePathField(tr("Choose a PEM file"), "*"));
    privateKey_ = addField(form_, tr("Private &key"), "serverKey", makePathField(tr("Choose a PEM file"), "*"));
    hostName_ = addField(form_, tr("&Host name"), "serverHostName", new QLineEdit);
    sharesFeedback_ =
        new QCheckBox(tr("Once the study is closed, show students their &feedback and the practice page"));
    sharesFeedback_->setObjectName("sharesFeedback");
    form_->addRow(sharesFeedback_);
    connect(address_, &QComboBox::currentIndexChanged, this, [this](int index) {
        if (static_cast<Encryption>(encryption_->currentIndex()) != Encryption::OwnCertificate)
            encryption_->setCurrentIndex(std::to_underlying(index > 0 ? Encryption::SelfSigned : Encryption::None));
    });
    connect(encryption_, &QComboBox::currentIndexChanged, this, &ServerDialog::updateCertificateFields);
    updateCertificateFields();
    return settings;
}

void ServerDialog::updateCertificateFields() {
    for (QLineEdit* field : {certificate_, privateKey_, hostName_})
        form_->setRowVisible(field, static_cast<Encryption>(encryption_->currentIndex()) == Encryption::OwnCertificate);
}

QWidget* ServerDialog::createLinkPanel() {
    constexpr int qrCodeSize = 220;
    readers_ = new QListWidget;
    readers_->setObjectName("serverReaders");
    readers_->setAccessibleName(tr("Readers"));
    connect(readers_, &QListWidget::currentRowChanged, this, &ServerDialog::showSelectedLink);
    qrCode_ = new QLabel;
    qrCode_->setFixedSize(qrCodeSize, qrCodeSize);
    qrCode_->setAlignment(Qt::AlignCenter);
    qrCode_->setAccessibleName(tr("QR code"));
    url_ = theme::label({});
    url_->setObjectName("serverLink");
    url_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    const auto changeLink = [this](void (*change)(Study&, Id)) {
        if (const ReaderLink* link = getSelectedLink()) {
            Study study = getStudy();
            change(study, link->reader);
            loadLinks();
            context_.notifyChanged();
        }
    };
    validLinkButtons_ = {
        createButton("copyLink", tr("Copy link"), [this] { QApplication::clipboard()->setText(url_->text()); }),
        createButton("openLink", tr("Open in browser"), [this] { QDesktopServices::openUrl(QUrl(url_->text())); }),
        createButton("revokeLink", tr("Revoke link"), [changeLink] { changeLink(revokeLink); })};
    auto* buttons = new QVBoxLayout;
    buttons->addWidget(createButton("saveLinkSheet", tr("Printable sheet…"), [this] { saveLinkSheet(); }));
    buttons->addSpacing(12);
    for (QPushButton* button : validLinkButtons_)
        buttons->addWidget(button);
    buttons->addWidget(createButton("renewLink", tr("New link"), [changeLink] { changeLink(renewLink); }));
    buttons->addStretch();
    auto* panel = new QWidget;
    auto* layout = new QGridLayout(panel);
    layout->setContentsMargins({});
    layout->addWidget(readers_, 0, 0);
    layout->addWidget(qrCode_, 0, 1);
    layout->addLayout(buttons, 0, 2);
    layout->addWidget(url_, 1, 0, 1, 3);
    return panel;
}

void ServerDialog::toggleServer() {
    if (server_) {
        server_.reset();
        links_.clear();
        readers_->clear();
    } else {
        StudyServerOptions options;
        options.http.address = address_->currentData().toString().toStdString();
        options.http.port = port_->value();
        const auto encryption = static_cast<Encryption>(encryption_->currentIndex());
        if (encryption == Encryption::SelfSigned)
            options.http.tlsIdentity = getSelfSignedIdentity(options.http.address);
        if (encryption == Encryption::OwnCertificate) {
            options.http.tlsIdentity =
                readTlsIdentity(pathFromQt(certificate_->text()), pathFromQt(privateKey_->text()));
            options.http.hostName = hostName_->text().trimmed().toStdString();
        }
        if (sharesFeedback_->isChecked())
            options.renderTeachingPage = createTeachingPageRenderer();
        server_ = std::make_unique<StudyServer>(context_.project().folder(), studyId_, options);
    }
    updateState();
    loadLinks();
}

void ServerDialog::updateState() {
    settings_->setVisible(!server_);
    linkPanel_->setVisible(isServing());
    toggle_->setText(server_ ? tr("Stop serving") : tr("Start serving"));
    theme::setRole(toggle_, server_ ? theme::Role::Body : theme::Role::Primary);
    state_->setText(server_ ? toQt(server_->describeSecurity()) + "\n" +
                                  tr("Serving goes on when you close this window. Agreement shows the answers as they "
                                     "arrive.")
                            : tr("Serving is off. For tablets and phones, choose the network that they are on."));
    if (!indicator_)
        return;
    indicator_->setVisible(server_ && !context_.isBlinded());
    if (server_)
        indicator_->setText(tr("Serving at %1").arg(toQt(server_->getOrigin())));
}

void ServerDialog::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    loadLinks();
}

void ServerDialog::loadLinks() {
    std::vector<ReaderLink> links;
    if (!server_ || !context_.attempt([&] { links = getOrCreateLinks(getStudy()); }) || links == links_)
        return;
    const int row = std::max(0, readers_->currentRow());
    links_ = std::move(links);
    readers_->clear();
    for (const ReaderLink& link : links_)
        readers_->addItem(link.token.empty() ? tr("%1 (link revoked)").arg(toQt(link.name)) : toQt(link.name));
    readers_->setCurrentRow(std::min(row, readers_->count() - 1));
}

void ServerDialog::showSelectedLink() {
    const ReaderLink* link = getSelectedLink();
    const bool isValid = link != nullptr && !link->token.empty();
    for (QPushButton* button : validLinkButtons_)
        button->setEnabled(isValid);
    url_->setText(isValid ? toQt(link->getUrl(server_->getOrigin())) : QString());
    qrCode_->clear();
    if (!isValid)
        return;
    const cv::Mat modules = encodeQrCode(url_->text().toStdString());
    const QImage image(modules.data, modules.cols, modules.rows, static_cast<qsizetype>(modules.step),
                       QImage::Format_Grayscale8);
    qrCode_->setPixmap(QPixmap::fromImage(image.scaledToWidth(qrCode_->width() - qrCode_->width() % modules.cols)));
}

void ServerDialog::saveLinkSheet() {
    QString file = QFileDialog::getSaveFileName(this, tr("Save the sheet of links"), "links.html",
                                                tr("Web pages (*.html)"), nullptr, QFileDialog::DontConfirmOverwrite);
    if (file.isEmpty() || !server_)
        return;
    if (!file.endsWith(".html"))
        file += ".html";
    writeLinkSheet(getStudy(), server_->getOrigin(), server_->getFingerprint(), pathFromQt(file));
    QDesktopServices::openUrl(QUrl::fromLocalFile(file));
}

} // namespace pantomo
