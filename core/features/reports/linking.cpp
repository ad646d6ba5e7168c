#include "core/features/reports/linking.h"

#include "core/domain/fdi.h"
#include "core/features/reports/tooth_lists.h"

#include <algorithm>
#include <array>

namespace pantomo::reports {
namespace {

bool givesLabel(const Claim& claim) {
    return claim.role == Role::Condition || claim.role == Role::Retained;
}

/// A retained milk tooth has stayed too long, and a retained permanent tooth has never come.
std::string_view conditionOf(const Claim& claim, int tooth) {
    if (claim.role != Role::Retained)
        return claim.condition;
    return fdi::isDeciduous(tooth) ? "prolonged_retention" : "included_impacted";
}

/// What can still be seen where a tooth has gone.
bool outlastsTooth(std::string_view condition) {
    return condition == "root_fragment" || condition == "trabecular_modification" ||
           condition == "idiopathic_osteosclerosis" || condition == "periapical_rarefaction";
}

using Claims = std::vector<const Claim*>;

/// A list of teeth with what is said before and after it.
struct Clause {
    ToothList list;
    Claims leading;
    Claims trailing;
    /// How to read `leading` if it was copied from the previous clause.
    enum class Ellipsis { Same, Affirmed, Unclear } ellipsis = Ellipsis::Same;
};

class Linker {
public:
    Linker(const Tokens& tokens, const std::vector<ToothMention>& mentions, const std::vector<Claim>& claims)
        : tokens_(tokens), claims_(claims) {
        for (const ToothList& list : listTeeth(tokens, mentions, claims_))
            clauses_.push_back({list});
    }

    std::vector<Link> run() {
        auto next = claims_.begin();
        for (std::size_t index = 0; index <= clauses_.size(); ++index) {
            Clause* right = index < clauses_.size() ? &clauses_[index] : nullptr;
            Claims between;
            for (; next != claims_.end() && (!right || next->span.first < right->list.span.first); ++next)
                between.push_back(&*next);
            share(index > 0 ? &clauses_[index - 1] : nullptr, between, right);
        }
        fillEllipses();
        for (const Clause& clause : clauses_)
            emitLinks(clause);
        return std::move(links_);
    }

private:
    Gap gap(Span from, Span to) const { return {tokens_, from.end, to.first}; }

    /// "The lesion of 45" belongs to 45, whatever relation it has to the teeth before it.
    bool isDefinitePhrase(const Claim& claim, const Clause& clause) const {
        const Gap words = gap(claim.span, clause.list.span);
        return tokens_[claim.span.first - 1].filler && !clause.list.landmark && words.strength == Break::None &&
               words.words <= 3 && !words.has(Role::None) && !words.has(Role::Spread) && !words.has(Role::Range);
    }

    /// How many of the claims between two lists belong to the left one: those before the firmest break.
    std::size_t cutBetween(const Clause& left, const Claims& between, const Clause& right) const {
        std::size_t cut = 0;
        int firmest = -1;
        for (std::size_t place = 0; place <= between.size(); ++place) {
            const bool last = place == between.size();
            const Gap words = gap(place == 0 ? left.list.span : between[place - 1]->span,
                                  last ? right.list.span : between[place]->span);
            int firmness = static_cast<int>(words.strength);
            // A comma or "and" right before teeth begins their clause: "16: caries, post and 26: filled".
            if (last && words.strength >= Break::And && words.strength < Break::Contrast)
                firmness += 4;
            // "47 has caries from the impacted 48": the adjective belongs to the tooth after it.
            if ((place > 0 && place + 1 == between.size() && words.has(Role::Stop) &&
                 between[place]->isToothPosition() && !gap(between[place]->span, right.list.span).has(Role::Stop)) ||
                (place + 1 == between.size() && words.words >= 2 && isDefinitePhrase(*between[place], right)))
                ++firmness;
            // "31 is spared by the lesion arising from 41".
            if (!last && words.has(Role::Spares) && words.strength == Break::Cause &&
                tokens_[between[place]->span.end].role == Role::Cause)
                firmness = static_cast<int>(Break::Contrast);
            const bool laterWinsTie = left.leading.empty() || words.strength >= Break::Semicolon;
            if (firmness > firmest || (firmness == firmest && laterWinsTie)) {
                firmest = firmness;
                cut = place;
            }
        }
        // "38 impacted against 37, which has caries": how a tooth lies is never said of the landmark.
        while (right.list.landmark && cut < between.size() &&
               (between[cut]->condition == "included_impacted" || between[cut]->condition == "unfavorable_eruption"))
            ++cut;
        return cut;
    }

