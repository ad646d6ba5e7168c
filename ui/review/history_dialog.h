#pragma once

#include "core/imaging/overlay/teeth_overlay.h"
#include "core/project/storage/case_reviews.h"

#include <QDialog>

class QLabel;
class QTreeWidget;

namespace pantomo {

class ImageView;
class ReviewSession;

/// Every layer of the open radiograph and every step of each person, each with a preview. The reader can take another
/// layer's teeth, or go back to a step of their own.
class HistoryDialog : public QDialog {
    Q_OBJECT

public:
    HistoryDialog(ReviewSession& session, QWidget* parent);

private:
    void listEntries();
    void preview();
    void use();
    const Revision* chosenRevision() const;
    const Layer* chosenLayer() const;

    ReviewSession& session_;
    std::vector<Layer> layers_;
    std::vector<Revision> revisions_;
    Analysis shown_;
    TeethOverlay overlay_;
    QTreeWidget* list_;
    ImageView* view_;
    QLabel* summary_;
    QPushButton* use_;
};

} // namespace pantomo
