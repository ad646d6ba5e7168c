#include "core/features/agreement/study_report.h"

#include "core/base/ids.h"
#include "core/features/agreement/charts.h"
#include "core/features/agreement/methods.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/study_events.h"

namespace pantomo {
namespace {

class Page : public ReportPage {
public:
    Page(const Results& results, const ChartImages& images)
        : ReportPage(results.protocol.name.empty() ? message("Reader study") : results.protocol.name, results.caveats(),
                     images),
          results_(results) {}

    void addSummary();
    void addScores(Standard standard);
    void addTests();
    void addAgreement();
    void addRecord();

private:
    const Results& results_;
};

void Page::addSummary() {
    const Outcome outcome = describeOutcome(results_);
    addSection(message("Main result"));
    element("p", outcome.headline, "summary");
    element("p", outcome.detail);
    if (const Chart primary = charts::makePrimaryChart(results_, results_.mainStandard); primary.id == "primary")
        add(primary);
    if (results_.hasBinaryAnswers()) {
        add(tables::makeCohortTable(results_, results_.mainStandard));
        add(charts::makeCohortChart(results_, results_.mainStandard));
    }
    add(tables::makeReaderSetTable(results_));
    addSection(message("Methods"));
    for (const MethodsSection& section : describeMethods(results_)) {
        element("h3", section.title);
        element("p", section.text);
    }
    add(charts::makeCaseFlowChart(results_));
}

void Page::addTests() {
    const ResultTable tests = tables::makeMrmcTable(results_, false);
    const ResultTable aucs = tables::makeAucTable(results_);
    if (tests.rows().empty() && aucs.rows().empty())
        return;
    addSection(message("Multi-reader tests and ROC"));
    add(tests);
    add(aucs);
    for (std::size_t condition = 0; condition < results_.checks.size(); ++condition)
        add(charts::roc(results_, condition));
}

void Page::addScores(Standard standard) {
    addSection(message("Against %1", describe(standard)));
    add(tables::readers(results_, standard));
    add(charts::readers(results_, standard));
    add(tables::differences(results_, standard));
    add(charts::differences(results_, standard));
    add(tables::conditions(results_, standard));
    add(charts::conditions(results_, standard));
}

void Page::addAgreement() {
    addSection(message("Agreement"));
    add(tables::reliability(results_));
    add(charts::kappa(results_));
    add(tables::makeGradeTable(results_));
    add(tables::repeats(results_));
    add(charts::pairs(results_));
    add(tables::regressions(results_));
    for (const auto predictor : {charts::Predictor::Frequency, charts::Predictor::Kappa, charts::Predictor::Both})
        add(charts::trend(results_, predictor));
    add(tables::checks(results_));
}

void Page::addRecord() {
    addSection(message("Record"));
    add(tables::completeness(results_));
    ResultTable shortfalls(message("Shortfalls of the sampling"), {message("Cases found")});
    for (const LogEvent& shortfall : results_.protocol.shortfalls)
        shortfalls.addRow(describeStudyEvent(shortfall));
    add(shortfalls);
    add(tables::log(results_.history));
    addSection(message("Appendix"));
    for (const Standard standard : results_.standards())
        if (standard != Standard::LikeForLike && results_.hasBinaryAnswers())
            add(tables::confusion(results_, standard));
    add(tables::makeMrmcTable(results_, true));
    add(tables::pairs(results_));
    add(tables::latentRates(results_));
}

} // namespace

std::string reportHtml(const Results& results, const ChartImages& images) {
    Page page(results, images);
    page.enableNumbering();
    page.addSummary();
    page.addTests();
    if (results.hasBinaryAnswers()) {
        for (const Standard standard : results.standards())
            page.addScores(standard);
        page.addAgreement();
    }
    page.addRecord();
    return page.finish();
}

} // namespace pantomo
