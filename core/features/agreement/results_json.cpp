#include "core/features/agreement/results_json.h"

#include "core/base/ids.h"
#include "core/base/language.h"
#include "core/features/agreement/outcome.h"

#include <nlohmann/json.hpp>

namespace pantomo {
namespace {

using Json = nlohmann::ordered_json;

/// What goes with an estimate's value.
Json uncertainty(const Estimate& estimate) {
    if (!estimate.value)
        return {{"undefined", describe(estimate.gap)}};
    return {{"interval", estimate.interval ? Json{estimate.interval->low, estimate.interval->high} : Json()},
            {"undefined_resamples", estimate.undefinedResamples}};
}

void put(Json& json, const std::string& key, const Estimate& estimate) {
    json[key] = estimate.value;
    json[key + "_detail"] = uncertainty(estimate);
}

void putRates(Json& json, const DiagnosticRates& rates) {
    put(json, "sensitivity", rates.sensitivity);
    put(json, "specificity", rates.specificity);
    put(json, "ppv", rates.ppv);
    put(json, "npv", rates.npv);
}

/// Writes `json`.KEY.ID and `json`.KEY_detail.ID.
void putForCondition(Json& json, const std::string& key, const std::string& id, const Estimate& estimate) {
    json[key][id] = estimate.value;
    json[key + "_detail"][id] = uncertainty(estimate);
}

Json toJson(const std::optional<Interval>& interval) {
    return interval ? Json{interval->low, interval->high} : Json();
}

/// Infinite degrees of freedom are null.
Json toJson(const std::optional<MrmcTest>& test) {
    if (!test)
        return {{"standard_error", {}}, {"f_statistic", {}}, {"denominator_df", {}}, {"p_value", {}}};
    return {{"standard_error", test->standardError},
            {"f_statistic", test->fStatistic},
            {"denominator_df", ifDefined(test->degreesOfFreedom)},
            {"p_value", test->pValue},
            {"reader_effect", idOf(test->readers, getReaderEffectIds())}};
}

Json countsOf(const Confusion& table) {
    return {{"tp", std::llround(table.truePositives)},
            {"fp", std::llround(table.falsePositives)},
            {"fn", std::llround(table.falseNegatives)},
            {"tn", std::llround(table.trueNegatives)}};
}

Json fitOf(const std::optional<LinearFit>& fit) {
    return fit ? Json{{"r_squared", fit->rSquared}, {"intercept", fit->intercept}, {"slopes", fit->slopes}} : Json();
}

class JsonMaker {
public:
    explicit JsonMaker(const Results& results)
        : results_(results), figures_(results.figures), ids_(results.ratings.conditions()) {}

    Json whole() const;

private:
    std::string name(std::size_t rater) const {
        const Rater& who = results_.ratings.raters()[rater];
        return who.arm.empty() ? who.name : who.name + '/' + who.arm;
    }
    Json describePair(const Cohort& first, const Cohort& second, const std::vector<std::size_t>& conditions) const;
    Json describeDifferences(const Scoreboard& board) const;
    void addRocAndGrades(Json& json) const;
    void addMrmc(Json& json) const;
    void addReaderQuality(Json& json) const;
    Json idsOf(const std::vector<std::size_t>& conditions) const;
    Json reader(const ReaderScores& scores) const;
    Json board(Standard standard) const;
    Json condition(std::size_t index) const;
    void addChecks(Json& json, const ConditionChecks& checks) const;
    Json pairs(const std::vector<PairAgreement>& list) const;
    Json primary(const std::optional<PrimaryResult>& result) const;

