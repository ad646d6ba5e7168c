#include "ui/pacs/send_report_dialog.h"

#include "core/base/message.h"
#include "core/features/pacs/send_queue.h"
#include "ui/common/form_dialog.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"

#include <QCheckBox>

namespace pantomo {
namespace {

constexpr const char* destinationSetting = "pacs_destination";

void startSendingReport(AppContext& context, Id radiograph, const DicomPeer& peer, Notation notation, bool resends) {
    startProjectJob<int>(
        context, tr("Send to PACS"), &context,
        [=](Project& project, const Progress&, const Failed&) {
            return SendQueue(project).addReport(radiograph, peer, notation, resends);
        },
        [&context](int count) {
            if (count == 0)
                context.showStatus(tr("The peer already has this report."));
            context.notifyChanged();
        });
}

} // namespace

void askToSendReport(AppContext& context, QWidget* parent, const RadiographRecord& record, Notation notation) {
    const PacsSettings settings = loadPacsSettings(context.project());
    if (!settings.isActive() || settings.peers.empty())
        throw Error("No PACS is set up for this project. Choose File > PACS to add one.");
    auto* dialog = new FormDialog(
        tr("Send to PACS"),
        tr("The signed report will be filed as a PDF, a structured report and a segmentation under:\n\n%1\n")
            .arg(toQt(record.getIdentity().formatText())),
        parent);
    dialog->setObjectName("sendReport");
    QComboBox* peer = addChoice(dialog->form(), tr("&Peer"), "sendPeer", {});
    for (const DicomPeer& listed : settings.peers)
        peer->addItem(toQt(listed.name));
    auto* resend = new QCheckBox(tr("Send &again what the peer has already confirmed"));
    dialog->form()->addRow(QString(), resend);
    dialog->ask([=, &context, id = record.id] {
        startSendingReport(context, id, settings.peers.at(peer->currentIndex()), notation, resend->isChecked());
    });
}

QComboBox* addDestinationChoice(const Project& project, QFormLayout* form) {
    const PacsSettings settings = loadPacsSettings(project);
    if (!settings.isActive() || settings.peers.empty())
        return nullptr;
    QComboBox* choice = addChoice(form, tr("Then send &to"), "signDestination", {tr("Do not send")});
    for (const DicomPeer& peer : settings.peers)
        choice->addItem(toQt(peer.name), toQt(peer.name));
    choice->setCurrentIndex(std::max(0, choice->findData(toQt(project.setting(destinationSetting).value_or("")))));
    return choice;
}

void sendToChosenDestination(AppContext& context, const QComboBox& choice, Id radiograph, Notation notation) {
    const std::string peerName = choice.currentData().toString().toStdString();
    context.attempt([&] {
        context.project().setSetting(destinationSetting, peerName);
        if (!peerName.empty())
            startSendingReport(context, radiograph, loadPacsSettings(context.project()).getPeer(peerName), notation,
                               false);
    });
}

} // namespace pantomo
