#pragma once

#include "core/project/storage/database.h"
#include "ui/common/workspace.h"

class QComboBox;
class QLabel;

namespace pantomo {

class AppContext;
class LiveResults;
class ResultPages;
struct CaseQuery;
struct Chart;
struct Results;

/// A study's figures, which follow its answers while the page is in view. Each showing of an open study is logged.
class AgreementWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit AgreementWorkspace(AppContext& context);

    QList<QMenu*> menus() override { return {menu_}; }
    const LiveResults& live() const { return *live_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeHeader();
    void refresh();
    void listStudies();
    void showResults();
    void showOutcome(const Results& results);
    void showCases(const CaseQuery& query);
    void saveOne(const Chart& chart);
    void exportAll();
    Id study() const;

    AppContext& context_;
    LiveResults* live_;
    QMenu* menu_;
    QComboBox* studies_;
    QComboBox* standard_;
    QLabel* working_;
    QLabel* caveats_;
    QLabel* outcome_;
    QLabel* outcomeDetail_;
    QLabel* empty_;
    ResultPages* pages_;
    Id lookedAt_ = 0;
    Id standardStudy_ = 0; ///< the study for which standard_ was last set to the main standard
};

} // namespace pantomo
