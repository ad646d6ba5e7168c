#include "core/features/reports/extractor.h"

#include "core/domain/stored_text.h"
#include "core/features/reports/cues.h"
#include "core/features/reports/denied_spread.h"
#include "core/features/reports/evidence.h"
#include "core/features/reports/forms.h"
#include "core/features/reports/items.h"
#include "core/features/reports/linking.h"
#include "core/features/reports/phrases.h"
#include "core/formats/documents/text/document_text.h"

#include <algorithm>
#include <span>

namespace pantomo::reports {
namespace {

/// Linking takes time that grows with the square of an item's length, and no real item is near this.
constexpr std::size_t longestItem = 10000;

bool namesCondition(const Token& token) {
    return token.role == Role::Condition || token.role == Role::Retained;
}

/// Collects the links of one report as labels.
class LabelCollector {
public:
    void add(const Link& link, std::string_view sentences) {
        if (link.certainty == Certainty::Stated) {
            statedTeeth_.insert(link.tooth);
            statedConditions_.insert(link.condition);
        }
        if (link.isPresent && link.certainty == Certainty::Queried)
            addUnique(queries_, link.tooth, link.condition, sentences);
        else if (link.isPresent)
            addUnique(labels_, link.certainty == Certainty::Stated ? link.tooth : 0, link.condition, sentences);
    }

    /// A question that no other sentence answers leaves its condition unknown.
    std::vector<ToothLabel> finish() && {
        for (const ToothLabel& query : queries_)
            if (query.tooth == 0 ? !statedConditions_.contains(query.condition) : !statedTeeth_.contains(query.tooth))
                addUnique(labels_, 0, query.condition, query.evidence);
        return std::move(labels_);
    }

private:
    static void addUnique(std::vector<ToothLabel>& labels, int tooth, std::string_view condition,
                          std::string_view evidence) {
        if (std::ranges::none_of(
                labels, [&](const ToothLabel& label) { return label.tooth == tooth && label.condition == condition; }))
            labels.push_back({tooth, std::string(condition), std::string(evidence)});
    }

