#pragma once

#include "core/formats/documents/table.h"

#include <QWidget>

class QLabel;
class QTableView;
class QToolButton;

namespace pantomo {

/// Shows a ResultTable with its title, and its notes on demand. A double click or Enter on a cell leads to its cases.
/// GUI thread only.
class ResultTableView : public QWidget {
    Q_OBJECT

public:
    explicit ResultTableView(QWidget* parent = nullptr);

    /// Keeps the selection and the scroll position while the table keeps its shape.
    void setTable(ResultTable table);
    const ResultTable& table() const;
    void setNotesVisible(bool isVisible);
    /// Copies the whole table, with its header.
    void copyToClipboard() const;
    QTableView* view() const { return view_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

signals:
    void linkActivated(const pantomo::DetailLink& link);

private:
    class Model;
    void widenColumns();

    Model* model_;
    QLabel* title_;
    QTableView* view_;
    QLabel* notes_;
    QToolButton* notesButton_;
};

} // namespace pantomo
