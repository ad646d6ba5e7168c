#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/domain/log_event.h"
#include "core/features/review/export/export_cases.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/formats/annotations/coco.h"
#include "core/project/storage/blind_outlining.h"
#include "ui/common/app_context.h"
#include "ui/common/form_fields.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"
#include "ui/labels/conditions_dialog.h"
#include "ui/labels/label_import_dialog.h"
#include "ui/labels/outline_agreement_dialog.h"
#include "ui/labels/quadrant_dialog.h"
#include "ui/review/review_actions.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"
#include "ui/review/worklist_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>

namespace pantomo {
namespace {

/// Each privacy and format has its own directory, so that named files never lie beside a de-identified set.
QString getExportSubdirectory(const CaseExport& request) {
    return (isIdentified(request) ? "identified/" : "de-identified/") + toQt(getExportFormatInfo(request.format).id);
}

QString getExportDirectoryKey(Project& project, const CaseExport& request) {
    return "review/exportDirectories/" + toQt(project.getUuid()) + '/' + getExportSubdirectory(request);
}

QString getExportDirectory(Project& project, const CaseExport& request) {
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    const QString fallback =
        documents + "/Pantomo exports/" + pathToQt(project.folder().filename()) + '/' + getExportSubdirectory(request);
    return QSettings().value(getExportDirectoryKey(project, request), fallback).toString();
}

void startExport(const ReviewParts& parts, const CaseExport& request) {
    AppContext& context = parts.session->context();
    startProjectJob<std::string>(
        context, tr("Exporting"), parts.session,
        [request](Project& project, const Progress& progress, const Failed& onError) {
            return exportCases(project, request, progress, onError);
        },
        [&context, parts, request](const std::string& summary) {
            QSettings().setValue(getExportDirectoryKey(context.project(), request), pathToQt(request.folder));
            context.showStatus(toQt(summary).section('\n', 0, 0));
            if (!summary.contains('\n'))
                return;
            auto* box = new QMessageBox(QMessageBox::Warning, tr("Export"), toQt(summary).replace('\n', "\n\n"),
                                        QMessageBox::Ok, parts.workspace);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->setModal(false);
            box->show();
        });
}

void askToExport(const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    const std::vector<ExportFormatInfo> formats = exportFormats();
    const std::vector<Id> listed = parts.worklist->listed();
    auto* format = new QComboBox;
    format->setObjectName("exportFormat");
    for (const ExportFormatInfo& info : formats)
        format->addItem(info.clinical ? tr("%1: identifies the patient").arg(toQt(info.name)) : toQt(info.name));
    auto* scope = new QComboBox;
    scope->setObjectName("exportScope");
    scope->addItems({tr("This radiograph"), tr("All that the worklist shows: %L1").arg(listed.size())});
    QLineEdit* directory = makePathField(tr("Export to"));
    directory->setObjectName("exportFolder");
    directory->setMinimumWidth(480);
    auto* identified = new QCheckBox(tr("&Keep file names and image margins, which may identify patients"));
    identified->setObjectName("exportIdentified");
    const auto getRequest = [=] {
        const ExportFormatInfo& info = formats.at(format->currentIndex());
        return CaseExport{.format = info.format, .identified = !info.clinical && identified->isChecked()};
    };
    const auto offerDirectory = [=, &session] {
        identified->setEnabled(!formats.at(format->currentIndex()).clinical);
        if (directory->text() != directory->property("offered").toString())
            return; // the user chose one
        directory->setText(getExportDirectory(session.context().project(), getRequest()));
        directory->setProperty("offered", directory->text());
    };
    QObject::connect(format, &QComboBox::currentIndexChanged, directory, offerDirectory);
    QObject::connect(identified, &QCheckBox::toggled, directory, offerDirectory);
    offerDirectory();
    openForm(
        session, parts.workspace, tr("Export"),
        tr("This exports the signed report, or else your draft or the latest one. A data set or table replaces "
           "the earlier one in its directory."),
        {{tr("&Format"), format}, {tr("&Radiographs"), scope}, {QString(), identified}, {tr("&Directory"), directory}},
        [=, &session] {
            if (directory->text().trimmed().isEmpty())
                throw Error("Choose a directory.");
            CaseExport request = getRequest();
            request.folder = pathFromQt(QDir::home().absoluteFilePath(directory->text()));
            request.radiographs = scope->currentIndex() == 0 ? std::vector{session.document()->record().id} : listed;
            request.reader = session.reader().toStdString();
            request.notation = session.notation();
            startExport(parts, request);
        });
}

void askToImport(const ReviewParts& parts, bool isModel) {
    const auto chooseFile = [parts](const QString& title, const QString& filter) {
        return pathFromQt(QFileDialog::getOpenFileName(parts.workspace, title, {}, filter));
    };
    LabelImport request{
        chooseFile(isModel ? tr("A model's results") : tr("Labels"), toQt(AnnotationFormat::getImportFilter()))};
    if (request.source.empty())
        return;
    if (isResultList(request.source)) {
        request.dataSet = chooseFile(tr("The COCO data set that these results refer to"), tr("COCO (*.json)"));
        if (request.dataSet.empty())
            return;
    }
    if (isModel)
        request.model = toUtf8(request.source.stem());
    startLabelImport(parts.session->context(), parts.workspace, request);
}

bool isOutliningBlind(const ReviewSession& session) {
    return getBlindStart(session.context().project()).has_value();
}

void addOutlineActions(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    menu.add("outlineAgreement", tr("&Agreement on outlines and numbering…"), {}, [parts] {
        AppContext& context = parts.session->context();
        context.attempt([&] { (new OutlineAgreementDialog(context, parts.workspace))->show(); });
    });
    QAction* finish =
        menu.add("finishOutlines", tr("Mark my &outlines as finished"), {Qt::CTRL | Qt::ALT | Qt::Key_F}, [&session] {
            if (session.change([](CaseDocument& document) {
                    document.edit(makeEvent("finish_outlines"),
                                  [](Review& review) { review.fields[field::outlinesFinished] = "1"; });
                }))
                session.context().showStatus(tr("Your outlines of this radiograph are marked as finished."));
        });
    enableWhen(session, {finish}, [&session] {
        const auto& fields = session.document()->review().fields;
        return (isOutliningBlind(session) || fields.contains(field::outlinedBlind)) &&
               !fields.contains(field::outlinesFinished);
    });
    QObject::connect(&session, &ReviewSession::opened, finish, [&session] {
        if (session.document() != nullptr && isOutliningBlind(session))
            session.context().showStatus(tr("Blind outlining is on: the other readers' outlines are hidden."));
    });
}

} // namespace

QMenu* makeExchangeMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("&Data"), parts.workspace);
    AppContext& context = parts.session->context();
    QAction* exportAction = menu.add("export", tr("&Export a report, picture, table or data set…"),
                                     {Qt::CTRL | Qt::Key_E}, [parts] { askToExport(parts); });
    // An export would show what an unaided reader or a blind annotator must not yet see.
    enableWhen(*parts.session, {exportAction},
               [parts] { return !parts.session->document()->hidesPredictions() && !isOutliningBlind(*parts.session); });
    menu.separator();
    menu.add("importLabels", tr("Import a &label file…"), {}, [parts] { askToImport(parts, false); });
    menu.add("importLabelFolder", tr("Import a &directory of labels…"), {}, [parts, &context] {
        if (const QString directory = QFileDialog::getExistingDirectory(parts.workspace, tr("Labels"));
            !directory.isEmpty())
            startLabelImport(context, parts.workspace, {pathFromQt(directory)});
    });
    menu.add("importResults", tr("Import an outside &model's results…"), {}, [parts] { askToImport(parts, true); });
    menu.add("resolveQuadrants", tr("Confirm or swap imported &quadrants…"), {},
             [parts, &context] { context.attempt([&] { openQuadrantDialog(context, parts.workspace); }); });
    menu.separator();
    menu.add("editConditions", tr("&Conditions…"), {},
             [parts, &context] { openConditionsDialog(context, parts.workspace); });
    menu.separator();
    addOutlineActions(menu, parts);
    return menu.menu();
}

} // namespace pantomo
