#include "core/features/caries/tables.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"
#include "core/formats/documents/table.h"

#include <algorithm>
#include <ranges>

namespace pantomo::caries::tables {
namespace {

using Role = Method::Role;

std::vector<std::string> withMeasures(std::vector<std::string> columns) {
    for (int measure = 0; measure < measureCount; ++measure)
        columns.push_back(describe(static_cast<Measure>(measure)));
    return columns;
}

void addFigure(ResultTable& table, std::optional<double> value, int measure) {
    table.figure(value, measure == Ppv   ? message("no tooth was predicted to be carious")
                        : measure == Npv ? message("no tooth was predicted to be sound")
                                         : describe(Gap::OneClass));
}

void addMeans(ResultTable& table, const Performance& performance) {
    for (int measure = 0; measure < measureCount; ++measure)
        addFigure(table, performance.means[measure].value, measure);
}

ResultTable networks(const Summary& summary, const std::string& title, Role role) {
    ResultTable table(title, withMeasures({message("Network"), message("Layer")}));
    for (const Performance* one : summary.withRole(role))
        addMeans(table.addRow(describe(one->method)).text(one->method.layer), *one);
    return table;
}

/// Translates the learner's name among the comma-separated parts; networks and settings keep their stored names.
std::string shownChoice(const std::string& choice) {
    return joined(choice | std::views::split(std::string_view(", ")) |
                  std::views::transform([](const auto& part) { return translateTerm(std::string_view(part)); }) |
                  std::ranges::to<std::vector>());
}

} // namespace

ResultTable overview(const Summary& summary) {
    std::vector<const Performance*> shown;
    std::vector<std::string> columns = {message("Measure")};
    for (const Role role : {Role::Selected, Role::Classifier, Role::Texture, Role::Predictor, Role::ProjectModel}) {
        if (const auto found = summary.withRole(role); !found.empty()) { // the first classifier is the paper's SVM
            shown.push_back(found.front());
            columns.push_back(describe(found.front()->method));
        }
    }
    ResultTable table(message("Results, with 95% intervals"), columns);
    for (int measure = 0; measure < measureCount; ++measure) {
        table.addRow(describe(static_cast<Measure>(measure)));
        for (const Performance* one : shown) {
            if (one->means[measure].value)
                table.figure(one->means[measure]);
            else
                addFigure(table, {}, measure);
        }
    }
    table.addRow(message("Carious teeth found"), {}, true);
    for (const Performance* one : shown)
        table.text(message("%1 of %2", std::lround(one->table.truePositives), std::lround(one->table.positives())));
    table.addRow(message("False calls"), {}, true);
    for (const Performance* one : shown)
        table.text(message("%1 of %2", std::lround(one->table.falsePositives), std::lround(one->table.negatives())));
    if (!summary.withRole(Role::Selected).empty())
        table.addNote(message("Report \"Best in training\": its network and classifier were chosen without the tested "
                              "teeth. The best row of any other table is optimistically biased."));
    if (!summary.withRole(Role::ProjectModel).empty())
        table.addNote(message("The project's model is favoured if it was trained on these radiographs, and its "
                              "threshold was set for another prevalence of caries."));
    return table;
}

ResultTable deep(const Summary& summary) {
    return networks(summary, message("Table 3. Deep features, with the SVM"), Role::Deep);
}

ResultTable fused(const Summary& summary) {
    ResultTable table =
        networks(summary, message("Table 4. Deep features fused with texture, with the SVM"), Role::Fused);
    for (const Performance* texture : summary.withRole(Role::Texture))
        addMeans(table.addRow(describe(texture->method), {}, true).text({}), *texture);
    return table;
}

ResultTable gains(const Summary& summary) {
    ResultTable table(message("What fusion adds, with 95% intervals"),
                      {message("Network"), describe(Accuracy), describe(Auc)});
    for (const Performance* one : summary.withRole(Role::Fused))
        table.addRow(describe(one->method)).figure(one->gains[Accuracy]).figure(one->gains[Auc]);
    return table;
}

ResultTable classifiers(const Summary& summary) {
    ResultTable table(message("Table 5. Classifiers, on the fused features that each training fold chose"),
                      withMeasures({message("Classifier"), message("Fold")}));
    for (const Role role : {Role::Classifier, Role::Selected}) {
        for (const Performance* one : summary.withRole(role)) {
            for (std::size_t fold = 0; fold < one->folds.size(); ++fold) {
                table.addRow(describe(one->method)).text(std::to_string(fold + 1));
                for (int measure = 0; measure < measureCount; ++measure)
                    addFigure(table, one->folds[fold][measure], measure);
            }
            addMeans(table.addRow(describe(one->method), {}, true).text(message("Mean")), *one);
        }
    }
    table.addNote(message("A mean is over the folds in which the metric is defined."));
    return table;
}

ResultTable choices(const Summary& summary) {
    ResultTable table(message("What each training fold chose"),
                      {message("Fold"), message("Network, classifier and setting")});
    for (const Performance* selected : summary.withRole(Role::Selected))
        for (const std::string& choice : selected->method.choices)
            table.addRow(std::to_string(table.rows().size() + 1)).text(shownChoice(choice));
    return table;
}

ResultTable times(const Summary& summary) {
    const Times& times = summary.evaluation.times;
    ResultTable table(message("Table 6. Time for each stage"), {message("Stage"), message("Seconds")});
    double total = 0;
    for (const auto& [stage, seconds] : {std::pair(message("Loading teeth"), times.loading),
                                         {message("Deep features"), times.deep},
                                         {message("Texture features"), times.texture},
                                         {message("Fusion"), times.fusion},
                                         {message("Tuning and training"), times.training},
                                         {message("Predicting"), times.predicting}}) {
        table.addRow(stage).text(figureText(seconds, 2));
        total += seconds;
    }
    table.addRow(message("Total"), {}, true).text(figureText(total, 2));
    if (times.cached > 0)
        table.addNote(
            message("Deep features that came from the cache, counted by tooth and network: %1.", times.cached));
    return table;
}

ResultTable mistakes(const Summary& summary) {
    const Method& method = mainMethod(summary);
    ResultTable table(message("Misclassified teeth: %1", describe(method)),
                      {message("Mistake"), message("Probability"), message("Tooth")});
    for (const std::size_t place : caries::mistakes(summary)) {
        const TestedTooth& tooth = summary.evaluation.teeth[place];
        table.addRow(tooth.carious ? message("Missed") : message("False call"))
            .text(figureText(method.probabilities[place]))
            .text(tooth.radiograph != 0 ? message("%1 of radiograph %2", tooth.number, tooth.radiograph)
                                        : message("Image %1", tooth.item));
    }
    table.addNote(summary.evaluation.teeth.front().radiograph != 0
                      ? message("A double click or Enter shows the tooth in Review.")
                      : message("Images are counted in the order of their names, the carious ones first."));
    return table;
}

std::vector<std::pair<std::string, ResultTable>> all(const Summary& summary) {
    std::vector<std::pair<std::string, ResultTable>> list = {{"overview", overview(summary)},
                                                             {"table3-deep", deep(summary)},
                                                             {"table4-fused", fused(summary)},
                                                             {"fusion-gains", gains(summary)},
                                                             {"table5-classifiers", classifiers(summary)},
                                                             {"choices", choices(summary)},
                                                             {"table6-times", times(summary)}};
    std::erase_if(list, [](const auto& entry) { return entry.second.rows().empty(); });
    return list;
}

std::string headline(const Summary& summary) {
    const Evaluation& evaluation = summary.evaluation;
    const auto carious = std::ranges::count(evaluation.teeth, true, &TestedTooth::carious);
    const auto sound = std::ssize(evaluation.teeth) - carious;
    const int patients = std::ranges::max(evaluation.teeth, {}, &TestedTooth::patient).patient + 1;
    if (evaluation.folds == 1)
        return message("A saved predictor on %1 carious and %2 sound teeth of %3 patients.", carious, sound, patients);
    return message("%1 carious and %2 sound teeth of %3 patients, in %4 folds that keep each patient together, with "
                   "seed %5.",
                   carious, sound, patients, evaluation.folds, evaluation.seed);
}

} // namespace pantomo::caries::tables