    std::vector<ToothLabel> labels_;
    std::vector<ToothLabel> queries_;
    std::set<int> statedTeeth_;
    std::set<std::string_view> statedConditions_;
};

} // namespace

std::optional<std::vector<Span>> Extractor::listPhrases(Item& item) const {
    Tokens& tokens = item.tokens;
    std::vector<Span> spans;
    std::vector<bool> isCovered(tokens.size(), true); // by a phrase, or by the lexicon because it is not sent
    std::string request;
    for (Span sentence; sentence.end < tokens.size();) {
        sentence = sentencesOf(tokens, {sentence.end, sentence.end + 1});
        if (isAnonymousFinding(tokens, sentence)) {
            (request += request.empty() ? "" : " ") += textOf(item.text, tokens, sentence);
            std::fill(isCovered.begin() + sentence.first, isCovered.begin() + sentence.end, false);
        } else {
            std::ranges::copy(chunk(tokens, sentence), std::back_inserter(spans));
        }
    }
    if (request.empty())
        return spans;
    bool hasMatch = false;
    for (const std::string& phrase : options_.listPhrases(request)) {
        for (const Span& match : locate(tokens, phrase)) {
            hasMatch = true;
            for (const Span& span : chunk(tokens, match)) {
                if (std::none_of(isCovered.begin() + span.first, isCovered.begin() + span.end, std::identity())) {
                    std::fill(isCovered.begin() + span.first, isCovered.begin() + span.end, true);
                    spans.push_back(span);
                }
            }
        }
    }
    for (const Span& finding : findMatches(tokens, Role::Condition, Role::Retained))
        tokens[finding.first].isUnlisted =
            std::none_of(isCovered.begin() + finding.first, isCovered.begin() + finding.end, std::identity());
    return hasMatch ? std::optional(std::move(spans)) : std::nullopt;
}

/// Applies the user's decision on the phrase, and counts it.
void Extractor::notePhrase(std::string_view item, Tokens& tokens, Span span) {
    std::string key = phraseKey(tokens, span);
    const std::span words(tokens.data() + span.first, tokens.data() + span.end);
    if (const auto decision = options_.decisions.find(key); decision != options_.decisions.end()) {
        const std::string& condition = decision->second.condition;
        for (Token& word : words) {
            if (condition.empty() && !namesCondition(word))
                continue;
            word.role = condition.empty() ? Role::Other : Role::Condition;
            word.condition = condition;
            word.continues = &word != words.data();
        }
    }
    const auto marked = std::ranges::find_if(words, namesCondition);
    const std::string_view condition = marked == words.end()            ? ""
                                       : marked->role == Role::Retained ? "included_impacted"
                                                                        : marked->condition;
    PhraseCount& count = counts_[key + '|' + std::string(condition)];
    if (count.count++ == 0)
        count = {std::move(key), std::string(textOf(item, tokens, span)), std::string(condition), 1};
}

std::vector<Extractor::Item> Extractor::tagItems(std::string_view report, NumberingEvidence& evidence) {
    if (containsUndecodedMarkup(report))
        throw Unreadable(storedText("it contains markup or wrongly encoded characters"));
    std::vector<Item> items;
    tagger_.startReport();
    for (std::string& text : splitItems(expandForms(report))) {
        if (text.size() > longestItem)
            throw Unreadable(storedText("it has a paragraph or a table that is too long"));
        Tokens tokens = tagger_.tag(text);
        evidence.addDeclaration(tokens);
        if (!findMatches(tokens, Role::Condition, Role::Removed).empty())
            evidence.addItem(tokens, tagger_.isEnglish());
        items.push_back({std::move(text), std::move(tokens), tagger_.getCoverage()});
    }
    return items;
}

void Extractor::surveyNumbering(const std::vector<std::string_view>& reports, const std::function<void()>& heartbeat) {
    constexpr std::size_t maxSampleSize = 1000;
    survey_ = {};
    for (std::size_t index = 0; !options_.numbering && index < reports.size();
         index += 1 + reports.size() / maxSampleSize) {
        heartbeat();
        NumberingEvidence evidence;
        try {
            tagItems(reports[index], evidence);
        } catch (const Unreadable&) {
            continue; // extract() reports the cause
        }
        survey_.addReport(evidence);
    }
}

std::vector<ToothLabel> Extractor::extract(std::string_view report) {
    NumberingEvidence numberingEvidence;
    std::vector<Item> items = tagItems(report, numberingEvidence);
    const std::optional<Numbering> numbering =
        numberingEvidence.decide(options_.numbering, survey_.getNumbering(), survey_.isMixed());
    isNumberingAssumed_ = !numbering;
    ReadingEvidence evidence;
    LabelCollector labels;
    bool hasEmptyReply = false;
    for (Item& item : items) {
        Tokens& tokens = item.tokens;
        resolveDeniedSpread(tokens);
        const std::vector<ToothMention> teeth = markTeeth(tokens, numbering.value_or(Numbering::Fdi));
        resolveCues(tokens);
        const std::optional<std::vector<Span>> phrases =
            options_.listPhrases && !teeth.empty() ? listPhrases(item) : chunk(tokens, {0, tokens.size()});
        hasEmptyReply = hasEmptyReply || !phrases;
        for (const Span& span : phrases.value_or(std::vector<Span>()))
            notePhrase(item.text, tokens, span);
        const std::vector<Claim> claims = findClaims(tokens);
        evidence.addItem(tokens, claims, item.coverage);
        for (const Link& link : (options_.linking == Linking::Paper ? linkAll : linkByClauses)(tokens, teeth, claims))
            labels.add(link, textOf(item.text, tokens, link.sentences));
    }
    evidence.requireUnderstood();
    if (hasEmptyReply)
        throw Unreadable(storedText("the language model listed no phrase of a finding"));
    return std::move(labels).finish();
}

std::vector<PhraseCount> Extractor::phrases() const {
    std::vector<PhraseCount> list;
    list.reserve(counts_.size());
    for (const auto& [key, count] : counts_)
        list.push_back(count);
    std::ranges::sort(list, {}, [](const PhraseCount& count) { return std::tie(count.key, count.condition); });
    return list;
}

} // namespace pantomo::reports
