#include "core/formats/documents/text/format_readers.h"
#include "core/formats/documents/text/pdf_page.h"

#include <QRegularExpression>
#include <algorithm>
#include <opencv2/core.hpp>
#include <ranges>
#include <span>

namespace pantomo {
namespace {

/// Words of one line that no wide gap or border separates.
struct PdfSegment {
    QString text;
    cv::Rect box;
    int firstWordWidth = 0;
};

struct PdfLine {
    cv::Rect box;
    std::vector<PdfSegment> segments;
    std::vector<int> borders; ///< the x of each vertical line that crosses the text line
};

/// A horizontal interval with the segments in it, from top to bottom.
struct PdfColumn {
    int left = 0;
    int right = 0;
    std::vector<PdfSegment> segments;

    bool contains(const PdfSegment& segment) const { return segment.box.x >= left && segment.box.x < right; }
};

int getCentreY(const cv::Rect& box) {
    return box.y + box.height / 2;
}

bool isSolidInk(const cv::Mat& ink, cv::Rect area) {
    area &= cv::Rect({}, ink.size());
    return !area.empty() && cv::countNonZero(ink(area)) == area.area();
}

std::vector<int> findBorders(const cv::Mat& ink, const cv::Rect& line, std::span<const PdfWord> words) {
    constexpr int maxBorderWidth = 8;
    const cv::Rect band =
        cv::Rect(0, line.y + line.height / 8, ink.cols, line.height * 3 / 4) & cv::Rect({}, ink.size());
    std::vector<int> borders;
    if (band.empty())
        return borders;
    cv::Mat isSolid;
    cv::reduce(ink(band), isSolid, 0, cv::REDUCE_MIN);
    for (int x = 0, runLength = 0; x < ink.cols; ++x) {
        const auto coversRun = [&](const PdfWord& word) { return x - 1 > word.box.x && x < word.box.br().x; };
        if (isSolid.at<std::uint8_t>(x) == 0 && runLength > 0 && runLength <= maxBorderWidth &&
            std::ranges::none_of(words, [&](const PdfWord& word) {
                return coversRun(word) || (word.text.size() == 1 && x >= word.box.x && x <= word.box.br().x + 1);
            }))
            borders.push_back(x);
        runLength = isSolid.at<std::uint8_t>(x) == 0 ? 0 : runLength + 1;
    }
    return borders;
}

PdfLine makePdfLine(std::span<PdfWord> words, const cv::Mat& ink) {
    std::ranges::stable_sort(words, {}, [](const PdfWord& word) { return word.box.x; });
    PdfLine line;
    for (const PdfWord& word : words)
        line.box |= word.box;
    line.borders = findBorders(ink, line.box, words);
    for (const PdfWord& word : words) {
        const int previousRight = line.segments.empty() ? 0 : line.segments.back().box.br().x;
        const bool crossesBorder =
            std::ranges::any_of(line.borders, [&](int x) { return x >= previousRight && x <= word.box.x + 1; });
        if (line.segments.empty() || crossesBorder || word.box.x - previousRight > line.box.height) {
            line.segments.push_back({word.text, word.box, word.box.width});
            continue;
        }
        PdfSegment& segment = line.segments.back();
        const bool isSameWord = word.box.x - previousRight < line.box.height / 12; // split by a change of font
        segment.text += isSameWord ? word.text : ' ' + word.text;
        segment.box |= word.box;
    }
    return line;
}

std::vector<PdfLine> groupPdfLines(std::vector<PdfWord> words, const cv::Mat& ink) {
    std::ranges::stable_sort(words, {}, [](const PdfWord& word) { return getCentreY(word.box); });
    std::vector<PdfLine> lines;
    for (auto first = words.begin(); first != words.end();) {
        const auto end = std::find_if(first + 1, words.end(), [&](const PdfWord& word) {
            return 2 * (getCentreY(word.box) - getCentreY(first->box)) > std::min(first->box.height, word.box.height);
        });
        lines.push_back(makePdfLine({first, end}, ink));
        first = end;
    }
    return lines;
}

/// Whether the margin at `right`, and not the author, ended `line` before `next`.
bool isWrappedLine(const PdfSegment& line, const PdfSegment& next, int right) {
    static const QRegularExpression paragraphEnd(R"([.:;!?]$)");
    static const QRegularExpression paragraphStart(R"(^([^\p{L}\d#(]|\d+[.):]\s|\p{Lu}\p{Ll}))");
    static const QRegularExpression danglingWord(R"((\s\p{Ll}{1,3}|,)$)");
    static const QRegularExpression wordStart(R"(^[\p{L}\d])");
    return next.box.y - line.box.br().y < line.box.height * 3 / 4 && !line.text.contains(paragraphEnd) &&
           line.box.br().x + line.box.height + next.firstWordWidth > right &&
           (!next.text.contains(paragraphStart) || (line.text.contains(danglingWord) && next.text.contains(wordStart)));
}

QString joinPdfLines(std::span<const PdfSegment> lines, int right) {
    static const QRegularExpression hyphenation(R"(\p{Ll}-$)");
    static const QRegularExpression compound(
        R"(\b(root|well|ill|non|semi|over|under|post|gutta|mesio|disto|caries|pr[eé]|\w{3,}a(?=-\nse\b))-\n)",
        QRegularExpression::CaseInsensitiveOption);
    QString text;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const PdfSegment& line = lines[index];
        if (index > 0) {
            const PdfSegment& previous = lines[index - 1];
            const int gap = line.box.y - previous.box.br().y;
            if (previous.text.contains(hyphenation) && line.text.front().isLower())
                text.chop((previous.text + '\n' + line.text).contains(compound) ? 0 : 1);
            else
                text += getCentreY(line.box) < previous.box.br().y || isWrappedLine(previous, line, right) ? " "
                        : gap > previous.box.height                                                        ? "\n\n"
                                                                                                           : "\n";
        }
        text += line.text;
    }
    return text;
}

/// Merges the horizontal extents of `segments` into `columns`, which stay sorted and disjoint.
void addToColumns(std::vector<PdfColumn>& columns, std::span<const PdfSegment> segments) {
    for (const PdfSegment& segment : segments) {
        PdfColumn merged{segment.box.x, segment.box.br().x};
        std::erase_if(columns, [&](const PdfColumn& column) {
            const bool overlaps = column.left < segment.box.br().x && segment.box.x < column.right;
            if (overlaps)
                merged = {std::min(merged.left, column.left), std::max(merged.right, column.right)};
            return overlaps;
        });
        columns.insert(std::ranges::upper_bound(columns, merged.left, {}, &PdfColumn::left), merged);
    }
}

void fillColumns(std::vector<PdfColumn>& columns, std::span<const PdfLine> lines) {
    for (PdfColumn& column : columns) {
        column.segments.clear();
        for (const PdfLine& line : lines)
            std::ranges::copy_if(line.segments, std::back_inserter(column.segments),
                                 [&](const PdfSegment& segment) { return column.contains(segment); });
    }
}

/// `isBordered` says that the columns are cells, whose text wraps at their right edge.
std::string formatPdfRow(std::vector<PdfColumn> columns, std::span<const PdfLine> lines, bool isBordered) {
    fillColumns(columns, lines);
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const PdfColumn& column : columns)
        cells.push_back(joinPdfLines(column.segments, isBordered ? column.right : 0).toStdString());
    return formatTableRow(cells);
}