    const Results& results_;
    const Figures& figures_;
    const std::vector<std::string>& ids_;
};

Json JsonMaker::idsOf(const std::vector<std::size_t>& conditions) const {
    Json list = Json::array();
    for (const std::size_t index : conditions)
        list.push_back(ids_[index]);
    return list;
}

Json JsonMaker::reader(const ReaderScores& scores) const {
    const Rater& who = results_.ratings.raters()[scores.rater];
    Json json = {{"group", idOf(who.group, groupIds())},
                 {"simulated", who.simulated},
                 {"answers_scored", std::llround(scores.table.total())},
                 {"ties", scores.ties},
                 {"cannot_assess", figures_.completeness[scores.rater].cannotAssess},
                 {"unanswered", figures_.completeness[scores.rater].unanswered},
                 {"conditions_scored", scores.conditionsScored}};
    put(json, "mean_mcc", scores.mean);
    putRates(json, scores.rates);
    for (std::size_t index = 0; index < ids_.size(); ++index) {
        const ConditionScore& score = scores.byCondition[index];
        putForCondition(json, "mcc", ids_[index], score.mcc);
        Json& table = json["tables"][ids_[index]] = countsOf(score.table);
        table["ties"] = score.ties;
        putRates(table, score.rates);
    }
    return json;
}

Json JsonMaker::board(Standard standard) const {
    const Scoreboard& board = figures_.against(standard);
    Json json = {{"readers", Json::object()}, {"groups", Json::object()}, {"differences", Json::array()}};
    for (const ReaderScores& scores : board.readers)
        json["readers"][name(scores.rater)] = reader(scores);
    for (const GroupScores& scores : board.groups) {
        Json& group = json["groups"][results_.getCohortId(scores)];
        put(group, "mean_mcc", scores.mean);
        putRates(group, scores.rates);
        for (std::size_t index = 0; index < ids_.size(); ++index)
            putForCondition(group, "mcc", ids_[index], scores.byCondition[index]);
    }
    json["differences"] = describeDifferences(board);
    return json;
}

Json JsonMaker::describePair(const Cohort& first, const Cohort& second,
                             const std::vector<std::size_t>& conditions) const {
    return {{"first", results_.getCohortId(first)},
            {"second", results_.getCohortId(second)},
            {"first_name", first.name},
            {"second_name", second.name},
            {"conditions", idsOf(conditions)}};
}

Json JsonMaker::describeDifferences(const Scoreboard& board) const {
    Json list = Json::array();
    for (const Difference& pair : board.differences) {
        Json& entry = list.emplace_back(describePair(pair.first, pair.second, pair.conditions));
        entry.update({{"first_mean_mcc", pair.firstMean}, {"second_mean_mcc", pair.secondMean}});
        put(entry, "difference", pair.difference);
    }
    return list;
}

void JsonMaker::addRocAndGrades(Json& json) const {
    const Ratings& ratings = results_.ratings;
    const std::vector<Cohort> cohorts = listCohorts(ratings);
    json["arms"] = Json::object();
    for (std::size_t condition = 0; condition < results_.roc.size(); ++condition) {
        const std::string& id = ids_[condition];
        const ConditionRoc& roc = results_.roc[condition];
        for (std::size_t arm = 0; arm < roc.armAucs.size(); ++arm)
            putForCondition(json["arms"][ratings.getArms()[arm]], "auc", id, roc.armAucs[arm]);
        for (std::size_t index = 0; index < cohorts.size(); ++index)
            if (roc.cohortAucs[index].gap != Gap::NoScores)
                putForCondition(json["groups"][results_.getCohortId(cohorts[index])], "auc", id, roc.cohortAucs[index]);
        for (const ReaderRoc& reader : roc.readers)
            putForCondition(json["readers"][name(reader.rater)], "auc", id, reader.auc);

        const std::optional<OrdinalAgreement>& grades = results_.ordinal[condition];
        Json& entry = json["conditions"][id];
        put(entry, "weighted_kappa", grades ? grades->weightedKappa : Estimate{std::nullopt, Gap::NoAnswers});
        entry["ordinal_alpha"] = grades ? grades->ordinalAlpha : std::nullopt;
        if (grades)
            for (const ReaderWeightedKappa& reader : grades->readers)
                putForCondition(json["readers"][name(reader.rater)], "weighted_kappa", id, reader.kappa);
    }
}

void JsonMaker::addMrmc(Json& json) const {
    Json list = Json::array();
    for (const MrmcComparison& comparison : results_.mrmc) {
        const bool isTime = comparison.metric == Metric::Seconds;
        Json& entry = list.emplace_back(describePair(comparison.first, comparison.second,
                                                     isTime ? std::vector<std::size_t>() : comparison.conditions));
        entry.update({{"metric", idOf(comparison.metric, getMetricIds())},
                      {"condition", comparison.condition ? Json(ids_[*comparison.condition]) : Json()},
                      {"reader_count", comparison.readerCount},
                      {"first_mean", comparison.firstMean.value},
                      {"first_interval", toJson(comparison.firstMean.interval)},
                      {"second_mean", comparison.secondMean.value},
                      {"second_interval", toJson(comparison.secondMean.interval)}});
        Json test = {{"difference", comparison.difference.value}, {"interval", toJson(comparison.difference.interval)}};
        test.update(toJson(comparison.difference.test));
        entry.update(test);
        // The AUC comparison of a two-arm study is repeated at the top level.
        if (comparison.metric == Metric::Auc && !comparison.condition && results_.ratings.getArms().size() == 2 &&
            isPerson(comparison.first.group) && comparison.first.group == comparison.second.group &&
            !json.contains("difference")) {
            json["auc_arm_" + comparison.second.name] = comparison.secondMean.value;
            json["auc_arm_" + comparison.first.name] = comparison.firstMean.value;
            json.update(test);
        }
    }
    json["mrmc"] = std::move(list);
}

void JsonMaker::addReaderQuality(Json& json) const {
    json["reader_quality"] = Json::object();
    for (std::size_t rater = 0; rater < results_.quality.size(); ++rater) {
        const ReaderQuality& quality = results_.quality[rater];
        if (const Rater& who = results_.ratings.raters()[rater]; isPerson(who.group))
            json["reader_quality"][name(rater)] = {{"completion", quality.completion},
                                                   {"median_seconds", quality.medianSeconds},
                                                   {"fast", quality.isFast},
                                                   {"constant", quality.isConstant},
                                                   {"excluded", who.excluded}};
    }
    json["reader_sets"] = Json::object();
    for (const ReaderSetResult& set : results_.readerSets) {
        Json entry = {{"primary", primary(set.primary)}, {"differences", describeDifferences(set.board)}};
        for (const GroupScores& scores : set.board.groups)
            put(entry["groups"][results_.getCohortId(scores)], "mean_mcc", scores.mean);
        json["reader_sets"][idOf(set.kind, {"as_analysed", "with_excluded", "without_flagged"})] = std::move(entry);
    }
}

Json JsonMaker::condition(std::size_t index) const {
    const ConditionFigures& figures = figures_.conditions[index];
    const Reliability& reliability = figures.reliability;
    Json json = {{"reference_positives", figures.referencePositives},
                 {"ties", figures.ties},
                 {"frequency", figures.frequency},
                 {"cases_with_two_answers", reliability.cases}};
    put(json, "fleiss_kappa", reliability.fleissKappa);
    put(json, "fleiss_kappa_fixed_readers", reliability.fixedReaderKappa);
    put(json, "gwet_ac1", reliability.gwetAc1);
    json.update({{"krippendorff_alpha", reliability.krippendorffAlpha},
                 {"observed_agreement", reliability.observedAgreement},
                 {"positive_agreement", reliability.positiveAgreement},
                 {"negative_agreement", reliability.negativeAgreement}});
    if (!results_.checks.empty())
        addChecks(json, results_.checks[index]);
    return json;
}

void JsonMaker::addChecks(Json& json, const ConditionChecks& checks) const {
    json["auc"] = Json::object();
    for (const ModelCurve& model : checks.curves)
        json["auc"][name(model.rater)] = model.curve.area;
    Json& latent = json["dawid_skene"];
    if (!checks.latent)
        return;
    latent = {{"prevalence", checks.latent->prevalence},
              {"cases_compared", checks.casesCompared},
              {"differs_from_majority", checks.contested.size()}};
    const std::vector<std::size_t> experts = results_.ratings.getBaselineMembers(Group::Expert);
    for (std::size_t index = 0; index < experts.size(); ++index) {
        latent["sensitivity"][name(experts[index])] = checks.latent->sensitivity[index];
        latent["specificity"][name(experts[index])] = checks.latent->specificity[index];
    }
}

Json JsonMaker::pairs(const std::vector<PairAgreement>& list) const {
    Json json = Json::array();
    for (const PairAgreement& pair : list) {
        json.push_back({{"first", name(pair.first)},
                        {"second", name(pair.second)},
                        {"answers", std::llround(pair.table.total())}});
        put(json.back(), "cohen_kappa", pair.kappa);
    }
    return json;
}

Json JsonMaker::primary(const std::optional<PrimaryResult>& result) const {
    if (!results_.protocol.plan.primary)
        return {};
    static const std::vector<std::string> verdicts = {"undecided", "inconclusive", "non_inferior", "inferior",
                                                      "superior"};
    Json json = {{"verdict", idOf(getVerdict(results_, result), verdicts)}};
    if (&result == &results_.primary)
        json["text"] = describeOutcome(results_).getText();
    if (!result)
        return json;
    json.update(describePair(result->first, result->second, result->conditions));
    json.update({{"first_mean", result->firstMean}, {"second_mean", result->secondMean}});
    put(json, "difference", result->difference);
    if (result->test)
        json.update(toJson(result->test));
    return json;
}

Json JsonMaker::whole() const {
    const Protocol& protocol = results_.protocol;
    Json json = {{"pantomo_results", 1},
                 {"cases", results_.ratings.cases().size()},
                 {"provisional", results_.isProvisional()},
                 {"caveats", results_.caveats()},
                 {"enriched_sample", protocol.isEnriched()},
                 {"synthetic_images", protocol.synthetic},
                 {"analysis", Json::parse(protocolJson(protocol))["analysis"]},
                 {"main_standard", idOf(results_.mainStandard, standardIds())},
                 {"primary", primary(results_.primary)}};
    for (std::size_t index = 0; index < ids_.size(); ++index)
        json["conditions"][ids_[index]] = condition(index);
    json.update(board(Standard::Majority));
    json["like_for_like"] = board(Standard::LikeForLike);
    json["against_labels"] = results_.ratings.firstMember(Group::Report) ? board(Standard::Labels) : Json();
    json["regressions"] = {{"group", results_.getCohortId({figures_.trends.group, figures_.trends.name})},
                           {"conditions", idsOf(figures_.trends.conditions)},
                           {"kappa", fitOf(figures_.trends.onKappa)},
                           {"frequency", fitOf(figures_.trends.onFrequency)},
                           {"both", fitOf(figures_.trends.onBoth)}};
    json["pairs"] = pairs(figures_.pairs);
    json["intra_reader"] = pairs(figures_.repeats);
    addRocAndGrades(json);
    addMrmc(json);
    addReaderQuality(json);
    return json;
}

} // namespace

std::string resultsJson(const Results& results) {
    const InLanguage english;
    return JsonMaker(results).whole().dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace pantomo
