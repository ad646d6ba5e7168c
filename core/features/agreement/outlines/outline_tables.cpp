#include "core/base/message.h"
#include "core/domain/tooth_id.h"
#include "core/features/agreement/outlines/outline_agreement.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

namespace pantomo {
namespace {

std::optional<double> getMeanDice(const OutlineTally& tally) {
    return tally.matchedCount == 0 ? std::nullopt
                                   : std::optional(tally.diceSum / static_cast<double>(tally.matchedCount));
}

void addSelectionNotes(ResultTable& table, const OutlineAgreement& agreement) {
    const AnnotationLoader::Counts& counts = agreement.counts;
    const auto addCountNote = [&](std::size_t count, std::string note) {
        if (count > 0)
            table.addNote(std::move(note));
    };
    if (agreement.isSynthetic)
        table.addNote(message("They are synthetic."));
    addCountNote(counts.blindFromEmpty,
                 message("Annotations drawn blind from an empty image: %1.", counts.blindFromEmpty));
    addCountNote(counts.blindFromModel,
                 message("Annotations drawn blind from the model's outlines, which raises agreement: %1.",
                         counts.blindFromModel));
    addCountNote(
        counts.unblinded,
        message("Annotations that are unfinished or were not drawn blind, and may be copies of each other: %1.",
                counts.unblinded));
    addCountNote(counts.imported,
                 message("Annotations from label files, whose blinding is unknown: %1.", counts.imported));
    addCountNote(counts.excludedUnfinished, message("Annotations left out because they are not marked as finished: %1.",
                                                    counts.excludedUnfinished));
    addCountNote(counts.excludedUnblinded,
                 message("Annotations left out because they were not drawn blind: %1.", counts.excludedUnblinded));
    addCountNote(
        counts.excludedUnconfirmed,
        message("Annotations left out because their quadrants are unconfirmed: %1.", counts.excludedUnconfirmed));
}

ResultTable makePairTable(const OutlineAgreement& agreement) {
    ResultTable table(message("Agreement on outlines and numbering"),
                      {message("Annotators"), message("Radiographs"), message("Matched teeth"), message("Dice"),
                       message("Numbering kappa"), message("Detection F1")});
    const auto addRow = [&](std::string heading, const OutlineMetrics& metrics, bool isSummary) {
        table.addRow(std::move(heading), {}, isSummary)
            .count(static_cast<double>(metrics.radiographCount))
            .count(static_cast<double>(metrics.matchedCount))
            .figure(metrics.dice)
            .figure(metrics.numberKappa)
            .figure(metrics.detectionF1);
    };
    addRow(message("All annotators"), agreement.overall, true);
    for (const auto& [pair, metrics] : agreement.pairs)
        addRow(agreement.annotators.at(pair.first) + " / " + agreement.annotators.at(pair.second), metrics, false);
    table.addNote(
        message("Teeth are matched by overlap, whatever their numbers. Kappa is Cohen's for a pair and Fleiss' "
                "for all. The 95% intervals resample patients (n = %1).",
                agreement.patientCount));
    addSelectionNotes(table, agreement);
    return table;
}

ResultTable makeTallyTable(std::string title, std::string firstColumn,
                           const std::vector<std::pair<std::string, OutlineTally>>& rows) {
    ResultTable table(std::move(title), {std::move(firstColumn), message("Matched teeth"), message("Dice"),
                                         message("Different numbers"), message("Unmatched teeth")});
    for (const auto& [heading, tally] : rows)
        table.addRow(heading)
            .count(static_cast<double>(tally.matchedCount))
            .figure(getMeanDice(tally), describe(Gap::NoPairs))
            .count(static_cast<double>(tally.matchedCount - tally.sameNumberCount))
            .count(static_cast<double>(tally.unmatchedCount));
    table.addNote(message("Counts are summed over all pairs of annotators."));
    return table;
}

using OutlineJson = nlohmann::ordered_json;

OutlineJson convertOptional(std::optional<double> value) {
    return value ? OutlineJson(*value) : OutlineJson();
}

OutlineJson convertMetrics(const OutlineMetrics& metrics) {
    OutlineJson json = {{"radiographs", metrics.radiographCount},
                        {"matched", metrics.matchedCount},
                        {"unmatched", metrics.unmatchedCount}};
    for (const auto& [key, estimate] : {std::pair("dice", metrics.dice),
                                        {"numbering_kappa", metrics.numberKappa},
                                        {"numbering_agreement", metrics.numberAgreement},
                                        {"detection_f1", metrics.detectionF1}})
        json[key] = {{"value", convertOptional(estimate.value)},
                     {"interval",
                      estimate.interval ? OutlineJson{estimate.interval->low, estimate.interval->high} : OutlineJson()},
                     {"undefined_resamples", estimate.undefinedResamples}};
    return json;
}

OutlineJson convertTally(const OutlineTally& tally) {
    return {{"matched", tally.matchedCount},
            {"unmatched", tally.unmatchedCount},
            {"different_numbers", tally.matchedCount - tally.sameNumberCount},
            {"dice", convertOptional(getMeanDice(tally))}};
}

} // namespace

std::vector<ResultTable> makeOutlineTables(const OutlineAgreement& agreement) {
    std::vector<std::pair<std::string, OutlineTally>> teeth;
    teeth.reserve(agreement.teeth.size());
    for (const auto& [id, tally] : agreement.teeth)
        teeth.emplace_back(toothLabel(id), tally);
    std::vector<std::pair<std::string, OutlineTally>> radiographs;
    radiographs.reserve(agreement.radiographs.size());
    for (const auto& [id, tally] : agreement.radiographs)
        radiographs.emplace_back(std::to_string(id), tally);
    std::ranges::stable_sort(radiographs, std::greater(), [](const auto& row) {
        const OutlineTally& tally = row.second;
        return std::pair(tally.matchedCount - tally.sameNumberCount + tally.unmatchedCount,
                         -getMeanDice(tally).value_or(0));
    });
    return {makePairTable(agreement), makeTallyTable(message("By tooth"), message("Tooth"), teeth),
            makeTallyTable(message("By radiograph"), message("Radiograph id"), radiographs)};
}

std::string formatOutlineJson(const OutlineAgreement& agreement) {
    const AnnotationLoader::Counts& counts = agreement.counts;
    OutlineJson json = {{"annotators", agreement.annotators},
                        {"synthetic", agreement.isSynthetic},
                        {"patients", agreement.patientCount},
                        {"annotations",
                         {{"blind_from_empty", counts.blindFromEmpty},
                          {"blind_from_model", counts.blindFromModel},
                          {"unblinded", counts.unblinded},
                          {"imported", counts.imported},
                          {"excluded_unfinished", counts.excludedUnfinished},
                          {"excluded_unblinded", counts.excludedUnblinded},
                          {"excluded_unconfirmed", counts.excludedUnconfirmed}}},
                        {"overall", convertMetrics(agreement.overall)},
                        {"pairs", OutlineJson::array()},
                        {"teeth", OutlineJson::object()},
                        {"radiographs", OutlineJson::object()}};
    for (const auto& [pair, metrics] : agreement.pairs) {
        OutlineJson entry = {{"first", agreement.annotators.at(pair.first)},
                             {"second", agreement.annotators.at(pair.second)}};
        entry.update(convertMetrics(metrics));
        json["pairs"].push_back(std::move(entry));
    }
    for (const auto& [id, tally] : agreement.teeth)
        json["teeth"][toothClassName(id)] = convertTally(tally);
    for (const auto& [id, tally] : agreement.radiographs)
        json["radiographs"][std::to_string(id)] = convertTally(tally);
    return json.dump(2, ' ', false, OutlineJson::error_handler_t::replace) + '\n';
}

} // namespace pantomo
