#pragma once

#include "core/features/review/worklist_query.h"
#include "core/project/storage/case_store.h"

#include <QAbstractListModel>
#include <QCache>
#include <QPixmap>

namespace pantomo {

/// The project's radiographs that match a query. Thumbnails are read only for the rows that are shown.
class WorklistModel : public QAbstractListModel {
    Q_OBJECT

public:
    WorklistModel(Project& project, QObject* parent);

    /// Takes in the rows that have changed.
    void refresh();
    const WorklistQuery& query() const { return query_; }
    void setQuery(const WorklistQuery& query);
    /// Keeps this radiograph listed while it is worked on.
    void keep(Id radiograph) { query_.kept = radiograph; }

    const WorklistRow& at(int row) const { return rows_.at(shown_.at(row)); }
    /// -1 if it is not listed.
    int rowOf(Id radiograph) const;
    /// The number of earlier radiographs of the row's patient. It is looked up when first needed.
    int getPriorCount(int row) const;
    std::size_t total() const { return rows_.size(); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void select();
    QPixmap thumbnail(Id radiograph) const;

    WorklistStore store_;
    CaseStore cases_;
    mutable QHash<Id, int> priorCounts_;
    WorklistQuery query_;
    std::vector<WorklistRow> rows_;
    std::vector<std::size_t> shown_;
    std::int64_t stamp_ = 0;
    mutable QCache<Id, QPixmap> thumbnails_{200};
};

} // namespace pantomo
