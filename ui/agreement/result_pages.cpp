#include "ui/agreement/result_pages.h"

#include "core/base/qt/convert.h"
#include "core/features/agreement/charts.h"
#include "core/features/agreement/methods.h"
#include "core/features/agreement/tables.h"
#include "ui/charts/chart_plot.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"
#include "ui/common/keyboard.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSplitter>

namespace pantomo {
namespace {

/// Each part with its share of the room.
QWidget* split(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, share] : parts) {
        splitter->addWidget(widget);
        sizes << 1000 * share;
    }
    splitter->setSizes(sizes);
    return splitter;
}

std::size_t firstWithCurve(const Results& results) {
    for (std::size_t condition = 0; condition < results.ratings.conditions().size(); ++condition)
        for (std::size_t rater = 0; rater < results.ratings.raters().size(); ++rater)
            if (results.ratings.hasScores(rater, condition))
                return condition;
    return 0;
}

} // namespace

ResultPages::ResultPages(QWidget* parent) : QTabWidget(parent) {
    setAccessibleName(tr("Results"));

    describeKeys(this,
                 {{"← → ↑ ↓", tr("Step through a chart's bars and points, or a table's cells")},
                  {QKeySequence(Qt::Key_Enter).toString(QKeySequence::NativeText), tr("Show the cases behind it")},
                  {QKeySequence(QKeySequence::Copy).toString(QKeySequence::NativeText), tr("Copy the whole table")}});
    addScorePages();
    addAgreementPages();
    addRocPage();
    addRecordPages();
    connect(this, &QTabWidget::currentChanged, this, &ResultPages::fill);
}

void ResultPages::addScorePages() {
    const auto against = [this](auto make) {
        return [this, make](const Results& results) { return make(results, standard_); };
    };
    QWidget* summaryCharts = split(Qt::Horizontal, {{chart("primaryChart", against(charts::makePrimaryChart)), 1},
                                                    {chart("groupsChart", against(charts::makeCohortChart)), 1},
                                                    {chart("kappaChart", charts::kappa), 1}});
    addPage(tr("&Overview"),
            split(Qt::Vertical, {{summaryCharts, 2}, {table("groupsTable", against(tables::makeCohortTable)), 1}}));
    const auto mrmc = [](bool isByCondition) { return std::bind_back(tables::makeMrmcTable, isByCondition); };
    addPage(tr("Compari&sons"), split(Qt::Vertical, {{table("differencesTable", against(tables::differences)), 2},
                                                     {table("mrmcTable", mrmc(false)), 3}}));
    addPage(tr("Rea&ders"), split(Qt::Horizontal, {{table("readersTable", against(tables::readers)), 3},
                                                   {chart("readersChart", against(charts::readers)), 2}}));
    addPage(tr("&Conditions"),
            split(Qt::Horizontal, {{split(Qt::Vertical, {{table("conditionsTable", against(tables::conditions)), 3},
                                                         {table("mrmcByConditionTable", mrmc(true)), 2}}),
                                    2},
                                   {chart("conditionsChart", against(charts::conditions)), 1}}));
    addPage(tr("2×2 ta&bles"), table("confusionTable", against(tables::confusion)));
}

void ResultPages::addAgreementPages() {
    addPage(tr("&Kappa"), split(Qt::Vertical, {{table("reliabilityTable", tables::reliability), 3},
                                               {table("gradesTable", tables::makeGradeTable), 2}}));
    addPage(tr("&Pairs"), split(Qt::Horizontal, {{chart("pairsChart", charts::pairs), 3},
                                                 {split(Qt::Vertical, {{table("pairsTable", tables::pairs), 1},
                                                                       {table("repeatsTable", tables::repeats), 1}}),
                                                  2}}));
    const auto trend = [this](const char* name, charts::Predictor predictor) {
        return std::pair<QWidget*, int>(
            chart(name, [predictor](const Results& results) { return charts::trend(results, predictor); }), 1);
    };
    ResultTableView* regressions = table("regressionsTable", tables::regressions);
    regressions->setNotesVisible(true); // they are the key to the numbered points
    addPage(tr("&Trends"),
            split(Qt::Vertical, {{split(Qt::Horizontal, {trend("frequencyTrend", charts::Predictor::Frequency),
                                                         trend("kappaTrend", charts::Predictor::Kappa),
                                                         trend("bothTrend", charts::Predictor::Both)}),
                                  2},
                                 {regressions, 1}}));
}

