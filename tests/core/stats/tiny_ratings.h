#pragma once

#include "core/project/storage/study_records.h"
#include "core/stats/figures.h"

#include <QTest>

namespace pantomo::test {

/// A reader named E1, S1, M1, R or A, whose letter gives the group, and a sign for each case: 1, 0, ? or - for no
/// answer. Spaces separate conditions.
using Row = std::pair<std::string, std::string>;

inline Ratings tinyRatings(const std::vector<Row>& rows, std::size_t casesPerPatient = 0) {
    const std::size_t size = std::min(rows.front().second.find(' '), rows.front().second.size());
    std::vector<RatedCase> cases(size);
    for (std::size_t item = 0; item < size; ++item)
        cases[item] = {std::to_string(item), casesPerPatient > 0 ? std::to_string(item / casesPerPatient) : ""};
    std::vector<Rater> raters;
    raters.reserve(rows.size());
    for (const auto& [name, signs] : rows)
        raters.push_back({name, static_cast<Group>(std::string_view("ESMRA").find(name.front()))});
    std::vector<std::string> conditions;
    while (conditions.size() * (size + 1) < rows.front().second.size())
        conditions.emplace_back(1, 'a' + conditions.size());
    Ratings ratings(cases, raters, conditions);
    for (std::size_t rater = 0; rater < rows.size(); ++rater) {
        for (std::size_t condition = 0; condition < conditions.size(); ++condition) {
            const Answers answers = decodeAnswers(rows[rater].second.substr(condition * (size + 1), size));
            for (std::size_t item = 0; item < size; ++item)
                ratings.setAnswer(rater, condition, item, answers[item]);
        }
    }
    return ratings;
}

inline Figures pointFigures(const std::vector<Row>& rows, AnalysisPlan plan = {}) {
    plan.resamples = 0;
    return computeFigures(tinyRatings(rows), plan);
}

} // namespace pantomo::test

#define PANTOMO_NEAR(actual, expected, tolerance)                                                                      \
    do {                                                                                                               \
        const double measured = std::optional<double>(actual).value_or(pantomo::undefined);                            \
        QVERIFY2(std::abs(measured - (expected)) <= (tolerance), qPrintable(QString::number(measured, 'g', 15)));      \
    } while (false)
