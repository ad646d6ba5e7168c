#include "ui/review/findings_legend.h"

#include "ui/common/theme.h"

#include <set>

namespace pantomo {

FindingsLegend::FindingsLegend() {
    setObjectName("findingsLegend");
    setAccessibleName(tr("Legend of the findings"));
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setAlignment(Qt::AlignHCenter | Qt::AlignVCenter);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setStyleSheet(
        QString("background: %1; color: #D8DDE4; font-size: 11px; padding: 1px 4px;").arg(theme::canvas.name()));
    ensurePolished();
    setMinimumHeight(2 * fontMetrics().lineSpacing() + 4);
}

void FindingsLegend::setEntries(const std::vector<LegendEntry>& entries) {
    QStringList items;
    const auto addItem = [&items](const QString& symbol, const QColor& colour, const QString& name) {
        items << QString("<nobr><span style='color: %1'>%2</span> %3</nobr>")
                     .arg(colour.name(), symbol, name.toHtmlEscaped());
    };
    std::set<std::string> conditions;
    for (const LegendEntry& entry : entries)
        if (conditions.insert(entry.condition).second)
            addItem("■", entry.colour, entry.name);
    if (!items.isEmpty()) {
        addItem("‑‑", theme::mutedOnCanvas, tr("predicted")); // non-breaking hyphens
        addItem("―", theme::mutedOnCanvas, tr("present"));
        addItem("···", theme::mutedOnCanvas, tr("unsure"));
        items = items.first(items.size() - 3) << items.last(3).join("&nbsp;&nbsp;&nbsp;");
    }
    setText(items.join("&nbsp;&nbsp; "));
}

} // namespace pantomo
