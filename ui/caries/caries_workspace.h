#pragma once

#include "core/features/caries/run.h"
#include "ui/common/workspace.h"

class QLabel;

namespace pantomo {

class AppContext;
class CariesForm;
class CariesPages;

/// Runs the caries experiment and shows its results; fits, tests and adopts a predictor.
class CariesWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit CariesWorkspace(AppContext& context);

    QList<QMenu*> menus() override { return {menu_}; }

    /// What the menu does once a file or folder is chosen. Each runs as a job.
    void fit(const Path& predictor);
    void score(const Path& predictor);
    /// An empty path goes back to the classifier. Either way, the project's radiographs are then analysed again.
    void adopt(const Path& predictor);
    void exportTo(const Path& folder);

private:
    using Work = std::function<void(const caries::Reporter&)>;

    QWidget* makeHeader();
    /// One at a time. `then` runs on the GUI thread if the work ends well.
    void start(const QString& title, Work work, std::function<void()> then);
    void showSummary(const QString& title, std::function<std::optional<caries::Summary>(const caries::Reporter&)> make);
    void choosePredictor(const QString& title, void (CariesWorkspace::*use)(const Path&));
    void refresh();

    AppContext& context_;
    Path project_;
    Path lastPredictor_;
    std::shared_ptr<const caries::Summary> summary_;
    QMenu* menu_;
    QAction* export_ = nullptr;
    QAction* goBack_ = nullptr;
    CariesForm* form_;
    CariesPages* pages_;
    QLabel* status_;
    QLabel* headline_;
    QLabel* caveats_;
    QLabel* empty_;
};

} // namespace pantomo
