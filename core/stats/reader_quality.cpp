#include "core/stats/reader_quality.h"

#include <algorithm>

namespace pantomo {
namespace {

constexpr std::size_t minTimedCaseCount = 5;
constexpr double minScoredCaseCount = 10;
/// With fewer cases of the reference's rarer class, an attentive reader can plausibly miss them all.
constexpr double minRareClassCount = 3;

double getCompletion(const Ratings& ratings, std::size_t rater) {
    return static_cast<double>(ratings.getCaseIndices(rater).size()) /
           static_cast<double>(std::max<std::size_t>(1, ratings.cases().size()));
}

bool givesConstantAnswers(const Ratings& ratings, const ReaderScores& scores) {
    double rareClassCount = 0;
    double caseCount = 0;
    for (std::size_t condition = 0; condition < scores.byCondition.size(); ++condition) {
        const Confusion& table = scores.byCondition[condition].table;
        if (table.truePositives + table.falsePositives > 0 && table.trueNegatives + table.falseNegatives > 0)
            return false;
        rareClassCount += std::min(table.positives(), table.negatives());
        caseCount = std::max(caseCount, table.total());
    }
    if (rareClassCount < minRareClassCount || caseCount < minScoredCaseCount)
        return false;
    // The tables omit cases without a reference, on which the reader may have varied.
    for (std::size_t condition = 0; condition < scores.byCondition.size(); ++condition)
        if (const AnswerColumn answers = ratings.answers(scores.rater, condition);
            std::ranges::contains(answers, Answer::Present) && std::ranges::contains(answers, Answer::Absent))
            return false;
    return true;
}

} // namespace

std::vector<ReaderQuality> assessReaders(const Ratings& ratings, const Figures& figures, double minimumSeconds) {
    std::vector<ReaderQuality> qualities(ratings.raters().size());
    for (std::size_t rater = 0; rater < qualities.size(); ++rater) {
        ReaderQuality& quality = qualities[rater];
        quality.completion = getCompletion(ratings, rater);
        std::vector<double> seconds(std::from_range, ratings.getSeconds(rater));
        std::erase(seconds, 0.0);
        if (seconds.empty())
            continue;
        const auto middle = seconds.begin() + std::ssize(seconds) / 2;
        std::ranges::nth_element(seconds, middle);
        const double below = seconds.size() % 2 == 0 ? *std::max_element(seconds.begin(), middle) : *middle;
        quality.medianSeconds = (below + *middle) / 2;
        quality.isFast = isPerson(ratings.raters()[rater].group) && seconds.size() >= minTimedCaseCount &&
                         quality.medianSeconds < minimumSeconds;
    }
    for (const Standard standard : {Standard::Majority, Standard::Labels})
        for (const ReaderScores& scores : figures.against(standard).readers)
            if (isPerson(ratings.raters()[scores.rater].group) && givesConstantAnswers(ratings, scores))
                qualities[scores.rater].isConstant = true;
    return qualities;
}

std::vector<std::string> excludeIncompleteReaders(Ratings& ratings, double minimumCompletion) {
    std::map<std::string, std::pair<double, int>> totals; // the sum of completions and the arm count, by person
    for (const Group group : {Group::Expert, Group::Student}) {
        for (const std::size_t rater : ratings.members(group)) {
            auto& [completionSum, armCount] = totals[ratings.raters()[rater].name];
            completionSum += getCompletion(ratings, rater);
            ++armCount;
        }
    }
    std::vector<std::string> names;
    for (const auto& [name, total] : totals)
        if (total.first / total.second < minimumCompletion - 1e-12 && excludeReader(ratings, name))
            names.push_back(name);
    return names;
}

bool excludeReader(Ratings& ratings, std::string_view name) {
    bool isFound = false;
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
        if (isPerson(ratings.raters()[rater].group) && ratings.raters()[rater].name == name) {
            ratings.setExcluded(rater, true);
            isFound = true;
        }
    }
    return isFound;
}

} // namespace pantomo