    void share(Clause* left, const Claims& between, Clause* right) {
        const std::size_t cut = !left ? 0 : !right ? between.size() : cutBetween(*left, between, *right);
        for (std::size_t index = 0; index < between.size(); ++index) {
            const Claim* claim = between[index];
            if (index < cut && carriesOn(*left, *claim))
                left->trailing.push_back(claim);
            else if (index >= cut && right && leadsTo(*claim, *between.back(), *right) &&
                     (gap(claim->span, right->list.span).strength < Break::Sentence || standsAlone(*right)))
                right->leading.push_back(claim);
            else if (givesLabel(*claim))
                links_.push_back(
                    {0, conditionOf(*claim, 0), sentencesOf(tokens_, claim->span), claim->certainty, !claim->negated});
        }
    }

    /// Whether the claim's own clause locates it without identifying a tooth: "in several teeth", "in the molars".
    bool hasVagueLocation(const Claim& claim) const {
        const Span clause = getClause(tokens_, claim.span, Break::And);
        const Gap words(tokens_, clause.first, clause.end);
        for (std::size_t index = claim.span.end + 1; index < clause.end && !words.has(Role::Tooth); ++index) {
            const Token& token = tokens_[index]; // a quantifier that the lexicon lacks: "in countless teeth"
            if (token.role == Role::ToothWord && (token.text == "teeth" || token.text.ends_with('s')) &&
                !tokens_[index - 1].isKnown && tokens_[index - 1].kind == Token::Kind::Word &&
                (index + 1 == tokens_.size() || tokens_[index + 1].role == Role::And))
                return true;
        }
        return !words.has(Role::Tooth) && std::ranges::any_of(std::array{Role::Everywhere, Role::Incisor, Role::Canine,
                                                                         Role::Premolar, Role::Molar, Role::Wisdom},
                                                              [&](Role role) { return words.has(role); });
    }

    /// Whether `claim` can refer to the teeth after it. `last` is the last claim before those teeth.
    bool leadsTo(const Claim& claim, const Claim& last, const Clause& clause) const {
        const Gap words = gap(claim.span, clause.list.span);
        if (words.has(Role::Spares) && clause.list.landmark)
            return false;
        // "Caries caused by the impacted 48" does not say which tooth is carious.
        // A periapical lesion, however, belongs to the tooth from which it arises.
        if (words.has(Role::Cause) && (&claim == &last ? tokens_[claim.span.end].role == Role::Cause &&
                                                             claim.condition != "periapical_rarefaction"
                                                       : last.isToothPosition() && !claim.isToothPosition()))
            return false;
        const bool hasVerb = clause.list.span.end < tokens_.size() && tokens_[clause.list.span.end].role == Role::Verb;
        const Gap lastWords = gap(last.span, clause.list.span);
        if (hasVerb && lastWords.strength >= Break::And && lastWords.strength != Break::Cause &&
            !lastWords.has(Role::Repeats))
            return false; // the teeth are the subject of a new clause
        return !hasVagueLocation(claim) || (&claim == &last && !words.has(Role::And));
    }

    /// Whether nothing else is said in the sentence of these teeth: "Periapical lesion. Tooth 36."
    bool standsAlone(const Clause& clause) const {
        const Span sentence = sentencesOf(tokens_, clause.list.span);
        return std::ranges::none_of(claims_, [&](const Claim& claim) {
            return claim.span.first >= sentence.first && claim.span.first < sentence.end;
        });
    }

    /// A sentence with no teeth goes on about the teeth before it, unless it is about the whole mouth or they are gone.
    bool carriesOn(const Clause& clause, const Claim& claim) const {
        const Gap between = gap(clause.list.span, claim.span);
        if (between.strength >= Break::And && hasVagueLocation(claim))
            return false;
        if (between.strength < Break::Semicolon)
            return true;
        const Span sentence = sentencesOf(tokens_, claim.span);
        const Gap words(tokens_, std::max(sentence.first, clause.list.span.end), sentence.end);
        const auto missing = [](const Claim* said) { return said->role == Role::Missing; };
        return !words.has(Role::Everywhere) && std::ranges::none_of(clause.leading, missing) &&
               std::ranges::none_of(clause.trailing, missing);
    }

