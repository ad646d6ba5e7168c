#include "ui/common/app_context.h"
#include "ui/common/tr.h"
#include "ui/review/account_dialogs.h"
#include "ui/review/case_panel.h"
#include "ui/review/charting_dialog.h"
#include "ui/review/report_dialogs.h"
#include "ui/review/review_actions.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"
#include "ui/review/tooth_panel.h"
#include "ui/review/worklist_panel.h"

#include <QApplication>
#include <QMenu>

namespace pantomo {
namespace {

void goToNextUnreviewed(const ReviewParts& parts) {
    if (!parts.session->selectNextUnreviewed())
        parts.session->context().showStatus(tr(
            "Nothing is left to review on this radiograph. Ctrl+Enter signs it; Shift+N opens the next unread one."));
}

void addVerdicts(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    const auto verdict = [&](const char* name, const QString& text, Qt::Key key, std::optional<Verdict> value) {
        return menu.add(name, text, {key}, [&session, value] { session.setVerdict(value); });
    };
    QAction* accept = verdict("accept", tr("&Accept or add: present"), Qt::Key_A, Verdict::Present);
    accept->setIconText(tr("Accept"));
    QAction* reject = verdict("reject", tr("&Reject: absent"), Qt::Key_R, Verdict::Absent);
    reject->setIconText(tr("Reject"));
    QAction* unsure = verdict("unsure", tr("&Unsure"), Qt::Key_U, Verdict::Unsure);
    unsure->setIconText(tr("Unsure"));
    QAction* clear = verdict("clearVerdict", tr("Back to not reviewed"), Qt::Key_Backspace, std::nullopt);
    enableWhen(session, {accept, reject, unsure, clear}, [&session] { return !session.selection().condition.empty(); });
    QAction* next =
        menu.add("nextUnreviewed", tr("&Next unreviewed"), {Qt::Key_N}, [parts] { goToNextUnreviewed(parts); });
    next->setIconText(tr("Next"));
    enableWhen(session, {next, menu.add("confirmMissing", tr("Confirm all empty sites as &missing"),
                                        {Qt::SHIFT | Qt::Key_A}, [&session] { session.confirmEmptySites(); })});
    parts.tooth->addButtons({accept, reject, unsure, next});
}

void addNavigation(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    WorklistPanel* worklist = parts.worklist;
    menu.add("toothLeft", tr("Tooth to the left"), {Qt::Key_Left}, [&session] { session.stepAlongArch(-1); });
    menu.add("toothRight", tr("Tooth to the right"), {Qt::Key_Right}, [&session] { session.stepAlongArch(1); });
    menu.add("upperJaw", tr("Upper jaw"), {Qt::CTRL | Qt::Key_Up}, [&session] { session.stepToJaw(true); });
    menu.add("lowerJaw", tr("Lower jaw"), {Qt::CTRL | Qt::Key_Down}, [&session] { session.stepToJaw(false); });
    menu.add("nextCase", tr("Next radiograph"), {Qt::Key_PageDown}, [worklist] { worklist->step(1); });
    menu.add("previousCase", tr("Previous radiograph"), {Qt::Key_PageUp}, [worklist] { worklist->step(-1); });
    menu.add("nextUnreadCase", tr("Next unread radiograph"), {Qt::SHIFT | Qt::Key_N}, [&session, worklist] {
        if (!worklist->openNextUnreviewed())
            session.context().showStatus(tr("Nothing is left to review in this list."));
    });
    menu.add("search", tr("&Find a radiograph"), {Qt::CTRL | Qt::Key_F}, [worklist] { worklist->focusSearch(); });
}

void addReport(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    QWidget* parent = parts.workspace;
    enableWhen(session,
               {menu.add("chartTooth", tr("&Chart the tooth…"), {Qt::Key_T},
                         [=, &session] { askForCharting(session, parent, false); }),
                menu.add("toothNote", tr("Note on the &tooth…"), {Qt::SHIFT | Qt::Key_T},
                         [=, &session] { askForCharting(session, parent, true); })},
               [&session] { return session.selection().tooth != 0; });
    enableWhen(session,
               {menu.add("addNote", tr("Note an&other finding"), {Qt::Key_O}, [parts] { parts.report->focusNote(); }),
                menu.add("editLines", tr("Go to the report's &lines"), {Qt::CTRL | Qt::Key_L},
                         [parts] { parts.report->focusLines(); }),
                menu.add("gradeQuality", tr("Grade the image's &quality"), {Qt::Key_Q},
                         [parts] { parts.report->chooseQuality(); }),
                menu.add("impression", tr("&Impression and recommendations…"), {Qt::CTRL | Qt::Key_I},
                         [=, &session] { askForImpression(session, parent); }),
                menu.add("patient", tr("&Patient and referral…"), {Qt::CTRL | Qt::Key_D},
                         [=, &session] { askForPatient(session, parent); })});
    menu.separator();
    enableWhen(session,
               {menu.add("preview", tr("Pre&view and print…"), {QKeySequence::Print},
                         [=, &session] { showReportPreview(session, parent); })},
               [&session] { return !session.document()->hidesPredictions(); });
    enableWhen(session,
               {menu.add("conclude", tr("Commit, or &sign off…"), {Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter},
                         [parts] { parts.report->conclude(); })});
    enableWhen(session,
               {menu.add("amend", tr("&Amend, or withdraw the submission"), {Qt::CTRL | Qt::Key_M},
                         [&session] { session.change(&CaseDocument::amend); })},
               [&session] { return session.document()->isLocked(); });
    enableWhen(session,
               {menu.add("discardAmendment", tr("&Discard the amendment"), {},
                         [&session] { session.change(&CaseDocument::discardAmendment); })},
               [&session] { return session.document()->getStage() == ReportStage::Amending; });
    menu.separator();
    menu.add("reportSettings", tr("Letter&head and form…"), {},
             [=, &session] { askForReportSettings(session, parent); });
}

void addReaders(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    QWidget* parent = parts.workspace;
    QAction* reader = menu.add("reader", tr("Reader's name, or log in…"), {}, [=, &session] {
        if (session.needsLogin() || session.getAccount())
            askToLogIn(session, parent);
        else
            askForReader(session, parent);
    });
    QAction* logOut = menu.add("logOut", tr("Log out"), {}, [&session] { session.logOut(); });
    menu.add("addAccount", tr("Add an account…"), {}, [=, &session] { askToAddAccount(session, parent); });
    QAction* editAccount = menu.add("editAccount", tr("Change a passphrase or role…"), {},
                                    [=, &session] { askToEditAccount(session, parent); });
    const auto updateActions = [=, &session] {
        const std::optional<Account>& account = session.getAccount();
        const QString name = QString(session.reader()).replace('&', "&&");
        reader->setIconText(session.needsLogin() ? tr("Log in…")
                            : account            ? toQt(describe(account->role)) + ": " + name
                                                 : tr("Reader: %1").arg(name));
        logOut->setEnabled(account.has_value());
        editAccount->setEnabled(account.has_value());
    };
    QObject::connect(&session, &ReviewSession::changed, reader, updateActions);
    QObject::connect(&session, &ReviewSession::loginRequired, reader, [=, &session] {
        if (QApplication::activeModalWidget() == nullptr) // a tool asks at both press and release
            askToLogIn(session, parent);
    });
    updateActions();
}

void addAnalysis(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    enableWhen(session, {menu.add("analyseAgain", tr("Analyse a&gain"), {}, [&session] {
                   session.context().analysis().addFirst(session.document()->record().id);
               })});
    menu.add("analyseAll", tr("Analyse all remaining radiographs"), {}, [&session] {
        AppContext& context = session.context();
        context.attempt([&] { context.analysis().add(CaseStore(context.project()).unanalysed()); });
    });
}

} // namespace

QMenu* makeReviewMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("&Review"), parts.workspace);
    addVerdicts(menu, parts);
    menu.separator();
    addNavigation(menu, parts);
    menu.separator();
    addAnalysis(menu, parts);
    menu.separator();
    QAction* unaided = menu.add("unaided", tr("&Hide predictions until I commit"), {},
                                [parts] { parts.session->setUnaided(!parts.session->isUnaided()); });
    unaided->setCheckable(true);
    unaided->setChecked(parts.session->isUnaided());
    addReaders(menu, parts);
    return menu.menu();
}

QMenu* makeReportMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("Re&port"), parts.workspace);
    addReport(menu, parts);
    return menu.menu();
}

} // namespace pantomo
