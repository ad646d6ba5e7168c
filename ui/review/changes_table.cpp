#include "ui/review/changes_table.h"

#include "core/base/qt/convert.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/comparison.h"
#include "ui/common/theme.h"
#include "ui/review/prior_pane.h"
#include "ui/review/review_session.h"

#include <QHeaderView>
#include <QScrollBar>

namespace pantomo {

ChangesTable::ChangesTable(ReviewSession& session, const PriorPane& priorPane)
    : session_(session), priorPane_(priorPane) {
    setObjectName("changes");
    setAccessibleName(tr("Changes since the earlier radiograph"));
    setRootIsDecorated(false);
    setStyleSheet("QTreeView::item { padding: 1px 12px 1px 2px; }");
    setHeaderLabels({tr("Tooth"), tr("Finding"), tr("Change"), tr("Earlier"), tr("Now")});
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    hide();
    connect(&priorPane, &PriorPane::priorChanged, this, &ChangesTable::listChanges);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && item->data(0, Qt::UserRole).isValid())
            session_.select(item->data(0, Qt::UserRole).toInt(), item->data(1, Qt::UserRole).toString().toStdString());
    });
}

void ChangesTable::listChanges() {
    const QSignalBlocker blocker(this);
    const int scrollPosition = verticalScrollBar()->value();
    clear();
    const CaseDocument* prior = priorPane_.getPrior();
    if (prior == nullptr || session_.document() == nullptr)
        return;
    for (const ToothChange& change : compareCases(*prior, *session_.document(), session_.conditions())) {
        auto* item = new QTreeWidgetItem(this, {toQt(toothLabel(change.finding.tooth, session_.notation())),
                                                toQt(toUpperInitial(change.term)), toQt(describe(change.kind)),
                                                toQt(change.priorText), toQt(change.currentText)});
        const int implant = toothId(change.finding.tooth, ToothKind::Implant);
        const bool isOutlinedImplant =
            change.finding.condition == implantFinding && findTooth(session_.document()->teeth(), implant) != nullptr;
        item->setData(0, Qt::UserRole, isOutlinedImplant ? implant : change.finding.tooth);
        item->setData(1, Qt::UserRole, toQt(change.finding.condition));
        for (const int column : {3, 4})
            item->setToolTip(column, item->text(column));
        item->setForeground(2, change.kind == ChangeKind::Uncertain ? theme::muted : theme::warning);
    }
    if (topLevelItemCount() == 0)
        (new QTreeWidgetItem(this, {tr("No finding differs between the two radiographs.")}))
            ->setFirstColumnSpanned(true);
    doItemsLayout();
    verticalScrollBar()->setValue(scrollPosition);
}

} // namespace pantomo
