#pragma once

#include "core/features/reports/archive.h"
#include "core/features/reports/overview.h"

#include <QObject>
#include <QTimer>

namespace pantomo {

class AppContext;

/// What the pages of the Reports workspace share: the latest overview of the project's reports, and the ways to change
/// them. Long work runs as jobs. GUI thread only.
class ReportsModel : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(reports::Archive&)>;
    using Preparation = std::function<ImportSummary(reports::Archive&, const Progress&)>;

    ReportsModel(AppContext& context, QWidget* page);

    AppContext& context() { return context_; }
    const reports::Overview& overview() const { return *overview_; }
    const std::vector<Condition>& conditions() const { return conditions_; }
    QString conditionName(const std::string& id) const;

    /// A quick change, made at once. Returns false, and shows why, if it fails.
    bool change(const Change& change);
    /// Runs `first`, if given, extracts all labels, and shows what was not imported or read. Asks before reports go to
    /// another machine.
    void extract(const Preparation& first = {});
    /// Takes a new overview soon, if the page shows and the project has changed.
    void refreshIfStale();

signals:
    void changed();

private:
    void refresh();
    /// Extracts again with the chosen system, or shows `fullSummary` if the user cancels.
    void askForNumbering(const ImportSummary& importSummary, const ImportSummary& fullSummary);
    bool agreesTo(const QString& host, bool encrypted);

    AppContext& context_;
    QWidget* page_;
    std::shared_ptr<const reports::Overview> overview_;
    std::vector<Condition> conditions_;
    int changes_ = 1; ///< counts the writes to the project
    int changeCountAtLastEdit_ = 0;
    int shownChanges_ = 0;
    QTimer delay_;
};

} // namespace pantomo
