#include "core/base/qt/convert.h"
#include "core/features/review/tooth_edits.h"
#include "ui/common/app_context.h"
#include "ui/common/tr.h"
#include "ui/review/case_panel.h"
#include "ui/review/case_view.h"
#include "ui/review/history_dialog.h"
#include "ui/review/report_dialogs.h"
#include "ui/review/review_actions.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"
#include "ui/review/worklist_panel.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>

namespace pantomo {
namespace {

void addHistory(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    QAction* undo = menu.add("undo", tr("&Undo"), {QKeySequence::Undo}, [parts] {
        if (!parts.view->cancelSketch())
            parts.session->change(&CaseDocument::undo);
    });
    QAction* redo = menu.add("redo", tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
                             [&session] { session.change(&CaseDocument::redo); });
    enableWhen(session, {undo}, [&session] { return !session.document()->undoAction().empty(); });
    enableWhen(session, {redo}, [&session] { return !session.document()->redoAction().empty(); });
    QObject::connect(menu.menu(), &QMenu::aboutToShow, undo, [=, &session] {
        if (const CaseDocument* document = session.document()) {
            undo->setText(tr("&Undo %1").arg(toQt(document->undoAction()).replace('&', "&&")));
            redo->setText(tr("&Redo %1").arg(toQt(document->redoAction()).replace('&', "&&")));
        }
    });
    QAction* history = menu.add("history", tr("Layers and &history…"), {Qt::CTRL | Qt::Key_H},
                                [parts] { (new HistoryDialog(*parts.session, parts.workspace))->open(); });
    enableWhen(session, {history}, [&session] { return !session.document()->hidesPredictions(); });
}

void addTools(const MenuBuilder& menu, const ReviewParts& parts) {
    CaseView* view = parts.view;
    auto* group = new QActionGroup(parts.workspace);
    const auto addTool = [&](const char* name, const QString& text, const QKeySequence& key, ToolKind kind) {
        return group->addAction(menu.toggle(name, text, {key}, kind == ToolKind::Select, [view, kind](bool on) {
            if (on)
                view->setTool(kind);
        }));
    };
    QAction* select = addTool("selectTool", tr("&Select and pan"), Qt::Key_V, ToolKind::Select);
    addTool("brushTool", tr("&Brush"), Qt::Key_B, ToolKind::Brush);
    addTool("eraserTool", tr("&Eraser"), Qt::Key_E, ToolKind::Eraser);
    addTool("polygonTool", tr("&Polygon"), Qt::Key_P, ToolKind::Polygon);
    addTool("splitTool", tr("Spli&t"), Qt::Key_S, ToolKind::Split);
    addTool("rulerTool", tr("Ru&ler"), Qt::Key_L, ToolKind::Ruler);
    addTool("angleTool", tr("&Angle"), Qt::SHIFT | Qt::Key_L, ToolKind::Angle);
    addTool("arrowTool", tr("Arro&w"), Qt::Key_Y, ToolKind::Arrow);
    addTool("lesionTool", tr("Lesion &outline"), Qt::SHIFT | Qt::Key_P, ToolKind::Lesion);
    menu.add("largerBrush", tr("Larger brush"), {Qt::Key_BracketRight}, [view] { view->scaleBrush(1.3); });
    menu.add("smallerBrush", tr("Smaller brush"), {Qt::Key_BracketLeft}, [view] { view->scaleBrush(1 / 1.3); });
    menu.add("leaveTool", tr("Cancel, or leave the tool"), {Qt::Key_Escape}, [parts, select] {
        if (!parts.view->cancelSketch())
            select->setChecked(true);
        parts.workspace->setFocus();
    });
}

void shiftRun(ReviewSession& session, int direction) {
    const int tooth = session.selection().tooth;
    if (session.change([&](CaseDocument& document) {
            document.edit(makeEvent("shift", toothLabel(tooth)),
                          [&](Review& review) { edits::shiftRun(review, tooth, direction); });
        }))
        session.select(toothId(*siteBeside(siteOf(tooth), direction), kindOf(tooth)));
}

/// Deletes what the user has last chosen: a line of the report, an annotation or a tooth. A tooth that was selected
/// only by opening the radiograph is never deleted.
void deleteSelection(const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    const int tooth = session.selection().tooth;
    if (parts.report->isAncestorOf(QApplication::focusWidget()))
        parts.report->removeCurrentLine();
    else if (parts.worklist->isAncestorOf(QApplication::focusWidget()) ||
             (session.getSelectedAnnotation() == 0 && !session.isSelectionExplicit()))
        session.context().showStatus(tr("Nothing was deleted. To delete a tooth, click it or type its number first."));
    else if (session.getSelectedAnnotation() != 0)
        deleteAnnotation(session, session.getSelectedAnnotation());
    else if (session.selectedTooth() != nullptr && session.change([tooth](CaseDocument& document) {
                 document.edit(makeEvent("delete", toothLabel(tooth)),
                               [tooth](Review& review) { review.teeth.erase(tooth); });
             }))
        session.context().showStatus(
            tr("Tooth %1 was deleted. Ctrl+Z restores it.").arg(toQt(toothLabel(tooth, session.notation()))));
}

/// Selects an id that has no outline yet, and takes up the polygon to give it one.
void addOfKind(const ReviewParts& parts, ToothKind kind) {
    parts.session->select(toothId(siteOf(parts.session->selection().tooth), kind));
    parts.workspace->findChild<QAction*>("polygonTool")->setChecked(true);
}

void addToothChanges(const MenuBuilder& menu, const ReviewParts& parts) {
    ReviewSession& session = *parts.session;
    enableWhen(session,
               {menu.add("renumber", tr("Re&number, swap or change kind…"), {Qt::Key_F2},
                         [parts] { askToRenumber(*parts.session, parts.workspace); })},
               [&session] { return session.selectedTooth() != nullptr; });
    enableWhen(
        session,
        {menu.add("shiftLeft", tr("Shift numbers to the left"), {Qt::CTRL | Qt::Key_Left},
                  [&session] { shiftRun(session, -1); }),
         menu.add("shiftRight", tr("Shift numbers to the right"), {Qt::CTRL | Qt::Key_Right},
                  [&session] { shiftRun(session, 1); }),
         menu.add("merge", tr("&Merge with…"), {Qt::Key_J}, [parts] { askToMerge(*parts.session, parts.workspace); })},
        [&session] { return session.selectedTooth() != nullptr && !session.document()->isLocked(); });
    enableWhen(session, {menu.add("deleteTooth", tr("&Delete tooth, annotation or note"), {Qt::Key_Delete},
                                  [parts] { deleteSelection(parts); })});
    enableWhen(
        session,
        {menu.add("addImplant", tr("Outline an &implant here"), {}, [parts] { addOfKind(parts, ToothKind::Implant); }),
         menu.add("addSupernumerary", tr("Outline a supernumerar&y tooth here"), {},
                  [parts] { addOfKind(parts, ToothKind::Supernumerary); })},
        [&session] { return session.selection().tooth != 0 && !session.document()->isLocked(); });
}

} // namespace

QMenu* makeEditMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("&Edit"), parts.workspace);
    addHistory(menu, parts);
    menu.separator();
    addTools(menu, parts);
    menu.separator();
    addToothChanges(menu, parts);
    return menu.menu();
}

} // namespace pantomo
