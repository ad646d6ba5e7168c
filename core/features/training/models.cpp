#include "core/features/training/models.h"

#include "core/base/ids.h"
#include "core/features/training/grid_results.h"
#include "core/features/training/run.h"
#include "core/formats/documents/table.h"
#include "core/formats/models/model_manifest.h"
#include "core/project/analysis/active_models.h"

namespace pantomo::training {

std::string ModelEntry::description() const {
    using Pointer = nlohmann::json::json_pointer;
    if (isSegmenter())
        return message("Segmenter, from %1 outlined and %2 pseudo-labelled radiographs",
                       manifest.fields.value(Pointer("/images/labelled"), 0),
                       manifest.fields.value(Pointer("/images/predicted"), 0));
    if (manifest.kind == ModelKind::CariesPredictor)
        return message("Caries predictor");
    if (manifest.fields.contains("taught_on"))
        return message("One condition, from %1 teeth", manifest.fields.value("teeth", 0));
    if (manifest.architecture == ModelArchitecture::Convolutional)
        return message("Classifier of the whole dentition");
    const int teeth = manifest.fields.value(Pointer("/data/splits/train/crops"), 0);
    return manifest.fields.value(Pointer("/data/synthetic"), false)
               ? message("Classifier of crops, from %1 synthetic teeth", teeth)
               : message("Classifier of crops, from %1 teeth", teeth);
}

std::vector<ModelEntry> modelsOf(const Path& project) {
    std::vector<ModelEntry> models;
    const auto findModel = [&](const std::string& id) {
        return std::ranges::find(models, id, [](const ModelEntry& entry) { return entry.manifest.id; });
    };
    const auto add = [&](std::string name, const Path& file) {
        try {
            if (ModelManifest manifest = loadManifest(file); findModel(manifest.id) == models.end())
                models.push_back({std::move(name), file, std::move(manifest)});
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a damaged one must not hide those that can replace it
        }
    };
    add(message("Shipped segmenter"), getShippedModel(ModelKind::Segmenter));
    add(message("Shipped classifier"), getShippedModel(ModelKind::Classifier));
    for (const Run& run : runsOf(project))
        add(run.name(), run.model());
    const ActiveModels active(project);
    for (const Path& file : active.listStoredFiles())
        add(toUtf8(file.stem()), file);
    try {
        ModelSelection selection = active.getSelection();
        selection.sources.push_back({selection.segmenter});
        for (const ConditionSource& source : selection.sources) {
            if (const auto entry = findModel(loadManifest(source.file).id); entry != models.end()) {
                entry->active = true;
                entry->answeredConditions = source.conditions;
            }
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the analysis reports a damaged active model
    }
    return models;
}

ResultTable listActiveModels(const std::vector<ModelEntry>& models, const std::vector<Condition>& conditions) {
    ResultTable table(message("Active model for each condition"), {message("Condition"), message("Model")});
    for (const Condition& condition : conditions) {
        const auto model = std::ranges::find_if(models, [&](const ModelEntry& entry) {
            return std::ranges::contains(entry.answeredConditions, condition.id);
        });
        table.addRow(condition.name).text(model == models.end() ? message("not assessed") : model->name);
    }
    return table;
}

ResultTable compareModels(const std::vector<ModelEntry>& models, const std::vector<Condition>& conditions) {
    std::vector<std::string> columns = {message("Condition")};
    std::vector<nlohmann::json> lists;
    std::vector<std::string> outlines;
    std::vector<std::string> tunedModels;
    for (const ModelEntry& model : models) {
        if (const auto dice = figureIn(model.manifest.fields, "dice"))
            outlines.push_back(message("%1: Dice %2 on held-out outlines, where the model that it started from has %3.",
                                       model.name, figureText(dice),
                                       figureText(figureIn(model.manifest.fields, "dice_at_start"))));
        if (model.manifest.kind != ModelKind::Classifier)
            continue;
        columns.push_back(model.name);
        lists.push_back(model.manifest.fields.value("conditions", nlohmann::json::array()));
        const auto isTuned = [&](const nlohmann::json& entry) {
            return !entry.value("withheld", false) &&
                   entry.value("tuned", model.manifest.architecture == ModelArchitecture::Convolutional);
        };
        if (std::ranges::any_of(lists.back(), isTuned))
            tunedModels.push_back(model.name);
    }
    ResultTable table(message("MCC on teeth that were kept out of training, with 95% intervals"), columns);
    for (const Condition& condition : conditions) {
        const auto isIt = [&](const nlohmann::json& entry) {
            return entry.value("id", "") == condition.id && !entry.value("withheld", false);
        };
        if (std::ranges::none_of(lists, [&](const nlohmann::json& list) { return std::ranges::any_of(list, isIt); }))
            continue;
        table.addRow(condition.name);
        for (const nlohmann::json& list : lists) {
            const auto entry = std::find_if(list.begin(), list.end(), isIt);
            if (entry == list.end())
                table.text(message("not assessed"));
            else if (entry->value("experimental", false))
                table.text(message("%1, experimental", figureText(testFigure(*entry))));
            else
                table.figure(testFigure(*entry));
        }
    }
    table.addNote(message("Each model was measured on the test teeth of its own data, and the shipped one on public "
                          "data. Runs compare fairly if no labels were added between them."));
    if (!tunedModels.empty())
        table.addNote(
            message("These models set their thresholds on the same teeth, so expect less of them on new ones: %1.",
                    joined(tunedModels)));
    for (std::string& note : outlines)
        table.addNote(std::move(note));
    return table;
}

} // namespace pantomo::training
