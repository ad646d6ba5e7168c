#include "core/features/caries/summary_json.h"

#include "core/base/message.h"
#include "core/ml/classical/caveats.h"

#include <nlohmann/json.hpp>

namespace pantomo::caries {
namespace {

using nlohmann::json;
constexpr std::uintmax_t sizeLimit = 256 * mebibyte;

json estimatesJson(const std::array<Estimate, measureCount>& estimates) {
    json entry;
    for (int measure = 0; measure < measureCount; ++measure) {
        const std::string& id = measureIds()[measure];
        const Estimate& estimate = estimates[measure];
        entry[id] = estimate.value;
        entry["intervals"][id] = estimate.interval ? json{estimate.interval->low, estimate.interval->high} : json();
        entry["undefined_resamples"][id] = estimate.undefinedResamples;
    }
    return entry;
}

json performanceJson(const Performance& performance) {
    json entry = estimatesJson(performance.means);
    for (std::size_t fold = 0; fold < performance.folds.size(); ++fold) {
        for (int measure = 0; measure < measureCount; ++measure)
            entry["folds"][fold][measureIds()[measure]] = performance.folds[fold][measure];
        if (fold < performance.method.choices.size())
            entry["folds"][fold]["chosen"] = performance.method.choices[fold];
    }
    const auto [hits, falseAlarms, misses, rejections] = performance.table;
    entry["counts"] = {{"tp", std::lround(hits)},
                       {"fp", std::lround(falseAlarms)},
                       {"fn", std::lround(misses)},
                       {"tn", std::lround(rejections)}};
    return entry;
}

} // namespace

std::string summaryJson(const Summary& summary) {
    const Evaluation& evaluation = summary.evaluation;
    const auto carious = std::ranges::count(evaluation.teeth, true, &TestedTooth::carious);
    json all = {
        {"carious", carious}, {"sound", std::ssize(evaluation.teeth) - carious}, {"record", toJson(evaluation)}};
    all["seconds"] = all["record"]["times"];
    all["seconds"].erase("cached");
    all["caveats"] = describeCaveats(evaluation.caveats);
    json& networks = all["networks"] = json::array();
    for (std::size_t index = 0; index < summary.performances.size(); ++index) {
        const Performance& performance = summary.performances[index];
        const Method& method = performance.method;
        const json entry = performanceJson(performance);
        if (method.role == Method::Role::Deep)
            networks.push_back({{"network", method.name}, {"layer", method.layer}, {"deep", entry}});
        else if (method.role == Method::Role::Fused && !networks.empty())
            networks.back().update({{"fused", entry}, {"gain", estimatesJson(performance.gains)}});
        else if (method.role == Method::Role::Classifier)
            all["classifiers"][method.name] = entry;
        else
            all[all["record"]["methods"][index]["role"].get<std::string>()] = entry;
    }
    return all.dump(1, ' ', false, json::error_handler_t::replace) + '\n';
}

bool isSummaryFile(const Path& file) {
    return is_regular_file(file) &&
           json::parse(readFile(file, sizeLimit), nullptr, false).contains("/record/methods"_json_pointer);
}

Summary readSummary(const Path& file, const Progress& progress) {
    const std::string text = readFile(file, sizeLimit);
    try {
        return summarise(evaluationFrom(json::parse(text).at("record")), progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("%1: these caries results cannot be read: %2", file, error.what());
    }
}

} // namespace pantomo::caries
