#include "ui/caries/caries_pages.h"

#include "core/base/qt/convert.h"
#include "core/features/caries/charts.h"
#include "core/features/caries/tables.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QTableView>

namespace pantomo {
namespace {
enum Page { Overview, Networks, Fusion, Classifiers, Roc, Mistakes };
}

CariesPages::CariesPages(QWidget* parent)
    : QTabWidget(parent), fusion_(chart("cariesFusionChart")), roc_(chart("cariesRocChart")), curve_(new QComboBox) {
    namespace tables = caries::tables;
    setAccessibleName(tr("Results"));
    curve_->setObjectName("cariesCurve");
    curve_->setAccessibleName(tr("ROC chart"));
    connect(curve_, &QComboBox::currentIndexChanged, this, [this](int index) {
        if (index >= 0)
            roc_->setChart(curves_[index]);
    });
    ResultTableView* mistakes = table("cariesMistakes", tables::mistakes);
    connect(mistakes->view(), &QTableView::activated, this, [this](const QModelIndex& at) {
        if (const caries::TestedTooth& tooth = mistakes_[at.row()]; tooth.radiograph != 0)
            emit toothRequested(tooth.radiograph, tooth.number);
    });
    addPage(tr("&Overview"), {{table("cariesOverview", tables::overview)},
                              {table("cariesTimes", tables::times), table("cariesChoices", tables::choices)}});
    addPage(tr("&Networks"), {{table("cariesDeep", tables::deep)}, {table("cariesFused", tables::fused)}});
    addPage(tr("F&usion"), {{fusion_}, {table("cariesGains", tables::gains)}});
    addPage(tr("C&lassifiers"), {{table("cariesClassifiers", tables::classifiers)}});
    addPage(tr("&ROC"), {{curve_}, {roc_}});
    addPage(tr("&Mistakes"), {{mistakes}});
}

ResultTableView* CariesPages::table(const char* name, MakeTable make) {
    auto* view = new ResultTableView;
    view->setObjectName(name);
    tables_.emplace_back(view, make);
    return view;
}

ChartView* CariesPages::chart(const char* name) {
    auto* view = new ChartView;
    view->setObjectName(name);
    connect(view, &ChartView::saveRequested, this, [this, view] { emit saveRequested(view->chart()); });
    return view;
}

void CariesPages::addPage(const QString& title, std::initializer_list<std::initializer_list<QWidget*>> rows) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 8, 0, 0);
    for (const auto& widgets : rows) {
        auto* row = new QHBoxLayout;
        for (QWidget* widget : widgets)
            row->addWidget(widget, 1);
        layout->addLayout(row, *widgets.begin() == curve_ ? 0 : layout->isEmpty() ? 3 : 2);
    }
    addTab(page, title);
}

void CariesPages::setSummary(const caries::Summary& summary) {
    mistakes_.clear();
    for (const std::size_t place : caries::mistakes(summary))
        mistakes_.push_back(summary.evaluation.teeth[place]);
    for (const auto& [view, make] : tables_) {
        view->setTable(make(summary));
        view->setVisible(!view->table().rows().empty() || make == caries::tables::mistakes);
    }
    for (const Page page : {Networks, Fusion, Classifiers})
        setTabVisible(page, summary.evaluation.folds > 1);
    fusion_->setChart(caries::charts::fusion(summary));
    curve_->clear();
    curves_ = caries::charts::curves(summary);
    for (const Chart& one : curves_)
        curve_->addItem(toQt(one.title));
}

} // namespace pantomo
