#include "ui/review/worklist_model.h"

#include "core/base/qt/convert.h"

#include <QTextDocument>

namespace pantomo {

WorklistModel::WorklistModel(Project& project, QObject* parent)
    : QAbstractListModel(parent), store_(project), cases_(project) {}

void WorklistModel::refresh() {
    std::vector<WorklistRow> changed = store_.rows(stamp_);
    // Ids only rise, so a row that is not newer than the last one replaces an existing row.
    const Id lastId = rows_.empty() ? 0 : rows_.back().id;
    const auto addedCount =
        std::ranges::count_if(changed, [lastId](const WorklistRow& row) { return row.id > lastId; });
    const bool hasRemovals = rows_.size() + static_cast<std::size_t>(addedCount) != store_.getRowCount();
    if (changed.empty() && !hasRemovals)
        return;
    priorCounts_.clear();
    if (hasRemovals) {
        changed = store_.rows();
        beginResetModel();
        rows_.clear();
        shown_.clear();
        thumbnails_.clear();
        stamp_ = 0;
        endResetModel();
    }
    for (WorklistRow& row : changed) {
        stamp_ = std::max(stamp_, row.stamp);
        thumbnails_.remove(row.id);
        if (rows_.empty() || row.id > rows_.back().id)
            rows_.push_back(std::move(row));
        else
            *std::ranges::lower_bound(rows_, row.id, {}, &WorklistRow::id) = std::move(row);
    }
    select();
}

int WorklistModel::getPriorCount(int row) const {
    const WorklistRow& entry = at(row);
    if (entry.patient.empty())
        return 0;
    if (!priorCounts_.contains(entry.id)) {
        try {
            priorCounts_[entry.id] = static_cast<int>(cases_.earlierRadiographs(cases_.radiograph(entry.id)).size());
        } catch (const std::exception&) {
            priorCounts_[entry.id] = 0; // opening the radiograph reports the cause
        }
    }
    return priorCounts_[entry.id];
}

void WorklistModel::setQuery(const WorklistQuery& query) {
    query_ = query;
    select();
}

void WorklistModel::select() {
    if (std::vector<std::size_t> shown = selectRows(rows_, query_); shown != shown_) {
        beginResetModel();
        shown_ = std::move(shown);
        endResetModel();
    } else if (!shown_.empty()) {
        emit dataChanged(index(0), index(rowCount() - 1));
    }
}

int WorklistModel::rowOf(Id radiograph) const {
    const auto found = std::ranges::find(shown_, radiograph, [this](std::size_t place) { return rows_[place].id; });
    return found == shown_.end() ? -1 : static_cast<int>(found - shown_.begin());
}

int WorklistModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

QVariant WorklistModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const WorklistRow& row = at(index.row());
    if (role == Qt::DisplayRole)
        return toQt(!row.patientName.empty() ? row.patientName : !row.patient.empty() ? row.patient : row.name);
    if (role == Qt::ToolTipRole)
        return Qt::convertFromPlainText(
            toQt(row.patientName + '\n' + row.patient + '\n' + row.date + '\n' + row.name).trimmed());
    if (role == Qt::AccessibleDescriptionRole)
        return toQt(row.date + ' ' + describe(row.status)).trimmed();
    if (role == Qt::DecorationRole)
        return thumbnail(row.id);
    return {};
}

QPixmap WorklistModel::thumbnail(Id radiograph) const {
    if (!thumbnails_.contains(radiograph)) {
        auto picture = std::make_unique<QPixmap>();
        try {
            const std::vector<std::uint8_t> jpeg = store_.thumbnail(radiograph);
            picture->loadFromData(jpeg.data(), static_cast<uint>(jpeg.size()));
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): opening the radiograph reports the cause
        }
        thumbnails_.insert(radiograph, picture.release());
    }
    return *thumbnails_.object(radiograph);
}

} // namespace pantomo
