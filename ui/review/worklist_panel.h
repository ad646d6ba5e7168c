#pragma once

#include "core/project/storage/database.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace pantomo {

class ReviewSession;
class WorklistModel;

/// The list of radiographs with its search, filters and order. Its current row is the session's open case.
class WorklistPanel : public QWidget {
    Q_OBJECT

public:
    explicit WorklistPanel(ReviewSession& session);

    /// Clears the filters if they hide it.
    void open(Id radiograph);
    /// By rows of the list as it is sorted.
    void step(int rows);
    /// The next one that still needs review, going round the end. False if there is none.
    bool openNextUnreviewed();
    void focusSearch();
    /// As filtered and sorted.
    std::vector<Id> listed() const;

signals:
    /// The user has finished with the list, so the keys can go back to the findings.
    void done();

private:
    void makeFilters();
    void listConditions();
    void makeList();
    void refresh();
    void applyFilters();
    void openRow(int row);
    int currentRow() const;
    void markCurrent();

    ReviewSession& session_;
    WorklistModel* model_;
    QLineEdit* search_;
    QComboBox* status_;
    QComboBox* finding_;
    QComboBox* order_;
    QTableView* list_;
    QLabel* count_;
    bool marking_ = false;
};

} // namespace pantomo
