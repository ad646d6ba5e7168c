#include "ui/charts/chart_plot.h"

#include "core/base/qt/convert.h"
#include "ui/charts/flow_diagram.h"
#include "ui/common/theme.h"

#include <qcustomplot.h>

namespace pantomo {
namespace {

using Style = ChartSeries::Style;

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [&](int a, int b) { return static_cast<int>(std::lerp(a, b, share)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Dots differ in shape as well.
std::pair<QColor, QCPScatterStyle::ScatterShape> getCategoryStyle(std::optional<int> category) {
    if (category == 1)
        return {{0xE6, 0x9F, 0x00}, QCPScatterStyle::ssTriangle};
    if (category == 2)
        return {{0x00, 0x9E, 0x73}, QCPScatterStyle::ssSquare};
    return {{0x56, 0xB4, 0xE9}, QCPScatterStyle::ssCircle};
}

QColor paletteColour(int place) {
    static constexpr std::array<QRgb, 7> colours = {0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7,
                                                    0xD55E00, 0x0072B2, 0x999999};
    return colours.at(place % colours.size());
}

/// A whole heat map as one item, which is far quicker to make and to draw than two items a tile.
class Tiles : public QCPAbstractItem {
public:
    Tiles(QCustomPlot& plot, std::vector<ChartPoint> points, const QColor& zero, const QFont& font)
        : QCPAbstractItem(&plot), points_(std::move(points)), zero_(zero), font_(font) {}

    double selectTest(const QPointF& /*position*/, bool /*onlySelectable*/, QVariant* /*details*/) const override {
        return -1;
    }

protected:
    void draw(QCPPainter* painter) override {
        const auto at = [this](double x, double y) {
            return QPointF(mParentPlot->xAxis->coordToPixel(x), mParentPlot->yAxis->coordToPixel(y));
        };
        painter->setAntialiasing(false);
        painter->setFont(font_);
        const QSize needed = painter->fontMetrics().size(Qt::TextSingleLine, "-0.00");
        for (const ChartPoint& point : points_) {
            const QRectF tile(at(point.x - 0.48, point.y + 0.48), at(point.x + 0.48, point.y - 0.48));
            const QColor fill = blend(zero_, point.shade < 0 ? theme::danger : theme::accent, std::abs(point.shade));
            painter->fillRect(tile, fill);
            painter->setPen(QColor(qGray(fill.rgb()) > 125 ? Qt::black : Qt::white));
            if (tile.width() >= needed.width() && tile.height() >= needed.height())
                painter->drawText(tile, Qt::AlignCenter | Qt::TextDontClip, toQt(point.label));
        }
    }

private:
    std::vector<ChartPoint> points_;
    QColor zero_;
    QFont font_;
};

class Plotter {
public:
    Plotter(QCustomPlot& plot, const Chart& chart, ChartLook look)
        : plot_(plot), chart_(chart), paper_(look == ChartLook::Paper),
          ground_(paper_ ? QColor(Qt::white) : theme::panel), ink_(paper_ ? QColor(0x1A, 0x1D, 0x22) : theme::text),
          muted_(blend(ink_, ground_, 0.3)), font_(QApplication::font()) {
        font_.setPixelSize(paper_ ? 12 : 11);
    }

    void run();

private:
    void frame();
    void styleAxis(QCPAxis& axis, const Chart::Axis& wanted, bool ofValues);
    QCPRange rangeOf(const Chart::Axis& axis, bool ofValues) const;
    void addSeries(const ChartSeries& series);
    void addIntervals(const ChartSeries& series, QCPAbstractPlottable* owner);

    QCPItemText* addText(const ChartPoint& point, const QString& text, Qt::Alignment alignment);

    QCustomPlot& plot_;
    const Chart& chart_;
    bool paper_;
    QColor ground_;
    QColor ink_;
    QColor muted_;
    QFont font_;
    QCPAxis* keyAxis_ = chart_.liesOnItsSide() ? plot_.yAxis : plot_.xAxis;
    QCPAxis* valueAxis_ = chart_.liesOnItsSide() ? plot_.xAxis : plot_.yAxis;
};

/// The title and the legend stand in rows above the axes.
void Plotter::frame() {
    QCPLayoutGrid& grid = *plot_.plotLayout();
    if (grid.rowCount() == 1) {
        for (int row = 0; row < 2; ++row)
            grid.insertRow(0);
        grid.addElement(0, 0, new QCPTextElement(&plot_));
        auto* centred = new QCPLayoutGrid; // by itself, a legend would set the width of the whole chart
        grid.addElement(1, 0, centred);
        centred->addElement(0, 0, new QCPLayoutElement(&plot_));
        centred->addElement(0, 1, plot_.legend);
        centred->addElement(0, 2, new QCPLayoutElement(&plot_));
        centred->setColumnStretchFactor(1, 0.001);
        grid.setRowStretchFactors({0.001, 0.001, 1});
        grid.setRowSpacing(0);
        grid.setMargins({4, 6, 4, 0});
        plot_.legend->setFillOrder(QCPLegend::foColumnsFirst);
        plot_.legend->setMargins({});
        plot_.legend->setColumnSpacing(16);
        plot_.legend->setBorderPen(Qt::NoPen);
        plot_.legend->setBrush(Qt::NoBrush);
        plot_.legend->setIconSize(18, 10);
        plot_.legend->setVisible(true);
        plot_.setAutoAddPlottableToLegend(false);
        plot_.axisRect()->setMinimumMargins({15, 4, 14, 8});
    }
    QFont bold = font_;
    bold.setPixelSize(paper_ ? 1 : font_.pixelSize() + 2);
    bold.setWeight(QFont::DemiBold);
    auto* title = static_cast<QCPTextElement*>(grid.element(0, 0));
    title->setText(paper_ ? QString() : toQt(chart_.title));
    title->setMinimumSize(1, 0); // a long title must not widen the chart
    title->setFont(bold);
    title->setTextColor(ink_);
    plot_.legend->setFont(font_);
    plot_.legend->setTextColor(ink_);
    plot_.setBackground(ground_);
}

QCPRange Plotter::rangeOf(const Chart::Axis& axis, bool ofValues) const {
    if (!axis.categories.empty())
        return {-0.6, static_cast<double>(axis.categories.size()) - 0.4};
    std::vector<double> values;
    if (axis.least)
        values = {axis.least->low, axis.least->high};
    for (const ChartSeries& series : chart_.series) {
        for (const ChartPoint& point : series.points) {
            values.push_back(ofValues ? point.y : point.x);
            if (ofValues && point.interval)
                values.insert(values.end(), {point.interval->low, point.interval->high});
        }
    }
    if (values.empty())
        return {0, 1};
    const auto [low, high] = std::ranges::minmax(values);
    const double room = high > low ? (ofValues ? 0.04 : 0.07) * (high - low) : 0.5;
    return {low - room, high + room};
}

void Plotter::styleAxis(QCPAxis& axis, const Chart::Axis& wanted, bool ofValues) {
    qsizetype letters = 0;
    if (wanted.categories.empty()) {
        const auto integers = QSharedPointer<QCPAxisTickerFixed>::create();
        integers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        axis.setTicker(wanted.hasIntegerTicks ? integers : QSharedPointer<QCPAxisTicker>::create());
        axis.ticker()->setTickCount(4);
    } else {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (std::size_t place = 0; place < wanted.categories.size(); ++place) {
            const QString name = toQt(wanted.categories[place]);
            ticker->addTick(static_cast<double>(place),
                            QFontMetrics(font_).elidedText(name, Qt::ElideRight, paper_ ? 260 : 200));
            letters += name.size();
        }
        axis.setTicker(ticker);
    }
    constexpr int mostUpright = 55;
    const int rotation = wanted.categories.size() > 15 ? -90 : -35;
    axis.setTickLabelRotation(axis.orientation() == Qt::Horizontal && letters > mostUpright ? rotation : 0);
    axis.setNumberFormat("g"); // with the default, a name such as "1e3" would be set as a power
    axis.setRange(rangeOf(wanted, ofValues));
    axis.setLabel(toQt(wanted.label));
    axis.setLabelFont(font_);
    axis.setTickLabelFont(font_);
    axis.setLabelColor(muted_);
    axis.setTickLabelColor(muted_);
    axis.setBasePen(Qt::NoPen);
    axis.setTickPen(Qt::NoPen);
    axis.setSubTicks(false);
    axis.grid()->setVisible(wanted.categories.empty());
    axis.grid()->setPen(QPen(blend(ground_, ink_, 0.1), 1));
    axis.grid()->setZeroLinePen(QPen(blend(ground_, ink_, 0.4), 1));
}

QCPItemText* Plotter::addText(const ChartPoint& point, const QString& text, Qt::Alignment alignment) {
    auto* item = new QCPItemText(&plot_);
    item->position->setAxes(keyAxis_, valueAxis_);
    item->position->setCoords(point.x, point.y);
    item->setClipToAxisRect(false);
    item->setText(text);
    item->setFont(font_);
    item->setColor(muted_);
    item->setPositionAlignment(alignment);
    return item;
}

void Plotter::addIntervals(const ChartSeries& series, QCPAbstractPlottable* owner) {
    auto* bars = new QCPErrorBars(keyAxis_, valueAxis_);
    bars->setDataPlottable(owner);
    bars->setPen(QPen(ink_, 1));
    bars->setSymbolGap(0);
    bars->setWhiskerWidth(5);
    for (const ChartPoint& point : series.points)
        bars->addData(point.interval ? point.y - point.interval->low : qQNaN(),
                      point.interval ? point.interval->high - point.y : qQNaN());
}

void Plotter::addSeries(const ChartSeries& series) {
    auto [colour, shape] = getCategoryStyle(series.category);
    if (series.colour)
        colour = series.colour == ChartSeries::ink ? ink_ : paletteColour(*series.colour);
    QVector<double> xs;
    QVector<double> ys;
    for (const ChartPoint& point : series.points) {
        xs << point.x;
        ys << point.y;
        if (!point.label.empty())
            addText(point, toQt(point.label), Qt::AlignLeft | Qt::AlignBottom)->setPadding({5, 0, 0, 2});
    }
    QCPAbstractPlottable* plottable = nullptr;
    if (series.style == Style::Bars) {
        auto* bars = new QCPBars(keyAxis_, valueAxis_);
        bars->setData(xs, ys, true);
        bars->setWidth(series.width);
        bars->setPen(QPen(colour, 1)); // so that a bar of 0 shows
        bars->setBrush(colour);
        bars->setAntialiased(false);
        plottable = bars;
    } else {
        auto* curve = new QCPCurve(keyAxis_, valueAxis_);
        curve->setData(xs, ys);
        curve->setPen(series.style == Style::Guide ? QPen(muted_, 1, Qt::DashLine)
                                                   : QPen(colour, series.style == Style::ThinLine ? 1 : 2));
        if (series.style == Style::Dots) {
            curve->setLineStyle(QCPCurve::lsNone);
            curve->setScatterStyle({shape, ground_, colour, series.points.size() > 15 ? 8.0 : 10.0});
        }
        plottable = curve;
    }
    if (!series.name.empty()) {
        plottable->setName(toQt(series.name));
        plottable->addToLegend();
    }
    if (std::ranges::any_of(series.points, [](const ChartPoint& point) { return point.interval.has_value(); }))
        addIntervals(series, plottable);
}

void Plotter::run() {
    plot_.clearPlottables();
    plot_.clearItems();
    frame();
    plot_.legend->simplify();
    const auto named = std::ranges::count_if(chart_.series, [](const ChartSeries& one) { return !one.name.empty(); });
    plot_.legend->setWrap(
        named > 3 || std::ranges::any_of(chart_.series, [](const ChartSeries& one) { return one.name.size() > 22; })
            ? 2
            : 0);
    styleAxis(*keyAxis_, chart_.x, false);
    styleAxis(*valueAxis_, chart_.y, true);
    plot_.yAxis->setRangeReversed(chart_.liesOnItsSide());
    for (QCPAxis* axis : {plot_.xAxis, plot_.yAxis})
        axis->setVisible(chart_.flow.empty());
    // A chart that may scroll repeats its horizontal axis at the top.
    constexpr std::size_t maxCategoryCountWithOneAxis = 25;
    plot_.xAxis2->setVisible(!paper_ && chart_.x.categories.size() > maxCategoryCountWithOneAxis);
    if (plot_.xAxis2->visible()) {
        styleAxis(*plot_.xAxis2, chart_.liesOnItsSide() ? chart_.y : chart_.x, chart_.liesOnItsSide());
        plot_.xAxis2->setLabel({});
        plot_.xAxis2->grid()->setVisible(false);
    }
    if (!chart_.flow.empty())
        new FlowDiagram(plot_, chart_.flow, ink_, font_);
    for (const ChartSeries& series : chart_.series) {
        if (series.style == Style::Tiles)
            new Tiles(plot_, series.points, blend(ground_, ink_, 0.05), font_);
        else if (series.style != Style::Dashes)
            addSeries(series);
        else
            for (const ChartPoint& point : series.points)
                addText(point, " –", Qt::AlignLeft | Qt::AlignVCenter);
    }
}

} // namespace

QSize getLegibleSize(const Chart& chart, ChartLook look) {
    const bool isPaper = look == ChartLook::Paper;
    const int categoryCount = static_cast<int>(chart.x.categories.size());
    if (!chart.flow.empty())
        return {520, FlowDiagram::getHeight(chart.flow) + (isPaper ? 0 : 30)};
    if (chart.liesOnItsSide()) {
        const bool isGrouped = chart.series.size() > 1 && chart.series.back().width < 0.5;
        const int barCount = isGrouped ? static_cast<int>(std::lround(0.8 / chart.series.back().width)) : 1;
        const int rowHeight =
            isPaper ? std::max(categoryCount > 6 ? 19 : 36, 11 * barCount) : std::max(15, 7 * barCount);
        return {isPaper ? 560 : 260, (isPaper ? 90 : 100) + rowHeight * categoryCount};
    }
    if (!chart.y.categories.empty())
        return QSize(15 * categoryCount + 200, 15 * categoryCount + 200)
            .expandedTo(isPaper ? QSize(560, 480) : QSize());
    return isPaper ? QSize(440, 400) : QSize(260, 200);
}

void plotChart(QCustomPlot& plot, const Chart& chart, ChartLook look) {
    Plotter(plot, chart, look).run();
}

} // namespace pantomo
