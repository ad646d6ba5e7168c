#include "core/domain/review.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"

#include <algorithm>
#include <array>

namespace pantomo {
namespace {

constexpr std::array<std::string_view, 3> verdictIds = {"present", "absent", "unsure"};

template <class Key, class Value>
std::map<Key, std::optional<Value>> changes(const std::map<Key, Value>& from, const std::map<Key, Value>& to) {
    std::map<Key, std::optional<Value>> changed;
    for (const auto& [key, value] : from)
        if (!to.contains(key))
            changed[key] = std::nullopt;
    for (const auto& [key, value] : to)
        if (const auto old = from.find(key); old == from.end() || old->second != value)
            changed[key] = value;
    return changed;
}

template <class Key, class Value>
void change(std::map<Key, Value>& entries, const std::map<Key, std::optional<Value>>& changed) {
    for (const auto& [key, value] : changed) {
        if (value)
            entries[key] = *value;
        else
            entries.erase(key);
    }
}

/// From 0, for a certain call, to a half, for a probability that lies on the threshold.
double doubtOf(const Prediction& prediction) {
    const double forIt = prediction.probability * (1 - prediction.threshold);
    const double against = prediction.threshold * (1 - prediction.probability);
    return forIt + against > 0 ? std::min(forIt, against) / (forIt + against) : 0;
}

} // namespace

std::string_view verdictId(Verdict verdict) {
    return verdictIds.at(static_cast<std::size_t>(verdict));
}

Verdict verdictFromId(std::string_view id) {
    const auto* found = std::ranges::find(verdictIds, id);
    if (found == verdictIds.end())
        throw Error("'%1' is not a verdict; use present, absent or unsure", id);
    return static_cast<Verdict>(found - verdictIds.begin());
}

std::optional<Verdict> Review::verdict(const Finding& finding) const {
    const auto found = verdicts.find(finding);
    return found == verdicts.end() ? std::nullopt : std::optional(found->second);
}

std::string Review::field(const std::string& key) const {
    const auto found = fields.find(key);
    return found == fields.end() ? std::string() : found->second;
}

ReviewPatch difference(const Review& from, const Review& to) {
    return {changes(from.teeth, to.teeth), changes(from.verdicts, to.verdicts), changes(from.fields, to.fields)};
}

void applyPatch(Review& review, const ReviewPatch& patch) {
    change(review.teeth, patch.teeth);
    change(review.verdicts, patch.verdicts);
    change(review.fields, patch.fields);
}

std::vector<int> emptySites(const Analysis& analysis) {
    if (analysis.caution != Caution::None || analysis.teeth.empty())
        return {};
    std::vector<int> sites(fdi::permanent().begin(), fdi::permanent().end());
    for (const Tooth& tooth : analysis.teeth)
        if (kindOf(tooth.number) != ToothKind::Supernumerary)
            std::erase(sites, successorOf(siteOf(tooth.number)));
    return sites;
}

std::vector<Finding> proposedFindings(const Analysis& analysis) {
    std::vector<Finding> findings;
    for (const Tooth& tooth : analysis.teeth) {
        if (kindOf(tooth.number) == ToothKind::Implant)
            findings.push_back({tooth.number, implantFinding});
        for (const Prediction& prediction : tooth.predictions)
            if (prediction.positive())
                findings.push_back({tooth.number, prediction.condition});
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return siteOf(finding.tooth); });
    for (const int site : emptySites(analysis))
        findings.push_back({site, missingTooth});
    return findings;
}

double uncertaintyOf(const Analysis& analysis) {
    constexpr double inDoubt = 1000;
    double sum = analysis.caution == Caution::None ? 0 : inDoubt;
    for (const Tooth& tooth : analysis.teeth) {
        sum += 1 - tooth.score;
        for (const Prediction& prediction : tooth.predictions)
            sum += doubtOf(prediction);
    }
    return sum;
}

} // namespace pantomo
