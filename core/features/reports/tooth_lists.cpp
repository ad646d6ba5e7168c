#include "core/features/reports/tooth_lists.h"

#include <algorithm>

namespace pantomo::reports {
namespace {

bool isPosition(const Claim& claim) {
    return claim.role != Role::Condition || claim.condition == "included_impacted" ||
           claim.condition == "unfavorable_eruption";
}

class Lister {
public:
    Lister(const Tokens& tokens, const std::vector<Claim>& claims) : tokens_(tokens), claims_(claims) {}

    std::vector<ToothList> run(const std::vector<ToothMention>& mentions) {
        std::vector<ToothList> lists;
        for (const ToothList& list : join(mentions)) {
            if (!lists.empty())
                addPronouns(lists, list.span.first);
            if (isSpared(list)) {
                if (hasOwnPredicate(list))
                    lists.push_back({list, true});
            } else if (!lists.empty() && isException(lists.back(), list))
                std::erase_if(lists.back().teeth, [&](int tooth) { return std::ranges::count(list.teeth, tooth) > 0; });
            else if (lists.empty() || !(followsReference(lists.back(), list) || isObstacle(lists.back(), list)))
                lists.push_back(list);
            else if (isSpokenOf(list))
                lists.push_back({list, true});
        }
        if (!lists.empty())
            addPronouns(lists, tokens_.size());
        return lists;
    }

private:
    const Claim* after(Span span) const {
        const auto found = std::ranges::lower_bound(claims_, span.end, {}, [](const Claim& s) { return s.span.first; });
        return found == claims_.end() ? nullptr : &*found;
    }

    const Claim* before(Span span) const {
        const auto found =
            std::ranges::lower_bound(claims_, span.first, {}, [](const Claim& s) { return s.span.first; });
        return found == claims_.begin() ? nullptr : &*(found - 1);
    }

    /// The words before a list, back to the claim or list before it.
    Gap leadIn(const ToothList& previous, const ToothList& list) const {
        const Claim* claim = before(list.span);
        return {tokens_, std::max(previous.span.end, claim ? claim->span.end : 0), list.span.first};
    }

    /// Whether only commas, "and" and words like "in tooth" stand between two mentions.
    bool listed(Span from, Span to) const {
        return std::all_of(tokens_.data() + from.end, tokens_.data() + to.first, [](const Token& token) {
            // The Portuguese "no" directly precedes its tooth. The Spanish one, as in "y no de la 44", is a negation.
            const bool isContraction = token.text == "no" && (&token + 1)->hasRole({Role::Tooth, Role::ToothWord});
            return token.is(',') || token.is('/') || token.is('#') || token.is('-') || token.is('&') || token.is('+') ||
                   (token.filler && token.role != Role::Spares) || token.role == Role::And || token.role == Role::Or ||
                   token.role == Role::ToothWord ||
                   token.hasRole({Role::Stop, Role::Both, Role::Repeats, Role::Spread}) || isContraction;
        });
    }

    /// "Caries in 16 and 17, 26 is missing": the last mention begins a clause of its own.
    bool startsClause(const ToothList& list, bool closed, Span mention) const {
        const Claim* earlier = before(list.span);
        const Claim* later = after(mention);
        // "Unlike 37, tooth 36 has caries".
        if (later != nullptr && earlier == nullptr && tokens_[list.span.end].is(',') && isSpared(list))
            return true;
        if (!earlier || !later || Gap(tokens_, earlier->span.end, list.span.first).strength > Break::With)
            return false;
        if (closed)
            return true;
        const Gap link(tokens_, list.span.end, mention.first);
        if (tokens_[mention.end].role == Role::Verb || (link.has(Role::ToothWord) && !link.has(Role::And)))
            return true;
        return !link.has(Role::And) && tokens_[list.span.end].is(',') &&
               (later->span.first == mention.end || tokens_[mention.end].is(':'));
    }

    std::vector<ToothList> join(const std::vector<ToothMention>& mentions) const {
        std::vector<ToothList> lists;
        bool closed = false; // by its "and"
        for (const ToothMention& mention : mentions) {
            if (lists.empty() || !listed(lists.back().span, mention.span) ||
                startsClause(lists.back(), closed, mention.span)) {
                lists.push_back({mention});
                closed = false;
                continue;
            }
            ToothList& list = lists.back();
            closed = Gap(tokens_, list.span.end, mention.span.first).has(Role::And);
            list.span.end = mention.span.end;
            list.teeth.insert(list.teeth.end(), mention.teeth.begin(), mention.teeth.end());
        }
        return lists;
    }

