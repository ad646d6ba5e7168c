#include "core/formats/documents/report_page.h"

#include "core/base/language.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"

#include <format>

namespace pantomo {
namespace {

constexpr const char* style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1d22; max-width: 1080px; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 2em; border-bottom: 1px solid #ccd; }
h3 { margin-bottom: 0.3em; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 2px 14px 2px 0; border-bottom: 1px solid #e3e5ea; }
th { border-bottom-color: #555; }
.summary { font-weight: 600; }
.note { color: #556; font-size: 12px; margin: 0.2em 0; }
.caveat { display: inline-block; background: #fdf0c8; border-radius: 4px; padding: 2px 8px; margin: 0 6px 6px 0; }
figure { margin: 1.5em 0; }
figcaption { font-size: 13px; max-width: 720px; }
img { display: block; max-width: 100%; }
td span { white-space: nowrap; }
td .interval { color: #556; }
nav { margin: 0.5em 0; font-size: 14px; }
nav a { display: inline-block; margin-right: 1.2em; }
tr, figure { break-inside: avoid; }
h2, h3 { break-after: avoid; }
@media print { body { font-size: 12px; } table { font-size: 9px; } th, td { padding-right: 6px; } nav { display: none; } }
)";

std::string escaped(std::string_view text) {
    return toQt(text).toHtmlEscaped().toStdString();
}

} // namespace

ReportPage::ReportPage(const std::string& title, const std::vector<std::string>& caveats, const ChartImages& images)
    : images_(images) {
    std::string language = currentLanguage().id;
    std::ranges::replace(language, '_', '-');
    html_ = "<!DOCTYPE html>\n<html lang=\"" + language + "\"><head><meta charset=\"utf-8\">\n";
    element("title", title);
    html_ += std::string("<style>") + style + "</style></head><body>\n";
    element("h1", title);
    for (const std::string& caveat : caveats)
        element("span", caveat, "caveat");
    contentsOffset_ = html_.size();
}

void ReportPage::addSection(const std::string& title) {
    const std::string text = escaped(title);
    contents_ += std::format("<a href=\"#section-{}\">{}</a>\n", ++sectionCount_, text);
    html_ += std::format("<h2 id=\"section-{}\">{}</h2>\n", sectionCount_, text);
}

/// A numeric cell can wrap only between its estimate and its interval.
void ReportPage::addCell(const TableCell& cell, bool isSummary) {
    if (!cell.number) {
        element("td", cell.text, isSummary ? "summary" : "");
        return;
    }
    const std::string value = figureText(cell.number->value);
    const std::size_t valueLength =
        cell.number->interval && cell.text.starts_with(value) ? value.size() : cell.text.size();
    html_ += isSummary ? "<td class=\"summary\">" : "<td>";
    element("span", cell.text.substr(0, valueLength));
    if (valueLength < cell.text.size())
        element("span", cell.text.substr(valueLength), "interval");
    html_ += "</td>";
}

void ReportPage::element(const std::string& tag, std::string_view text, const std::string& kind) {
    html_ += '<' + tag + (kind.empty() ? "" : " class=\"" + kind + '"') + '>' + escaped(text) + "</" + tag + ">\n";
}

void ReportPage::add(const ResultTable& table) {
    if (table.rows().empty())
        return;
    element("h3", isNumbered_ ? message("Table %1. %2", ++tableCount_, table.title()) : table.title());
    html_.append("<table><thead><tr>");
    for (const std::string& column : table.columns())
        element("th", column);
    html_.append("</tr></thead>\n");
    for (const ResultTable::Row& row : table.rows()) {
        html_.append("<tr>");
        for (const TableCell& cell : row.cells)
            addCell(cell, row.summary);
        html_.append("</tr>\n");
    }
    html_.append("</table>\n");
    for (const std::string& note : table.notes())
        element("p", note, "note");
}

void ReportPage::add(const Chart& chart) {
    const auto image = images_.find(chart.id);
    if (image == images_.end())
        return;
    html_ += "<figure><img alt=\"" + escaped(chart.title) + "\" src=\"data:image/svg+xml;base64," +
             QByteArray::fromStdString(image->second).toBase64().toStdString() + "\">\n";
    element("figcaption",
            isNumbered_ ? message("Figure %1. %2", ++figureCount_, chart.getCaption()) : chart.getCaption());
    html_ += "</figure>\n";
}

std::string ReportPage::finish() {
    element("p", message("Made with Pantomo, which is research software and not a medical device."), "note");
    if (!contents_.empty())
        html_.insert(contentsOffset_, "<nav>" + contents_ + "</nav>\n");
    return html_ + "</body></html>\n";
}

} // namespace pantomo
