#include "ui/housekeeping/radiograph_menu.h"

#include "core/features/housekeeping/corrections.h"
#include "core/features/housekeeping/erasure.h"
#include "core/features/review/tooth_edits.h"
#include "ui/common/form_dialog.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"
#include "ui/housekeeping/burned_in_text_dialog.h"
#include "ui/pacs/send_report_dialog.h"
#include "ui/review/review_actions.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"

#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

namespace pantomo {
namespace {

QMessageBox* createPlainMessageBox(QMessageBox::Icon icon, const QString& title, const QString& text,
                                   QMessageBox::StandardButton button, QWidget* parent) {
    auto* box = new QMessageBox(icon, title, text, button, parent);
    box->setTextFormat(Qt::PlainText);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse);
    box->setAttribute(Qt::WA_DeleteOnClose);
    return box;
}

void confirmErasure(AppContext& context, QWidget* parent, const ErasurePlan& plan) {
    const QString title = plan.patient ? tr("Erase the patient") : tr("Remove the radiograph");
    QMessageBox* box = createPlainMessageBox(
        QMessageBox::Warning, title,
        tr("This will be deleted for good, and cannot be undone:\n\n%1").arg(toQt(plan.formatText())),
        QMessageBox::Cancel, parent);
    box->setObjectName("confirmErasure");
    QPushButton* erase = box->addButton(title, QMessageBox::DestructiveRole);
    erase->setObjectName("erase");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(erase, &QPushButton::clicked, parent, [=, &context] {
        startProjectJob<std::string>(
            context, title, parent,
            [plan](Project& project, const Progress&, const Failed&) { return executeErasure(project, plan); },
            [=, &context](const std::string& report) {
                context.notifyChanged();
                QMessageBox* result =
                    createPlainMessageBox(QMessageBox::Information, title, toQt(report), QMessageBox::Ok, parent);
                result->setObjectName("erasureResult");
                result->open();
            });
    });
    box->open();
}

/// False, after telling the user why, if the project has accounts and no consultant is logged in.
bool ensureMayErase(ReviewSession& session) {
    return session.change([](const CaseDocument& document) {
        if (document.isResident())
            throw EditError("Only a consultant can remove a radiograph or erase a patient.");
    });
}

void askToErase(AppContext& context, QWidget* parent, const RadiographRecord& record, bool erasesPatient) {
    startProjectJob<ErasurePlan>(
        context, tr("Searching…"), parent,
        [=](Project& project, const Progress&, const Failed&) {
            return erasesPatient ? planPatientErasure(project, record.patient, record.issuer)
                                 : planRadiographRemoval(project, {record.id});
        },
        [&context, parent](const ErasurePlan& plan) { confirmErasure(context, parent, plan); }, Jobs::Kind::Refresh);
}

void askToReassign(AppContext& context, QWidget* parent, const RadiographRecord& record) {
    const PatientIdentity current = record.getIdentity();
    auto* dialog = new FormDialog(tr("Reassign to another patient"),
                                  tr("The radiograph moves with its teeth and findings. A signed report then needs a "
                                     "signed addendum.\n\nCurrent patient: %1\n")
                                      .arg(current.isEmpty() ? tr("unknown") : toQt(current.formatText())),
                                  parent);
    QFormLayout* form = dialog->form();
    auto* id = addField(form, tr("Patient &id"), "reassignId", new QLineEdit);
    auto* issuer = addField(form, tr("I&ssuer"), "reassignIssuer", new QLineEdit);
    auto* name = addField(form, tr("&Name"), "reassignName", new QLineEdit);
    name->setPlaceholderText(tr("Family, Given"));
    auto* birthDate = addField(form, tr("&Birth date"), "reassignBirthDate", new QLineEdit);
    birthDate->setPlaceholderText(tr("YYYY-MM-DD"));
    const auto getText = [](const QLineEdit* field) { return field->text().simplified().toStdString(); };
    // A known id fills the other fields in, so that the user sees whose record it is.
    QObject::connect(id, &QLineEdit::textEdited, dialog, [=, &context, isFilled = false]() mutable {
        context.attempt([&] {
            const std::vector<RadiographRecord> known = CaseStore(context.project()).findByPatientId(getText(id));
            if (!std::exchange(isFilled, !known.empty()) && known.empty())
                return;
            const PatientIdentity identity = known.empty() ? PatientIdentity() : known.back().getIdentity();
            issuer->setText(toQt(identity.issuer));
            name->setText(toQt(identity.name));
            birthDate->setText(toQt(identity.birthDate));
        });
    });
    dialog->ask([=, &context, radiograph = record.id] {
        reassignRadiograph(context.project(), radiograph,
                           {getText(id), getText(issuer), getText(name), getText(birthDate)});
        context.notifyChanged();
    });
}

void startReorientation(AppContext& context, QWidget* owner, Id radiograph, const Orientation& orientation) {
    if (context.analysis().isPending(radiograph))
        return context.showStatus(tr("Wait until the analysis of this radiograph has finished."));
    startProjectJob<bool>(
        context, tr("Turning the image"), owner,
        [=](Project& project, const Progress&, const Failed&) {
            reorientRadiograph(project, radiograph, orientation);
            const RadiographRecord record = CaseStore(project).radiograph(radiograph);
            return record.width > record.height;
        },
        [=, &context](bool isLandscape) {
            context.notifyChanged();
            // The model reads a mirrored image as well as a true one, but not one that was on its side or upside down.
            if (isLandscape && orientation != orientations::horizontalFlip)
                context.analysis().addFirst(radiograph);
        });
}

} // namespace

