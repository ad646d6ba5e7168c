#include "core/features/caries/charts.h"

#include "core/base/message.h"
#include "core/formats/documents/table.h"

namespace pantomo::caries::charts {
namespace {

using Role = Method::Role;
using Style = ChartSeries::Style;

Chart blankRoc(const Summary& summary, std::string id, std::string title) {
    const Interval whole{0, 1};
    return {std::move(id),
            std::move(title),
            {message("1 − specificity"), {}, whole},
            {message("Sensitivity"), {}, whole},
            {{.style = Style::Guide, .points = {{0, 0}, {1, 1}}}},
            summary.caveats()};
}

ChartSeries& addCurve(Chart& chart, const std::string& name, const std::vector<RocPoint>& points,
                      std::optional<double> area) {
    ChartSeries curve{.style = Style::Line, .name = message("%1, AUC %2", name, figureText(area))};
    for (const RocPoint& point : points)
        curve.points.push_back({point.falsePositiveRate, point.sensitivity});
    curve.colour = static_cast<int>(chart.series.size()) - 1;
    return chart.series.emplace_back(std::move(curve));
}

} // namespace

Chart fusion(const Summary& summary) {
    Chart chart{"figure5-fusion",
                message("Figure 5. Deep and fused features"),
                {},
                {message("Accuracy, with 95% intervals"), {}, Interval{0, 1}},
                {},
                summary.caveats()};
    for (const Role role : {Role::Deep, Role::Fused}) {
        const bool deep = role == Role::Deep;
        ChartSeries bars{
            .name = deep ? message("Deep") : message("Fused with texture"), .width = 0.36, .colour = deep ? 0 : 1};
        for (const Performance* one : summary.withRole(role)) {
            const Estimate& accuracy = one->means[Accuracy];
            bars.points.push_back({static_cast<double>(bars.points.size()) + (deep ? -0.19 : 0.19),
                                   accuracy.value.value_or(0), accuracy.interval});
            if (deep)
                chart.x.categories.push_back(describe(one->method));
        }
        chart.series.push_back(std::move(bars));
    }
    return chart;
}

std::vector<Chart> curves(const Summary& summary) {
    const bool folded = summary.evaluation.folds > 1;
    std::vector<Chart> list = {
        blankRoc(summary, "figure6-means", folded ? message("Figure 6. Mean ROC curves") : message("ROC curves"))};
    // The project's model may have learnt from the training teeth, so it is drawn only beside a tested predictor.
    for (const Role role : folded ? std::vector{Role::Classifier} : std::vector{Role::Predictor, Role::ProjectModel}) {
        for (const Performance* one : summary.withRole(role)) {
            const std::vector<RocPoint> mean = folded ? meanCurve(one->curves) : one->curves.front().points;
            addCurve(list.front(), describe(one->method), mean, one->means[Auc].value);
            if (role != Role::Classifier)
                continue;
            Chart chart =
                blankRoc(summary, "figure6-" + one->method.name, message("Figure 6. %1", describe(one->method)));
            for (std::size_t fold = 0; fold < one->curves.size(); ++fold)
                addCurve(chart, message("Fold %1", fold + 1), one->curves[fold].points, one->folds[fold][Auc]).style =
                    Style::ThinLine;
            addCurve(chart, message("Mean"), mean, one->means[Auc].value).colour = ChartSeries::ink;
            list.push_back(std::move(chart));
        }
    }
    return list;
}

std::vector<Chart> all(const Summary& summary) {
    std::vector<Chart> list = curves(summary);
    if (!summary.withRole(Role::Deep).empty())
        list.insert(list.begin(), fusion(summary));
    return list;
}

} // namespace pantomo::caries::charts
