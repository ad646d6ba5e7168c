#pragma once

#include <QTreeWidget>

namespace pantomo {

class PriorPane;
class ReviewSession;

/// What differs between the open radiograph and the prior that is shown, tooth by tooth. Choosing a row selects its
/// finding.
class ChangesTable : public QTreeWidget {
    Q_OBJECT

public:
    ChangesTable(ReviewSession& session, const PriorPane& priorPane);

private:
    void listChanges();

    ReviewSession& session_;
    const PriorPane& priorPane_;
};

} // namespace pantomo
