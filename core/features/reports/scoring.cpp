#include "core/features/reports/scoring.h"

#include "core/domain/stored_text.h"
#include "core/features/reports/report_files.h"
#include "core/formats/tables/table_reader.h"

#include <iterator>
#include <ranges>
#include <set>
#include <sstream>

namespace pantomo::reports {

std::optional<double> Score::f1() const {
    const int whole = 2 * found + spurious + missed;
    return whole == 0 ? std::nullopt : std::optional(2.0 * found / whole);
}

Score scoreTable(const Path& table, Extractor& extractor) {
    TableReader rows(table, {{"text"}, {"findings"}}, maxReportTableSize);
    struct ScoredItem {
        std::string text;
        std::string findings;
        int line = 0;
    };
    std::vector<ScoredItem> items;
    while (rows.next())
        items.push_back({std::string(rows.cell(rows.column({"text"}))),
                         std::string(rows.cell(rows.column({"findings"}))), rows.line()});
    extractor.surveyNumbering({std::from_range, items | std::views::transform(&ScoredItem::text)});
    Score score;
    for (const auto& [text, findings, line] : items) {
        std::istringstream listed(findings);
        std::set<std::string> expected(std::istream_iterator<std::string>(listed), {});
        std::string differences;
        try {
            for (const ToothLabel& label : extractor.extract(text)) {
                if (label.tooth == 0)
                    continue;
                const std::string pair = std::to_string(label.tooth) + ':' + label.condition;
                const bool right = expected.erase(pair) == 1;
                ++(right ? score.found : score.spurious);
                differences += right ? "" : " +" + pair;
            }
        } catch (const Unreadable& problem) {
            differences = message(" (%1)", translateTerm(problem.what()));
        }
        for (const std::string& pair : expected)
            differences += " -" + pair;
        score.missed += static_cast<int>(expected.size());
        ++score.items;
        if (!differences.empty())
            score.errors.push_back(message("line %1: %2 →%3", line, text, differences));
    }
    return score;
}

} // namespace pantomo::reports
