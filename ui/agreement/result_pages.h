#pragma once

#include "core/features/agreement/case_query.h"
#include "core/formats/documents/detail_link.h"

#include <QTabWidget>

namespace pantomo {

class ResultTable;
class ResultTableView;
struct Chart;

/// The tabs of tables and charts. Only the one in view is filled, which keeps an update within a frame.
class ResultPages : public QTabWidget {
    Q_OBJECT

public:
    explicit ResultPages(QWidget* parent = nullptr);

    void setResults(std::shared_ptr<const Results> results, Standard standard);

signals:
    void casesRequested(const pantomo::CaseQuery& query);
    void saveRequested(const pantomo::Chart& chart);

private:
    /// These two belong to the page that is added next. A chart scrolls if its names would otherwise overlap.
    ResultTableView* table(const char* name, std::function<ResultTable(const Results&)> make);
    QWidget* chart(const char* name, std::function<Chart(const Results&)> make);
    void addPage(const QString& title, QWidget* content);
    void addScorePages();
    void addAgreementPages();
    void addRocPage();
    void addRecordPages();
    void fill();
    void requestCases(const DetailLink& link) { emit casesRequested(std::any_cast<CaseQuery>(link)); }

    std::shared_ptr<const Results> results_;
    Standard standard_ = Standard::Majority;
    std::vector<std::pair<int, std::function<void()>>> fillers_; ///< with their pages
};

} // namespace pantomo