void ResultPages::addRocPage() {
    auto* condition = new QComboBox;
    condition->setAccessibleName(tr("Condition of the ROC chart"));
    connect(condition, &QComboBox::activated, this, &ResultPages::fill);
    auto* roc = new QWidget;
    auto* layout = new QVBoxLayout(roc);
    layout->setContentsMargins({});
    layout->addWidget(condition);
    layout->addWidget(chart("rocChart", [condition](const Results& results) {
        QStringList names;
        for (const StudyCondition& one : results.protocol.conditions)
            names << toQt(one.name);
        if (condition->property("names") != names) {
            condition->setProperty("names", names);
            condition->clear();
            condition->addItems(names);
            condition->setCurrentIndex(static_cast<int>(firstWithCurve(results)));
        }
        return charts::roc(results, condition->currentIndex());
    }));
    addPage(tr("&ROC"), split(Qt::Horizontal, {{roc, 1}, {table("aucTable", tables::makeAucTable), 1}}));
}

void ResultPages::addRecordPages() {
    addPage(tr("Reader &quality"), split(Qt::Vertical, {{table("completenessTable", tables::completeness), 3},
                                                        {table("readerSetsTable", tables::makeReaderSetTable), 2}}));
    addPage(tr("Refere&nce"), split(Qt::Horizontal, {{table("checksTable", tables::checks), 3},
                                                     {table("latentTable", tables::latentRates), 2}}));
    auto* methods = new QPlainTextEdit;
    methods->setObjectName("methods");
    methods->setAccessibleName(tr("Methods"));
    methods->setReadOnly(true);
    methods->setTabChangesFocus(true);
    fillers_.emplace_back(count(), [this, methods] {
        if (const QString text = toQt(methodsParagraph(*results_)); text != methods->toPlainText())
            methods->setPlainText(text);
    });
    addPage(tr("&Methods"), split(Qt::Horizontal, {{methods, 1}, {chart("flowChart", charts::makeCaseFlowChart), 1}}));
}

ResultTableView* ResultPages::table(const char* name, std::function<ResultTable(const Results&)> make) {
    auto* view = new ResultTableView;
    view->setObjectName(name);
    connect(view, &ResultTableView::linkActivated, this, &ResultPages::requestCases);
    fillers_.emplace_back(count(), [this, view, make = std::move(make)] {
        view->setTable(make(*results_));
        // The lower table of a splitter gives up its space while the study has nothing for it.
        const auto* splitter = qobject_cast<QSplitter*>(view->parentWidget());
        const bool isOptional =
            splitter != nullptr && splitter->orientation() == Qt::Vertical && splitter->indexOf(view) > 0;
        if (isOptional && (!results_->checks.empty() || !view->table().rows().empty()))
            view->setHidden(view->table().rows().empty());
    });
    return view;
}

QWidget* ResultPages::chart(const char* name, std::function<Chart(const Results&)> make) {
    auto* view = new ChartView;
    view->setObjectName(name);
    connect(view, &ChartView::linkActivated, this, &ResultPages::requestCases);
    connect(view, &ChartView::saveRequested, this, [this, view] { emit saveRequested(view->chart()); });
    fillers_.emplace_back(count(), [this, view, make = std::move(make)] {
        Chart content = make(*results_);
        view->setMinimumSize(getLegibleSize(content, ChartLook::Screen));
        view->setChart(std::move(content));
    });
    auto* scrollArea = new QScrollArea;
    scrollArea->setWidget(view);
    scrollArea->setWidgetResizable(true);
    scrollArea->setFrameShape(QFrame::NoFrame);
    scrollArea->setFocusPolicy(Qt::NoFocus);
    return scrollArea;
}

void ResultPages::addPage(const QString& title, QWidget* content) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(content);
    addTab(page, title);
}

void ResultPages::setResults(std::shared_ptr<const Results> results, Standard standard) {
    results_ = std::move(results);
    standard_ = standard;
    fill();
}

void ResultPages::fill() {
    for (const auto& [page, filler] : fillers_)
        if (results_ && page == currentIndex())
            filler();
}

} // namespace pantomo
