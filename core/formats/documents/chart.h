#pragma once

#include "core/formats/documents/detail_link.h"
#include "core/stats/estimate.h"

namespace pantomo {

struct ChartPoint {
    double x = 0;
    double y = 0;
    std::optional<Interval> interval; ///< of y
    std::string label;                ///< drawn beside a dot, or inside a tile
    std::string detail;               ///< for a tooltip
    DetailLink link;
    double shade = 0; ///< a tile's value, up to 1
};

struct ChartSeries {
    enum class Style { Bars, Dots, Line, ThinLine, Guide, Tiles, Dashes };
    /// The colour of the chart's text.
    static constexpr int ink = -1;

    Style style = Style::Bars;
    std::string name;            ///< for the legend; empty for none
    std::optional<int> category; ///< selects the colour and the marker: 0, 1 or 2
    std::vector<ChartPoint> points;
    double width = 0.7;        ///< of a bar, in categories
    std::optional<int> colour; ///< overrides the category's colour: a palette index, or ink
};

/// One box of a flow diagram.
struct FlowStep {
    std::string text;
    std::string exclusions;   ///< what leaves the flow between this step and the next; may be empty
    bool startsChain = false; ///< no arrow leads here from the previous step
};

/// What a chart shows, apart from how it is drawn. All text is plain.
struct Chart {
    struct Axis {
        std::string label;
        std::vector<std::string> categories; ///< at 0, 1, 2 and so on; empty for a numeric axis
        std::optional<Interval> least;       ///< the range covers at least this
        bool hasIntegerTicks = false;
    };

    std::string id; ///< a file name without its extension
    std::string title;
    Axis x;
    Axis y;
    std::vector<ChartSeries> series;
    std::vector<std::string> caveats;
    std::string explanation;    ///< of the marks, such as the key to numbered points
    std::vector<FlowStep> flow; ///< if not empty, the chart is this flow diagram and has no axes

    /// The title, the explanation and the caveats. A saved chart shows none of them.
    std::string getCaption() const {
        std::string caption = title + '.';
        if (!explanation.empty())
            caption += ' ' + explanation;
        for (const std::string& caveat : caveats)
            caption += ' ' + caveat + (caveat.ends_with('.') || caveat.ends_with("。") ? "" : ".");
        return caption;
    }

    /// Names read better down the side than slanted underneath, so such a chart is drawn with x running down.
    bool liesOnItsSide() const { return !x.categories.empty() && y.categories.empty(); }
};

} // namespace pantomo
