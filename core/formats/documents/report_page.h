#pragma once

#include "core/formats/documents/chart.h"
#include "core/formats/documents/table.h"

namespace pantomo {

/// A chart as SVG, by its Chart::id.
using ChartImages = std::map<std::string, std::string>;

/// Builds one HTML page that needs no other file, and in which all text is escaped.
class ReportPage {
public:
    ReportPage(const std::string& title, const std::vector<std::string>& caveats, const ChartImages& images);

    /// `kind` may be "summary" or "note".
    void element(const std::string& tag, std::string_view text, const std::string& kind = {});
    /// A table without rows, and a chart without an image, are left out.
    void add(const ResultTable& table);
    void add(const Chart& chart);
    /// Numbers the tables and figures that are added from now on.
    void enableNumbering() { isNumbered_ = true; }
    /// Adds a heading, which the table of contents links to.
    void addSection(const std::string& title);
    std::string finish();

private:
    void addCell(const TableCell& cell, bool isSummary);

    const ChartImages& images_;
    std::string html_;
    std::string contents_;
    std::size_t contentsOffset_ = 0; ///< in `html_`
    int sectionCount_ = 0;
    int tableCount_ = 0;
    int figureCount_ = 0;
    bool isNumbered_ = false;
};

} // namespace pantomo
