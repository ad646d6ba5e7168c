#include "ui/reports/phrase_chart.h"

#include "ui/charts/chart_view.h"
#include "ui/common/theme.h"

#include <QLabel>
#include <QStackedLayout>

namespace pantomo {

PhraseChart::PhraseChart()
    : view_(new ChartView), empty_(theme::label({}, theme::Role::Muted)), layout_(new QStackedLayout(this)) {
    connect(view_, &ChartView::linkActivated, this,
            [this](const DetailLink& link) { emit barClicked(std::any_cast<int>(link)); });
    view_->setAccessibleName(tr("Frequency of phrases"));
    view_->setSavable(false);
    empty_->setAlignment(Qt::AlignCenter);
    layout_->addWidget(view_);
    layout_->addWidget(empty_);
}

void PhraseChart::setBars(const QList<Bar>& bars, const QString& whyEmpty) {
    empty_->setText(whyEmpty);
    layout_->setCurrentIndex(bars.isEmpty() ? 1 : 0);
    constexpr int vermilion = 4;
    Chart chart{"phrases",
                tr("Frequency of phrases").toStdString(),
                {},
                {tr("Occurrences").toStdString(), {}, Interval{0, 1}, true}};
    chart.series = {{.name = tr("Condition").toStdString(), .colour = vermilion},
                    {.name = tr("Other phrase").toStdString()}};
    for (int index = 0; index < bars.size(); ++index) {
        const Bar& bar = bars[index];
        chart.x.categories.push_back(bar.name.toStdString());
        chart.series[bar.condition ? 0 : 1].points.push_back(
            {1.0 * index,
             1.0 * bar.count,
             {},
             {},
             chart.x.categories.back() + ": " + std::to_string(bar.count),
             index});
    }
    constexpr std::size_t minCategoryCount = 14; // limits the thickness of a few bars
    chart.x.categories.resize(std::max(chart.x.categories.size(), minCategoryCount));
    view_->setChart(std::move(chart));
}

} // namespace pantomo