QMenu* createRadiographMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("R&adiograph"), parts.workspace);
    ReviewSession& session = *parts.session;
    AppContext& context = session.context();
    QWidget* parent = parts.workspace;
    const auto addAction = [&](const char* name, const QString& text,
                               const std::function<void(const RadiographRecord&)>& run,
                               const std::function<bool()>& isEnabled = {}, const QList<QKeySequence>& keys = {}) {
        const auto runOnRecord = [&, run] {
            context.attempt([&] { run(RadiographRecord(session.document()->record())); });
        };
        enableWhen(session, {menu.add(name, text, keys, runOnRecord)}, isEnabled);
    };
    addAction(
        "sendToPacs", tr("&Send the signed report to PACS…"),
        [&, parent](const RadiographRecord& record) { askToSendReport(context, parent, record, session.notation()); },
        [&] { return session.document()->isVerified(); }, {Qt::CTRL | Qt::SHIFT | Qt::Key_S});
    menu.separator();
    for (const auto& [name, text, orientation] :
         {std::tuple("flipHorizontally", tr("&Flip left and right"), orientations::horizontalFlip),
          {"flipVertically", tr("Flip &top and bottom"), orientations::verticalFlip},
          {"rotateClockwise", tr("Rotate &clockwise"), orientations::clockwiseTurn},
          {"rotateCounterclockwise", tr("Rotate c&ounterclockwise"), orientations::counterclockwiseTurn},
          {"rotateHalfTurn", tr("Rotate by &180°"), orientations::halfTurn}})
        addAction(name, text, [&, parent, orientation](const RadiographRecord& record) {
            if (ensureEditable(session))
                startReorientation(context, parent, record.id, orientation);
        });
    menu.separator();
    addAction("checkBurnedInText", tr("Check for &burned-in text…"), [&, parent](const RadiographRecord& record) {
        if (!session.image().pixels.empty())
            askToReleaseRadiograph(context, parent, record, session.image());
    });
    addAction("reassignRadiograph", tr("Re&assign to another patient…"), [&, parent](const RadiographRecord& record) {
        if (ensureEditable(session))
            askToReassign(context, parent, record);
    });
    menu.separator();
    addAction("removeRadiograph", tr("&Remove the radiograph…"), [&, parent](const RadiographRecord& record) {
        if (ensureMayErase(session))
            askToErase(context, parent, record, false);
    });
    addAction(
        "erasePatient", tr("&Erase the patient…"),
        [&, parent](const RadiographRecord& record) {
            if (ensureMayErase(session))
                askToErase(context, parent, record, true);
        },
        [&] { return !session.document()->record().patient.empty(); });
    return menu.menu();
}

} // namespace pantomo