    /// "Caries on the mesial of 16 and the distal of 26": teeth with nothing said of them share their neighbour's.
    void fillEllipses() {
        for (std::size_t index = 1; index < clauses_.size(); ++index) {
            const Clause& previous = clauses_[index - 1];
            Clause& clause = clauses_[index];
            const Gap link = gap(previous.list.span, clause.list.span);
            if (!clause.leading.empty() || clause.list.landmark || link.strength == Break::Sentence ||
                link.has(Role::Cause))
                continue;
            const Gap own = gap(clause.list.span, clause.trailing.empty() ? Span{} : clause.trailing.front()->span);
            const bool hasPredicate =
                !clause.trailing.empty() && (link.strength > Break::CommaAnd || own.strength == Break::None ||
                                             (own.strength == Break::With && !link.has(Role::And)));
            if (hasPredicate || (!previous.trailing.empty() && !clause.trailing.empty()))
                continue;
            // "The lesion of 11 does not come near 12".
            const Span lastPart = previous.trailing.empty() ? previous.list.span : previous.trailing.back()->span;
            if (gap(lastPart, clause.list.span).has(Role::Negation) && tokens_[clause.list.span.first - 1].text != "no")
                continue;
            clause.leading =
                previous.leading.empty() && link.strength < Break::Contrast ? previous.trailing : previous.leading;
            clause.ellipsis = classifyEllipsis(clause, link);
        }
        for (std::size_t index = clauses_.size(); index-- > 1;) {
            Clause& clause = clauses_[index - 1];
            if (clause.leading.empty() && clause.trailing.empty() &&
                !gap(clause.list.span, clauses_[index].list.span).has(Role::Cause) &&
                gap(clause.list.span, clauses_[index].list.span).strength < Break::Contrast)
                clause.trailing = clauses_[index].trailing;
        }
    }

    /// "Healed at 46, whereas that at 36 persists" affirms the finding. "Caries in 36; 37 is monitored" may not.
    Clause::Ellipsis classifyEllipsis(const Clause& clause, const Gap& link) const {
        const Span ownClause = getClause(tokens_, clause.list.span, Break::And);
        const bool repeats = Gap(tokens_, ownClause.first, ownClause.end).has(Role::Repeats) ||
                             tokens_[ownClause.end - 1].role == Role::Verb; // "that of 16 remains"
        if (link.has(Role::Recurrence) && !link.has(Role::Negation))
            return Clause::Ellipsis::Affirmed;
        if ((link.has(Role::Contrast) || (repeats && link.strength == Break::Semicolon)) &&
            std::ranges::any_of(clause.leading, &Claim::negated))
            return repeats ? Clause::Ellipsis::Affirmed : Clause::Ellipsis::Unclear;
        const bool hasVerb = clause.list.span.end < tokens_.size() && tokens_[clause.list.span.end].role == Role::Verb;
        // "The lesion of 36 is displacing the root of 37" has a relation that the lexicon does not know.
        const Token& lastWord = tokens_[clause.list.span.first - 1];
        const bool mayBeVerb = lastWord.kind == Token::Kind::Word && lastWord.text.size() > 4 &&
                               (!lastWord.isKnown || lastWord.text.ends_with('s') || lastWord.text.ends_with("ing"));
        const bool isUnknownRelation = link.strength == Break::None && (link.words > 1 || mayBeVerb) &&
                                       link.has(Role::None) && !link.has(Role::Spread);
        return (hasVerb || isUnknownRelation) && !repeats && clause.trailing.empty() ? Clause::Ellipsis::Unclear
                                                                                     : Clause::Ellipsis::Same;
    }

