#include "core/features/agreement/table_files.h"

#include "core/formats/tables/csv.h"

#include <set>

namespace pantomo {
namespace {

/// One reader in one treatment.
struct MrmcReading {
    std::string reader;
    std::string treatment;
    std::size_t rater = 0;
};

std::vector<MrmcReading> listMrmcReadings(const Results& results) {
    const Ratings& ratings = results.ratings;
    const bool hasArms = !ratings.getArms().empty();
    std::vector<MrmcReading> readings;
    std::set<std::string> people;
    for (const Cohort& cohort : listCohorts(ratings)) { // people precede models
        if (cohort.group == Group::Expert && results.getRocStandard() == Standard::Majority)
            continue;
        if (cohort.group == Group::Model && !(hasArms && !people.empty())) {
            for (const std::string& reader : people.empty() ? std::set<std::string>{"model"} : people)
                readings.push_back({reader, cohort.name, cohort.raters.front()});
        } else if (isPerson(cohort.group)) {
            for (const std::size_t rater : cohort.raters) {
                const Rater& person = ratings.raters()[rater];
                if (hasArms && person.arm.empty())
                    continue;
                readings.push_back({person.name, hasArms ? person.arm : results.getCohortId(cohort), rater});
                people.insert(person.name);
            }
        }
    }
    return readings;
}

} // namespace

Worksheet toWorksheet(const ResultTable& table) {
    const std::size_t columnCount = table.columns().size();
    std::vector<bool> hasIntervals(columnCount);
    std::vector<bool> hasUndefinedResamples(columnCount);
    for (const ResultTable::Row& row : table.rows()) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            if (const std::optional<Estimate>& number = row.cells[column].number) {
                hasIntervals[column] = hasIntervals[column] || number->interval;
                hasUndefinedResamples[column] = hasUndefinedResamples[column] || number->undefinedResamples > 0;
            }
        }
    }
    Worksheet sheet{table.title()};
    for (std::size_t column = 0; column < columnCount; ++column) {
        const std::string& heading = sheet.header.emplace_back(table.columns()[column]);
        if (hasIntervals[column])
            sheet.header.append_range(
                std::array{message("%1, lower 95% limit", heading), message("%1, upper 95% limit", heading)});
        if (hasUndefinedResamples[column])
            sheet.header.push_back(message("%1, undefined resamples", table.columns()[column]));
    }
    for (const ResultTable::Row& row : table.rows()) {
        std::vector<SheetCell>& cells = sheet.rows.emplace_back();
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const TableCell& cell = row.cells[column];
            const Estimate number = cell.number.value_or(Estimate());
            cells.push_back(number.value ? SheetCell(*number.value) : cell.number ? SheetCell() : SheetCell(cell.text));
            if (hasIntervals[column])
                for (const auto limit : {&Interval::low, &Interval::high})
                    cells.push_back(number.interval ? SheetCell(*number.interval.*limit) : SheetCell());
            if (hasUndefinedResamples[column])
                cells.push_back(number.value ? SheetCell(static_cast<double>(number.undefinedResamples)) : SheetCell());
        }
        cells.resize(sheet.header.size());
    }
    return sheet;
}

std::string toCsv(const Worksheet& sheet) {
    CsvWriter csv(sheet.header);
    for (const std::vector<SheetCell>& row : sheet.rows) {
        for (const SheetCell& cell : row) {
            if (const auto* number = std::get_if<double>(&cell))
                csv.add(*number);
            else
                csv.add(std::holds_alternative<std::string>(cell) ? std::get<std::string>(cell) : std::string_view());
        }
        csv.endRow();
    }
    return csv.text();
}

std::optional<MrmcTables> makeMrmcTables(const Results& results, std::size_t condition) {
    const Ratings& ratings = results.ratings;
    const Reference reference = results.getRocStandard() == Standard::Labels
                                    ? getLabelReference(ratings, condition)
                                    : Panel(ratings, results.protocol.plan, condition).majority();
    CsvWriter mrmcAov({"reader", "treatment", "case", "patient", "truth", "rating"});
    CsvWriter iMrmc({"readerID", "caseID", "modalityID", "score"});
    for (std::size_t item = 0; item < ratings.cases().size(); ++item)
        if (isDecided(reference.answers[item]))
            iMrmc.row("truth", ratings.cases()[item].name, "truth", reference.answers[item] == Answer::Present);
    bool hasRows = false;
    for (const auto& [reader, treatment, rater] : listMrmcReadings(results)) {
        std::vector<std::size_t> items(std::from_range, ratings.getCaseIndices(rater));
        std::ranges::sort(items);
        for (const std::size_t item : items) {
            const Answer answer = ratings.answers(rater, condition)[item];
            const double call = isDecided(answer) ? (answer == Answer::Present ? 1 : 0) : undefined;
            const double rating = ratings.hasScores(rater, condition) ? ratings.getScore(rater, condition, item) : call;
            if (std::isnan(rating) || !isDecided(reference.answers[item]))
                continue;
            const RatedCase& rated = ratings.cases()[item];
            mrmcAov.row(reader, treatment, rated.name, rated.patient, reference.answers[item] == Answer::Present,
                        rating);
            iMrmc.row(reader, rated.name, treatment, rating);
            hasRows = true;
        }
    }
    return hasRows ? std::optional(MrmcTables{mrmcAov.text(), iMrmc.text()}) : std::nullopt;
}

} // namespace pantomo