    void addPronouns(std::vector<ToothList>& lists, std::size_t end) const {
        const ToothList meant = lists.back();
        for (std::size_t at = meant.span.end; at < end && !meant.teeth.empty(); ++at) {
            const Role role = tokens_[at].role;
            if ((role == Role::Former || role == Role::Latter) && !tokens_[at].continues)
                lists.push_back({{{at, at + 1}, {role == Role::Former ? meant.teeth.front() : meant.teeth.back()}}});
        }
    }

    /// "13 to 23 except 21", "in 16 but not in 26". Not "no caries except in 26", which says where there is some.
    bool isException(const ToothList& previous, const ToothList& list) const {
        const Gap gap = leadIn(previous, list);
        const Claim* next = after(list.span);
        if (gap.strength >= Break::Semicolon ||
            (next && Gap(tokens_, list.span.end, next->span.first).strength < Break::And))
            return false;
        return gap.has(Role::Except) || (gap.has(Role::Negation) && gap.strength >= Break::And && gap.words <= 4 &&
                                         tokens_[list.span.first - 1].text != "no");
    }

    /// "The lesion does not extend to 37".
    bool isSpared(const ToothList& list) const {
        for (std::size_t index = list.span.first; index-- > 0;) {
            const Token& token = tokens_[index];
            if (token.role == Role::Spares)
                return true;
            if (token.hasRole({Role::Condition, Role::Tooth}) ||
                (token.role != Role::Or && Gap(tokens_, index, index + 1).strength >= Break::And))
                break;
        }
        return false;
    }

    /// "37, which has caries".
    bool hasOwnPredicate(const ToothList& list) const {
        const Claim* later = after(list.span);
        if (later == nullptr)
            return false;
        const Gap gap(tokens_, list.span.end, later->span.first);
        return gap.has(Role::Verb) && !gap.has(Role::And) && !gap.has(Role::Tooth) && gap.strength < Break::Contrast;
    }

    bool followsReference(const ToothList& previous, const ToothList& list) const {
        for (std::size_t at = list.span.first; at-- > previous.span.end;) {
            if (tokens_[at].role == Role::Reference)
                return true;
            if (Gap(tokens_, at, at + 1).strength >= Break::And ||
                tokens_[at].hasRole({Role::Condition, Role::Retained}))
                break;
        }
        return false;
    }

    /// "48 is impacted on 47": the impaction already has its tooth. Not so in "caries in 16 and impaction in 48".
    bool isObstacle(const ToothList& previous, const ToothList& list) const {
        const Claim* claim = before(list.span);
        if (!claim || claim->condition != "included_impacted" || claim->span.first < previous.span.end)
            return false;
        const Gap preposition(tokens_, claim->span.end, list.span.first);
        const Claim* first = after(previous.span);
        return preposition.strength <= Break::With && (preposition.has(Role::Stop) || preposition.has(Role::With)) &&
               first->condition == claim->condition &&
               Gap(tokens_, previous.span.end, claim->span.first).strength <= Break::And &&
               Gap(tokens_, previous.span.end, first->span.first).strength <= Break::With;
    }

    /// "Osteosclerosis next to 35", "against 47, which has caries".
    bool isSpokenOf(const ToothList& list) const {
        const Claim* earlier = before(list.span);
        if (earlier && !isPosition(*earlier) &&
            Gap(tokens_, earlier->span.end, list.span.first).strength < Break::And &&
            !Gap(tokens_, earlier->span.end, list.span.first).has(Role::Tooth))
            return true;
        const Claim* later = after(list.span);
        if (!later || isPosition(*later))
            return false;
        const Gap gap(tokens_, list.span.end, later->span.first);
        return gap.strength == Break::None ||
               (gap.has(Role::Verb) && !gap.has(Role::And) && gap.strength < Break::Contrast);
    }

    const Tokens& tokens_;
    const std::vector<Claim>& claims_;
};

} // namespace

std::vector<ToothList> listTeeth(const Tokens& tokens, const std::vector<ToothMention>& mentions,
                                 const std::vector<Claim>& claims) {
    return Lister(tokens, claims).run(mentions);
}

} // namespace pantomo::reports
