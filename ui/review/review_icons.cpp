#include "ui/review/review_icons.h"

#include "ui/common/theme.h"

#include <QPainter>
#include <QSvgRenderer>
#include <map>

namespace pantomo {

QIcon reviewIcon(std::string_view name) {
    // SVG paths in a square of 20: first the stroked part, then the filled one.
    constexpr const char* tooth =
        "M10 4.5C8 2 4 2.5 4 7c0 3 1.5 4 2 8s2.5 3 3-1q1-3 2 0c.5 4 2.5 5 3 1s2-5 2-8c0-4.5-4-5-6-2.5z";
    static const std::map<std::string_view, std::pair<const char*, const char*>> paths = {
        {"selectTool", {"M5 3v13l3.5-3 2.5 5 2-1-2.3-4.7H15.5z", ""}},
        {"brushTool", {"M17 3L9 11", "M8 10.5l2 2c0 4-4 5-7.5 4.5 2.5-1.5 1-6 5.5-6.5z"}},
        {"eraserTool", {"M3 12l8-8 6 6-7 7H8zM7 8l6 6M10 17h7", ""}},
        {"polygonTool", {"M4 7l7-4 6 5-3 9-9-2z", ""}},
        {"splitTool", {"M7 4H3v12h4M13 4h4v12h-4M10 2v16", ""}},
        {"rulerTool", {"M2 14L14 2l4 4L6 18zM6 10l2 2M9 7l2 2M12 4l2 2", ""}},
        {"angleTool", {"M17 16H3L13 3M10 16a7 7 0 00-2.7-5.5", ""}},
        {"arrowTool", {"M4 16L16 4M9 4h7v7", ""}},
        {"lesionTool", {"M4 9c0-4 4-6 7-5s6 2 5 6-3 7-7 6-5-3-5-7z", ""}},
        {"numberingView", {"M8 3L6 17M14 3l-2 14M3 7.5h14M3 12.5h14", ""}},
        {"preview", {"M6 7V3h8v4M6 14H3V7h14v7h-3M6 11h8v6H6z", ""}},
        {"undo", {"M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9", ""}},
        {"redo", {"M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3", ""}},
        {"overlays", {tooth, ""}},
        {"fill", {"", tooth}},
        {"heatMap", {"M3 10a7 7 0 1014 0 7 7 0 10-14 0", "M7 10a3 3 0 106 0 3 3 0 10-6 0"}},
        {"window",
         {"M7 10a3 3 0 106 0 3 3 0 10-6 0M10 2v2M10 16v2M2 10h2M16 10h2M4 4l2 2M14 14l2 2M4 16l2-2M14 6l2-2", ""}},
        {"invert", {"M3 10a7 7 0 1014 0 7 7 0 10-14 0", "M10 3a7 7 0 010 14z"}},
        {"localContrast", {"M3 3h14v14H3z", "M3 3h7v7H3zM10 10h7v7h-7z"}},
        {"magnifier", {"M3 8.5a5.5 5.5 0 1011 0 5.5 5.5 0 10-11 0M12.5 12.5L17 17", ""}},
        {"fit", {"M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4", ""}},
        {"actualSize", {"M3 7l2.5-2v10M13 7l2.5-2v10M10 8v.1M10 13v.1", ""}},
        {"export", {"M10 13V3M6 7l4-4 4 4M3 12v5h14v-5", ""}},
        {"compare", {"M2 5h7v10H2zM11 5h7v10h-7z", ""}},
    };
    if (!paths.contains(name))
        return {};
    const auto& [stroked, filled] = paths.at(name);
    const QString line = QString("<path d='%1' fill='none' stroke='currentColor' stroke-width='1.4' "
                                 "stroke-linecap='round' stroke-linejoin='round'/>")
                             .arg(stroked);
    const QString area = QString("<path d='%1' fill='currentColor'/>").arg(filled);
    QSvgRenderer renderer(QString("<svg viewBox='0 0 20 20' color='%1'>%2%3</svg>")
                              .arg(theme::text.name(), *stroked != 0 ? line : "", *filled != 0 ? area : "")
                              .toUtf8());
    QPixmap picture(60, 60); // enough for a screen scaled to 300%
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    renderer.render(&painter);
    painter.end();
    return picture;
}

} // namespace pantomo
