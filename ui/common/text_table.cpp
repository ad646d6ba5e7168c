#include "ui/common/text_table.h"

#include <QHeaderView>
#include <QScrollBar>

namespace pantomo {

class TextTable::Model : public QAbstractTableModel {
public:
    Model(QList<Column> columns, CellText text, QObject* parent)
        : QAbstractTableModel(parent), columns_(std::move(columns)), text_(std::move(text)) {}

    void reset(int rows) {
        beginResetModel();
        rows_ = rows;
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        return role == Qt::DisplayRole ? text_(index.row(), index.column()) : QVariant();
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? columns_[section].title : QVariant();
    }

private:
    QList<Column> columns_;
    CellText text_;
    int rows_ = 0;
};

TextTable::TextTable(const QString& name, const QList<Column>& columns, CellText text)
    : model_(new Model(columns, std::move(text), this)) {
    setAccessibleName(name);
    setModel(model_);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    verticalHeader()->hide();
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    for (int column = 0; column < columns.size(); ++column) {
        if (columns[column].characters == 0)
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        else
            setColumnWidth(column, columns[column].characters * fontMetrics().horizontalAdvance('0'));
    }
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TextTable::currentRowChanged);
}

void TextTable::setRows(int count, int current) {
    const int scrolled = verticalScrollBar()->value();
    model_->reset(count);
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    if (count > 0)
        setCurrentIndex(model_->index(std::clamp(current, 0, count - 1), 0));
    else
        emit currentRowChanged();
}

} // namespace pantomo
