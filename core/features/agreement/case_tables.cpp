#include "core/base/message.h"
#include "core/features/agreement/tables.h"
#include "core/stats/reference.h"

namespace pantomo::tables {
namespace {

std::string answerText(Answer answer) {
    if (isDecided(answer))
        return answer == Answer::Present ? message("present") : message("absent");
    return answer == Answer::CannotAssess ? message("cannot assess") : message("no answer");
}

std::string voteText(const Votes& votes, std::size_t item) {
    return message("%1 of %2", votes.present[item], votes.present[item] + votes.absent[item]);
}

} // namespace

ResultTable caseList(const Results& results, const std::vector<FoundCase>& found) {
    const Ratings& ratings = results.ratings;
    const auto adjudicator = ratings.firstMember(Group::Adjudicator);
    ResultTable table(message("Found: %1", found.size()), {message("Case"), message("Condition"), message("Experts")});
    std::vector<Votes> votes;
    votes.reserve(ratings.conditions().size());
    for (std::size_t condition = 0; condition < ratings.conditions().size(); ++condition)
        votes.push_back(countVotes(ratings, Group::Expert, condition));
    for (const auto [item, condition] : found) {
        const bool decided = adjudicator && isDecided(ratings.answers(*adjudicator, condition)[item]);
        table.addRow(ratings.cases()[item].name)
            .text(results.conditionName(condition))
            .text(voteText(votes[condition], item) + (decided ? " ✓" : ""));
    }
    table.addNote(adjudicator ? message("Experts: how many said present. ✓ adjudicated.")
                              : message("Experts: how many said present."));
    return table;
}

ResultTable caseAnswers(const Results& results, FoundCase found, std::optional<std::size_t> onlyRater) {
    const Ratings& ratings = results.ratings;
    const auto [item, condition] = found;
    ResultTable table(results.conditionName(condition), {message("Reader"), message("Answer")});
    const Panel panel(ratings, results.protocol.plan, condition);
    const Answer majority = panel.majority().answers[item];
    table.addRow(message("Experts' majority"), {}, true)
        .text(message("%1 (%2)", isDecided(majority) ? answerText(majority) : message("undecided"),
                      voteText(panel.votes(), item)));
    for (const Group group : {Group::Adjudicator, Group::Expert, Group::Student, Group::Model, Group::Report}) {
        for (const std::size_t rater : ratings.members(group)) {
            if (onlyRater && ratings.raters()[*onlyRater].name != ratings.raters()[rater].name)
                continue;
            std::string text = answerText(ratings.answers(rater, condition)[item]);
            if (const auto grades = ratings.getGrades(rater, condition); !grades.empty() && grades[item] > 0)
                text = message("%1, grade %2", text, grades[item]);
            if (const double score = ratings.getScore(rater, condition, item); !std::isnan(score))
                text += " (" + figureText(score, score == std::floor(score) ? 0 : 2) + ')';
            if (const AnswerColumn again = ratings.repeats(rater, condition);
                !again.empty() && again[item] != Answer::None)
                text = message("%1, then %2", text, answerText(again[item]));
            table.addRow(results.raterName(rater)).text(text);
        }
    }
    return table;
}

} // namespace pantomo::tables
