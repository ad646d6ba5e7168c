#pragma once

#include "core/formats/documents/detail_link.h"
#include "core/stats/estimate.h"

namespace pantomo {

/// With a decimal point in every locale; a dash if there is no value.
std::string figureText(std::optional<double> value, int decimals = 3);
/// Such as "0.512 (0.301 to 0.688)".
std::string figureText(const Estimate& estimate);

/// An interval's limit, with a fourth decimal where three would hide on which side of 0 it lies.
std::string formatLimit(double limit);
/// Such as "0.052" or "< 0.001".
std::string formatPValue(double value);

/// In a terminal's columns, of which a Japanese character takes two.
std::size_t terminalWidth(std::string_view utf8);

/// Plain text, never markup.
struct TableCell {
    std::string text;
    DetailLink link;
    std::string remark; ///< why it is undefined, or how many resamples were
    /// The unrounded content of a numeric cell, for exports. It has no value if the cell is undefined.
    std::optional<Estimate> number;
};

/// A table of results as people read it, for the screen, the terminal and the report alike.
class ResultTable {
public:
    struct Row {
        std::vector<TableCell> cells;
        bool summary = false;
    };

    ResultTable() = default;
    ResultTable(std::string title, std::vector<std::string> columns)
        : title_(std::move(title)), columns_(std::move(columns)) {}

    const std::string& title() const { return title_; }
    const std::vector<std::string>& columns() const { return columns_; }
    const std::vector<Row>& rows() const { return rows_; }
    /// Explanations, and the footnotes that the dashes refer to.
    std::vector<std::string> notes() const;
    /// Only those from addNote().
    const std::vector<std::string>& getExplanations() const { return notes_; }

    void addNote(std::string note) { notes_.push_back(std::move(note)); }
    /// `link` is the default for the row's cells.
    ResultTable& addRow(std::string heading, DetailLink link = {}, bool summary = false);
    ResultTable& text(std::string text, DetailLink link = {});
    ResultTable& count(double count, DetailLink link = {});
    ResultTable& figure(std::optional<double> value, const std::string& reason, DetailLink link = {});
    ResultTable& figure(const Estimate& estimate, DetailLink link = {});

    ResultTable& number(double value, int decimals, DetailLink link = {});
    ResultTable& pValue(double value);

    /// In aligned columns, for a terminal.
    std::string plainText() const;
    /// The header and all rows, for pasting into a spreadsheet. No text starts like a formula.
    std::string toTabSeparatedText() const;

private:
    std::string title_;
    std::vector<std::string> columns_;
    std::vector<Row> rows_;
    std::vector<std::string> notes_;
    std::vector<std::string> reasons_;
    int maxUndefinedResamples_ = 0;
    bool hasInterval_ = false;
    bool flatInterval_ = false;
};

} // namespace pantomo