class PdfPageFormatter {
public:
    PdfPageFormatter(std::vector<PdfWord> words, const cv::Mat& ink)
        : ink_(ink), lines_(groupPdfLines(std::move(words), ink)) {
        cv::Rect textArea;
        for (const PdfLine& line : lines_)
            textArea |= line.box;
        rightMargin_ = std::max(textArea.br().x, std::min(ink.cols - textArea.x, ink.cols * 85 / 100));
    }

    std::string format() {
        for (std::span<const PdfLine> rest = lines_; !rest.empty();) {
            const PdfLine& line = rest.front();
            if (line.borders.size() <= 2 && line.segments.size() == 1) {
                prose_.push_back(line.segments.front());
                rest = rest.subspan(1);
                continue;
            }
            flushProse();
            rest = rest.subspan(line.borders.size() > 2 ? formatBorderedRow(rest) : formatAlignedBlock(rest));
        }
        flushProse();
        return std::move(text_);
    }

private:
    void flushProse() {
        if (!prose_.empty())
            text_ += joinPdfLines(std::exchange(prose_, {}), rightMargin_).toStdString() + '\n';
    }

    bool hasRuleBetween(const PdfLine& upper, const PdfLine& lower) const {
        const int left = upper.borders.front();
        const int y = getCentreY(upper.box);
        // A rule across any one cell counts, since the others may be merged with the cells below.
        for (int row = y + upper.box.height / 3; row < getCentreY(lower.box) - lower.box.height / 3; ++row)
            for (const auto& [cellLeft, cellRight] : upper.borders | std::views::pairwise)
                if (isSolidInk(ink_, {cellLeft, row, cellRight - cellLeft, 1}))
                    return true;
        return !isSolidInk(ink_, {left - 1, y, 1, getCentreY(lower.box) - y});
    }

