#pragma once

#include "ui/common/workspace.h"
#include "ui/review/review_actions.h"

#include <QElapsedTimer>

namespace pantomo {

class AppContext;

/// The radiologist's page: worklist, radiograph, tooth chart, the selected tooth's findings and the report.
class ReviewWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ReviewWorkspace(AppContext& context);
    ~ReviewWorkspace() override;

    ReviewSession& session() const { return *parts_.session; }
    QList<QMenu*> menus() override { return menus_; }
    void showRadiograph(qint64 radiograph, int tooth) override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeCentre();
    QWidget* makeToolBar();
    void addChartAndChanges();
    bool takeKey(const QKeyEvent& key);

    ReviewParts parts_{};
    QWidget* changes_ = nullptr;
    QList<QMenu*> menus_;
    int firstDigit_ = 0;
    QElapsedTimer sinceDigit_;
};

} // namespace pantomo
