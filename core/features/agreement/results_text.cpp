#include "core/features/agreement/results_text.h"

#include "core/base/ids.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/tables.h"

namespace pantomo {

std::string resultsText(const Results& results) {
    std::vector<std::string> lead = results.caveats();
    lead.push_back(describeOutcome(results).getText());
    std::vector<ResultTable> shown;
    // A table of confidence ratings alone has no MCC or kappa.
    const bool hasAnswers = results.hasBinaryAnswers();
    for (const Standard standard : results.standards()) {
        const auto isScored = [](const ReaderScores& reader) { return reader.table.total() > 0; };
        if (!hasAnswers || (standard != results.mainStandard &&
                            std::ranges::none_of(results.figures.against(standard).readers, isScored)))
            continue;
        if (standard != Standard::LikeForLike)
            shown.push_back(tables::readers(results, standard));
        shown.push_back(tables::differences(results, standard));
    }
    shown.insert(shown.end(), {tables::makeMrmcTable(results, false), tables::makeReaderSetTable(results),
                               tables::makeAucTable(results)});
    if (hasAnswers)
        shown.insert(shown.end(), {tables::conditions(results, results.getRocStandard()), tables::reliability(results),
                                   tables::makeGradeTable(results), tables::repeats(results),
                                   tables::regressions(results), tables::checks(results)});
    shown.push_back(tables::completeness(results));
    std::string text = joined(lead, "\n") + "\n\n";
    for (const ResultTable& table : shown)
        if (!table.rows().empty())
            text += table.plainText() + '\n';
    return text;
}

} // namespace pantomo
