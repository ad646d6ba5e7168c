#include "ui/housekeeping/patient_conflict_dialog.h"

#include "core/base/qt/convert.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"

#include <QMessageBox>
#include <QPushButton>

namespace pantomo {
namespace {

void startReassignment(AppContext& context, const PatientConflict& approved,
                       const std::function<void(const Path&)>& onReassigned) {
    const auto reassign = [approved](Project& project, const Progress& progress, const Failed& failed) {
        return importRadiographs(project, {approved.file}, progress,
                                 {.onError = [&](const Path&, const std::string& text) { failed(text); },
                                  .onConflict =
                                      [&](const PatientConflict& conflict) {
                                          return conflict.stored == approved.stored &&
                                                 conflict.incoming == approved.incoming;
                                      }});
    };
    startProjectJob<ImportSummary>(context, tr("Importing"), &context, reassign,
                                   [&context, onReassigned, file = approved.file](const ImportSummary& summary) {
                                       context.notifyChanged();
                                       if (onReassigned && !summary.has(ImportSummary::Outcome::Failed))
                                           context.attempt([&] { onReassigned(file); });
                                   });
}

} // namespace

void askAboutPatientConflicts(AppContext& context, QWidget* parent, std::vector<PatientConflict> conflicts,
                              const std::function<void(const Path&)>& onReassigned) {
    if (conflicts.empty())
        return;
    const PatientConflict& conflict = conflicts.front();
    auto* box = new QMessageBox(
        QMessageBox::Warning, tr("Same image, different patient"),
        tr("The project already has the image in %1, under another patient.\n\nIn the project: %2\nIn the file: %3\n\n"
           "Reassigning keeps the teeth and findings, and moves them to the patient in the file.")
            .arg(pathToQt(conflict.file.filename()), toQt(conflict.stored.formatText()),
                 toQt(conflict.incoming.formatText())),
        QMessageBox::Cancel, parent);
    box->setObjectName("patientConflict");
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* keep = box->addButton(tr("&Keep the patient"), QMessageBox::NoRole);
    QPushButton* reassign = box->addButton(tr("&Reassign"), QMessageBox::YesRole);
    reassign->setObjectName("reassign");
    box->setDefaultButton(keep);
    QObject::connect(&context, &AppContext::projectAboutToClose, box, &QObject::deleteLater);
    QObject::connect(box, &QDialog::finished, &context, [=, &context, conflicts = std::move(conflicts)] {
        if (box->clickedButton() == reassign)
            startReassignment(context, conflicts.front(), onReassigned);
        if (box->clickedButton() == reassign || box->clickedButton() == keep)
            askAboutPatientConflicts(context, parent, {conflicts.begin() + 1, conflicts.end()}, onReassigned);
    });
    box->open();
}

} // namespace pantomo