    /// Whether the clause's teeth are missing and `claim` has gone with them.
    bool isGoneWithTooth(const Clause& clause, const Claim& claim) const {
        const bool isMissing = std::ranges::any_of(clause.trailing, [&](const Claim* other) {
            return other->role == Role::Missing && !other->negated &&
                   gap(clause.list.span, other->span).strength == Break::None;
        });
        // "After extraction of the 38, which was impacted".
        const bool isExtracted =
            !clause.leading.empty() && tokens_[clause.leading.back()->span.first].role == Role::Removed &&
            claim.span.first > clause.list.span.first && gap(clause.list.span, claim.span).strength == Break::None;
        return (isMissing || isExtracted) && !outlastsTooth(claim.condition);
    }

    Link makeLink(const Clause& clause, const Claim& claim, bool isImpacted) const {
        const Span sentence = sentencesOf(tokens_, clause.list.span);
        const Span both{std::min(sentence.first, claim.span.first), std::max(sentence.end, claim.span.end)};
        Link link{0, claim.condition, sentencesOf(tokens_, both), claim.certainty};
        const bool isLeading = claim.span.first < clause.list.span.first;
        const Gap words = isLeading ? gap(claim.span, clause.list.span) : gap(clause.list.span, claim.span);
        const bool isException = isLeading && words.has(Role::Except); // "no caries except in 26"
        const bool isAffirmed = isException || (isLeading && clause.ellipsis != Clause::Ellipsis::Same);
        link.isPresent = givesLabel(claim) && (!claim.negated || (isAffirmed && !claim.isTreatment())) &&
                         !isGoneWithTooth(clause, claim);
        // An impacted tooth usually causes caries in its neighbour.
        const bool isEffect = !isLeading && isImpacted && claim.condition == "caries" && words.has(Role::Cause);
        if (isEffect || (isLeading && clause.ellipsis == Clause::Ellipsis::Unclear))
            link.certainty = Certainty::Unclear;
        return link;
    }

    void emitLinks(const Clause& clause) {
        Claims claims = clause.leading;
        claims.insert(claims.end(), clause.trailing.begin(), clause.trailing.end());
        // In "root fragment, retained" it is no tooth that is retained.
        if (std::ranges::contains(claims, "root_fragment", &Claim::condition))
            std::erase_if(claims, [](const Claim* claim) { return claim->role == Role::Retained; });
        const bool isImpacted = std::ranges::any_of(claims, &Claim::isToothPosition);
        const std::vector<int>& teeth = clause.list.teeth;
        const bool isPaired =
            std::ranges::count_if(claims, [](const Claim* claim) { return givesLabel(*claim); }) == std::ssize(teeth) &&
            Gap(tokens_, clause.list.span.end, sentencesOf(tokens_, clause.list.span).end).has(Role::Respectively);
        std::size_t labelIndex = 0;
        for (const Claim* claim : claims) {
            const Link link = makeLink(clause, *claim, isImpacted);
            for (std::size_t index = 0; index < teeth.size(); ++index) {
                if (isPaired && index != labelIndex)
                    continue;
                Link& toothLink = links_.emplace_back(link);
                toothLink.tooth = teeth[index];
                toothLink.condition = conditionOf(*claim, teeth[index]);
            }
            labelIndex += givesLabel(*claim) ? 1 : 0;
        }
    }

    const Tokens& tokens_;
    const std::vector<Claim>& claims_;
    std::vector<Clause> clauses_;
    std::vector<Link> links_;
};

} // namespace

std::vector<Link> linkByClauses(const Tokens& tokens, const std::vector<ToothMention>& teeth,
                                const std::vector<Claim>& claims) {
    return Linker(tokens, teeth, claims).run();
}

std::vector<Link> linkAll(const Tokens& tokens, const std::vector<ToothMention>& teeth,
                          const std::vector<Claim>& claims) {
    std::vector<bool> dropped(tokens.size());
    for (const Claim& claim : claims) {
        const Span sentence = sentencesOf(tokens, claim.span);
        for (std::size_t at = sentence.first; claim.role == Role::Missing && at < sentence.end; ++at)
            dropped[at] = true;
    }
    std::vector<Link> links;
    for (const ToothMention& mention : teeth)
        for (const int tooth : mention.teeth)
            for (const Claim& claim : claims)
                if (givesLabel(claim) && !tokens[claim.span.first].isUnlisted && !dropped[mention.span.first] &&
                    !dropped[claim.span.first])
                    links.push_back({tooth, conditionOf(claim, tooth), {0, tokens.size()}});
    return links;
}

} // namespace pantomo::reports