    /// Formats the first row of a table with borders, and returns its line count.
    std::size_t formatBorderedRow(std::span<const PdfLine> lines) {
        const std::vector<int>& borders = lines.front().borders;
        std::vector<PdfColumn> columns;
        if (lines.front().box.x < borders.front() - 1)
            columns.push_back({std::numeric_limits<int>::min(), borders.front() - 1});
        for (const auto& [left, right] : borders | std::views::pairwise)
            columns.push_back({left - 1, right - 1});
        if (lines.front().segments.back().box.x >= borders.back() - 1)
            columns.push_back({borders.back() - 1, std::numeric_limits<int>::max()});
        const auto fitsColumns = [&](const PdfLine& line) {
            return line.borders == borders && line.box.x >= columns.front().left &&
                   line.segments.back().box.x < columns.back().right;
        };
        std::size_t count = 1;
        while (count < lines.size() && fitsColumns(lines[count]) && !hasRuleBetween(lines[count - 1], lines[count]))
            ++count;
        // Without horizontal rules, each line with a first cell starts a row.
        const auto hasFirstCell = [&](const PdfLine& line) { return columns.front().contains(line.segments.front()); };
        const auto isKeyLine = [&](const PdfLine& line) {
            return hasFirstCell(line) && line.segments.size() > 1 && line.segments.front().text.count(' ') <= 1;
        };
        if (isKeyLine(lines.front()))
            count = std::find_if(lines.begin() + 1, lines.begin() + std::ptrdiff_t(count), isKeyLine) - lines.begin();
        text_ += formatPdfRow(std::move(columns), lines.first(count), true);
        return count;
    }

    /// Formats the leading lines that share their gaps, as columns of prose or as a table. Returns their count.
    std::size_t formatAlignedBlock(std::span<const PdfLine> lines) {
        std::vector<PdfColumn> columns;
        addToColumns(columns, lines.front().segments);
        std::size_t count = 1;
        for (; count < lines.size() && lines[count].borders.size() <= 2; ++count) {
            std::vector<PdfColumn> extended = columns;
            addToColumns(extended, lines[count].segments);
            if (extended.size() < columns.size() ||
                lines[count].box.y - lines[count - 1].box.br().y > 2 * lines[count].box.height)
                break;
            columns = std::move(extended);
        }
        lines = lines.first(count);
        fillColumns(columns, lines);
        const auto isProse = [](const PdfColumn& column) {
            const auto sentenceLineCount = std::ranges::count_if(
                column.segments, [](const PdfSegment& segment) { return segment.text.count(' ') >= 4; });
            return 2 * sentenceLineCount >= std::ssize(column.segments);
        };
        if (count > 1 && std::ranges::all_of(columns, isProse)) {
            for (const PdfColumn& column : columns)
                text_ += joinPdfLines(column.segments, column.right).toStdString() + '\n';
            return count;
        }
        // If a column has no heading, its cells may belong to either neighbour, so the rows get no empty cells.
        const bool isAligned = std::ranges::all_of(columns | std::views::drop(1), [&](const PdfColumn& column) {
            return column.segments.front().box.y < lines.front().box.br().y;
        });
        for (std::span<const PdfLine> rest = lines; !rest.empty();) {
            const auto isContinuation = [&](const PdfLine& line) {
                return isAligned && !columns.front().contains(line.segments.front());
            };
            const auto row = rest.first(std::find_if_not(rest.begin() + 1, rest.end(), isContinuation) - rest.begin());
            std::vector<PdfColumn> cells;
            if (isAligned && (row.size() > 1 || row.front().segments.size() > 1))
                for (const PdfColumn& column : columns)
                    cells.push_back({column.left, column.right});
            else
                addToColumns(cells, row.front().segments);
            text_ += formatPdfRow(std::move(cells), row, false);
            rest = rest.subspan(row.size());
        }
        return count;
    }

    const cv::Mat& ink_;
    std::vector<PdfLine> lines_;
    int rightMargin_ = 0;
    std::vector<PdfSegment> prose_; ///< full-width lines that are not yet in text_
    std::string text_;
};

} // namespace

std::string formatPdfPage(std::vector<PdfWord> words, const cv::Mat& ink) {
    return PdfPageFormatter(std::move(words), ink).format();
}

} // namespace pantomo
