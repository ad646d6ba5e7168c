#pragma once

#include <QTableView>
#include <functional>

namespace pantomo {

/// A read-only table that asks for a cell's text only when it shows, so that an archive of any size scrolls at once.
class TextTable : public QTableView {
    Q_OBJECT

public:
    using CellText = std::function<QString(int row, int column)>;
    struct Column {
        QString title;
        int characters; ///< its width; 0 takes what is left
    };

    TextTable(const QString& name, const QList<Column>& columns, CellText text);

    /// Shows the rows anew, with `current` selected if there is such a row.
    void setRows(int count, int current);
    /// -1 if there is none.
    int currentRow() const { return currentIndex().row(); }

signals:
    void currentRowChanged();

private:
    class Model;
    Model* model_;
};

} // namespace pantomo
