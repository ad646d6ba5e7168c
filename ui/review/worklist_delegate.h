#pragma once

#include <QStyledItemDelegate>

class QTableView;

namespace pantomo {

/// Draws a row of a WorklistModel: patient, date, status, whether a prior exists, and a thumbnail. Text wraps instead
/// of being elided. A row gets its height when it is painted, so that rows outside the viewport cost nothing.
class WorklistDelegate : public QStyledItemDelegate {
public:
    explicit WorklistDelegate(QTableView* view);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QTableView* view_;
};

} // namespace pantomo
