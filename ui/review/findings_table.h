#pragma once

#include "core/domain/model_info.h"

#include <QAbstractTableModel>
#include <QTableView>

namespace pantomo {

/// The sensitivity, precision and MCC in a sentence, or the reason why they are unknown.
QString describeReliability(const std::optional<ConditionReliability>& reliability);

class ReviewSession;

/// One row for each condition of the selected tooth: what the model says of it, and what the reader does.
class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Model, Reader, ColumnCount };
    enum Role { ConditionRole = Qt::UserRole, ProbabilityRole, ThresholdRole, MarkRole };

    FindingsModel(ReviewSession& session, QObject* parent);
    void refresh();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QVariant nameData(const std::string& condition, int role) const;
    QVariant modelData(const std::string& condition, int role) const;
    QVariant readerData(const std::string& condition, int role) const;
    bool isProposed(const std::string& condition) const;

    ReviewSession& session_;
    std::vector<std::string> conditions_;
};

/// Its current row is the session's selected condition.
class FindingsTable : public QTableView {
    Q_OBJECT

public:
    explicit FindingsTable(ReviewSession& session);

    /// Wide enough for the longest condition name.
    QSize sizeHint() const override;

private:
    int nameWidth_ = 0;
    bool following_ = false;
};

} // namespace pantomo
