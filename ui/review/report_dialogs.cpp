#include "ui/review/report_dialogs.h"

#include "core/base/ids.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/review_fields.h"
#include "core/features/pacs/send_queue.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/report_lines.h"
#include "core/features/review/report_pdf.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"
#include "ui/pacs/send_report_dialog.h"
#include "ui/review/account_dialogs.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPrintPreviewDialog>
#include <QPrintPreviewWidget>
#include <QPrinter>
#include <QPushButton>
#include <QShortcut>
#include <QTextBlock>
#include <ranges>

namespace pantomo {
namespace {

/// Tab leaves the field, and Ctrl+Enter accepts its dialog.
QPlainTextEdit* makeParagraphField(const char* name, const std::string& text) {
    auto* field = new QPlainTextEdit(toQt(text));
    field->setObjectName(name);
    field->setTabChangesFocus(true);
    field->moveCursor(QTextCursor::End);
    field->setMinimumWidth(440);
    field->setFixedHeight(field->fontMetrics().lineSpacing() * 7);
    auto* shortcut = new QShortcut(field);
    shortcut->setKeys({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    shortcut->setContext(Qt::WidgetShortcut);
    QObject::connect(shortcut, &QShortcut::activated, field, [field] {
        if (auto* dialog = qobject_cast<QDialog*>(field->window()))
            dialog->accept();
    });
    return field;
}

std::string readParagraphField(const QPlainTextEdit* field) {
    return field->toPlainText().trimmed().toStdString();
}

/// An empty `text` removes the note.
void replaceNote(CaseDocument& document, int index, const std::string& text) {
    document.editFields(makeEvent(text.empty() ? "remove_note" : "edit_note"), [&](Review& review) {
        std::vector<std::string> notes = notesOf(review);
        notes.at(index) = text;
        std::erase(notes, "");
        writeNotes(review, notes);
    });
}

QString describePatient(const RadiographRecord& record) {
    std::vector<std::string> parts{record.patientName, record.patient,
                                   record.birthDate.empty() ? "" : message("born %1", record.birthDate)};
    std::erase(parts, "");
    return toQt(parts.empty() ? record.name : joined(parts, "  ·  "));
}

/// The first few findings, with implants before the others.
QString listFindings(std::vector<Finding> findings, const ReviewSession& session) {
    constexpr std::size_t maxListedCount = 8;
    std::ranges::stable_partition(findings, [](const Finding& finding) { return finding.condition == implantFinding; });
    std::vector<std::string> terms;
    for (const auto& [tooth, condition] : findings | std::views::take(maxListedCount))
        terms.push_back(toothLabel(siteOf(tooth), session.notation()) + ' ' +
                        getClinicalTerm(condition, session.conditions()));
    return toQt(joined(terms)) + (findings.size() > maxListedCount ? ", …" : ".");
}

/// In formatPlainText(), a heading is the first line or follows an empty line.
void formatReportHeadings(const QTextDocument& document) {
    QTextCharFormat heading;
    heading.setFontWeight(QFont::DemiBold);
    heading.setForeground(theme::accent);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
        if (block.previous().text().isEmpty()) {
            QTextCursor cursor(block);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(heading);
        }
}

void openSignDialog(ReviewSession& session, QWidget* parent) {
    Project& project = session.context().project();
    const CaseDocument& document = *session.document();
    const bool isAddendum = document.getStage() == ReportStage::Amending;
    const QString title = document.isResident()                                ? tr("Submit for countersignature")
                          : isAddendum                                         ? tr("Sign the addendum")
                          : document.getStage() == ReportStage::Countersigning ? tr("Countersign")
                                                                               : tr("Sign off");
    const CaseReport report = session.image().pixels.empty()
                                  ? throw Error("Wait until the radiograph is shown before signing.")
                                  : buildCaseReport(project, document, session.notation(), session.image().spacing,
                                                    ReportView::WithAmendment);
    auto* dialog = new FormDialog(
        title,
        document.isResident() ? tr("Submit this draft as %1? A consultant then countersigns it.").arg(session.reader())
                              : tr("Sign as %1? The report is then locked, and changes only through a signed addendum.")
                                    .arg(session.reader()),
        parent);
    dialog->setObjectName("signDialog");
    dialog->resize(760, std::clamp(parent->window()->height() - 60, 400, 860));
    QLabel* patient = theme::label(describePatient(document.record()), theme::Role::Heading);
    patient->setObjectName("signPatient");
    patient->setWordWrap(true);
    dialog->form()->addRow(patient);
    auto* text = new QPlainTextEdit(toQt(formatPlainText(report, loadReportSettings(project).isNumbered)));
    text->setObjectName("signText");
    text->setAccessibleName(tr("The report"));
    text->setReadOnly(true);
    formatReportHeadings(*text->document());
    text->setTabChangesFocus(true);
    dialog->form()->addRow(text);
    const auto addNotice = [dialog](const char* name, const QString& notice) {
        QLabel* label = theme::label(notice, theme::Role::Notice);
        label->setObjectName(name);
        label->setWordWrap(true);
        dialog->form()->addRow(label);
    };
    if (const std::vector<Finding> findings = session.unreviewed(); !findings.empty())
        addNotice(
            "signUnreviewed",
            tr("Not reviewed, and so not reported (%1): %2").arg(findings.size()).arg(listFindings(findings, session)));
    if (document.getReportState().hasIdentityChanged && SendQueue(project).hasSentReport(document.record().id))
        addNotice("signFormerReport", tr("The report that was sent earlier stays in the PACS with the former details. "
                                         "Ask the PACS administrator to delete it."));
    QLineEdit* reason =
        isAddendum ? addField(dialog->form(), tr("&Reason"), "amendmentReason", new QLineEdit) : nullptr;

    auto* buttons = dialog->findChild<QDialogButtonBox*>();
    QPushButton* signButton = buttons->button(QDialogButtonBox::Ok);
    signButton->setText(title);
    const QComboBox* destination = document.isResident() ? nullptr : addDestinationChoice(project, dialog->form());
    QObject::connect(&session, &ReviewSession::opened, dialog, &QDialog::reject);
    dialog->ask([reason, destination, &session, shownReview = document.reportedReview(),
                 shownIdentity = encodeIdentity(document.record())] {
        session.changeOrThrow([&](CaseDocument& current) {
            if (current.reportedReview() != shownReview || encodeIdentity(current.record()) != shownIdentity)
                throw Error(
                    "The report or the patient changed while this dialog was open. Cancel, and check it again.");
            current.signOff(reason != nullptr ? reason->text().simplified().toStdString() : "");
        });
        session.context().showStatus(tr("Done. Ctrl+P prints the report; Shift+N opens the next unread radiograph."));
        if (destination != nullptr)
            sendToChosenDestination(session.context(), *destination, session.document()->record().id,
                                    session.notation());
    });
    if (reason != nullptr) {
        reason->setFocus();
        text->moveCursor(QTextCursor::End);
    } else {
        signButton->setFocus();
    }
}

void openPreviewDialog(AppContext& context, const std::shared_ptr<ReportContent>& content, QWidget* parent) {
    auto* dialog = new QPrintPreviewDialog(parent);
    dialog->setObjectName("reportPreview");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(describePatient(content->report.record));
    dialog->printer()->setFullPage(true);
    QObject::connect(dialog, &QPrintPreviewDialog::paintRequested, dialog, [&context, content](QPrinter* printer) {
        context.attempt([&] { paintReport(*content, *printer); });
    });
    dialog->resize(860, parent->window()->height() - 20);
    dialog->open();
    if (auto* pages = dialog->findChild<QPrintPreviewWidget*>())
        pages->fitToWidth();
}

} // namespace

void askForImpression(ReviewSession& session, QWidget* parent) {
    if (!ensureEditable(session))
        return;
    const Review& review = session.document()->review();
    QPlainTextEdit* impression = makeParagraphField("impressionText", review.field(field::impression));
    QPlainTextEdit* recommendations = makeParagraphField("recommendationsText", review.field(field::recommendations));
    openForm(session, parent, tr("Impression and recommendations"), tr("Tab goes to the next field; Ctrl+Enter saves."),
             {{tr("&Impression"), impression}, {tr("&Recommendations"), recommendations}}, [=, &session] {
                 session.changeOrThrow([&](CaseDocument& document) {
                     document.editFields(makeEvent("impression"), [&](Review& changed) {
                         changed.fields[field::impression] = readParagraphField(impression);
                         changed.fields[field::recommendations] = readParagraphField(recommendations);
                         std::erase_if(changed.fields, [](const auto& entry) { return entry.second.empty(); });
                     });
                 });
             });
}

void askToEditNote(ReviewSession& session, QWidget* parent, int index) {
    if (!ensureEditable(session))
        return;
    auto* text = new QLineEdit(toQt(notesOf(session.document()->review()).at(index)));
    text->setObjectName("noteText");
    openForm(session, parent, tr("Edit a note"), tr("An emptied note is removed."), {{tr("&Note"), text}},
             [=, &session] {
                 session.changeOrThrow([&](CaseDocument& document) {
                     replaceNote(document, index, text->text().simplified().toStdString());
                 });
             });
}

void deleteNote(ReviewSession& session, int index) {
    session.change([index](CaseDocument& document) { replaceNote(document, index, {}); });
}

void askToLabelAnnotation(ReviewSession& session, QWidget* parent, int number) {
    if (!ensureEditable(session))
        return;
    auto* label = new QLineEdit(toQt(readAnnotations(session.document()->review()).at(number).label));
    label->setObjectName("annotationLabel");
    openForm(session, parent, tr("Annotation %1").arg(number), tr("The label shows on the image and in the report."),
             {{tr("&Label"), label}}, [=, &session] {
                 session.changeOrThrow([&](CaseDocument& document) {
                     document.editFields(makeEvent("label_annotation", number), [&](Review& review) {
                         Annotation annotation = readAnnotations(review).at(number);
                         annotation.label = label->text().simplified().toStdString();
                         writeAnnotation(review, number, annotation);
                     });
                 });
             });
}

void deleteAnnotation(ReviewSession& session, int number) {
    session.change([number](CaseDocument& document) {
        document.editFields(makeEvent("remove_annotation", number),
                            [number](Review& review) { removeAnnotation(review, number); });
    });
    session.markSelectionImplicit(); // a second Delete must not reach the tooth
}

void askToSign(ReviewSession& session, QWidget* parent) {
    const auto resume = [parent, &session, radiograph = session.document()->record().id] {
        if (session.document() != nullptr && session.document()->record().id == radiograph)
            askToSign(session, parent);
    };
    session.context().attempt([&] {
        if (session.needsLogin())
            askToLogIn(session, parent, resume);
        else if (!ensureEditable(session))
            return;
        else if (!session.document()->hasPatient())
            askForPatient(session, parent, resume);
        else if (!session.getAccount() &&
                 AccountStore(session.context().project()).isAccountRequired(session.reader().toStdString()))
            askToAddAccount(session, parent, resume);
        else if (!ReviewSession::hasNamedReader())
            askForReader(session, parent, resume);
        else
            openSignDialog(session, parent);
    });
}

void askForReportSettings(ReviewSession& session, QWidget* parent) {
    session.context().attempt([&] {
        const ReportSettings settings = loadReportSettings(session.context().project());
        auto* dialog = new FormDialog(
            tr("Letterhead and form"),
            tr("These apply to every report of this project. The letterhead's first line is the name of the practice."),
            parent);
        const QPlainTextEdit* letterhead = addField(dialog->form(), tr("&Letterhead"), "letterhead",
                                                    makeParagraphField("letterhead", settings.letterhead));
        const QComboBox* form = addChoice(dialog->form(), tr("&Findings"), "reportForm",
                                          {tr("Grouped by tooth"), tr("Numbered lines, grouped by condition")},
                                          settings.isNumbered ? 1 : 0);
        dialog->ask([=, &session] {
            saveReportSettings(session.context().project(),
                               {readParagraphField(letterhead), form->currentIndex() == 1});
        });
    });
}

void showReportPreview(ReviewSession& session, QWidget* parent) {
    AppContext& context = session.context();
    const auto content = std::make_shared<ReportContent>();
    context.jobs().start(
        {.title = tr("Preparing the report"),
         .owner = parent,
         .kind = Jobs::Kind::Refresh,
         .key = "reportPreview",
         .onSuccess =
             [=, &session] {
                 if (session.document() != nullptr && session.document()->record().id == content->report.record.id)
                     openPreviewDialog(session.context(), content, parent);
             }},
        [content, directory = context.project().folder(), radiograph = session.document()->record().id,
         reader = session.document()->person(), notation = session.notation()](const Progress& /*progress*/) {
            Project project = Project::open(directory);
            *content = prepareReportContent(project, CaseDocument(project, radiograph, reader), notation,
                                            ReportView::WithAmendment);
        });
}

} // namespace pantomo
