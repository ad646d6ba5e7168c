#include "core/project/import/labels/label_layer.h"

#include "core/base/message.h"
#include "core/domain/tooth_matching.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/case_worklist.h"

#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

std::optional<Id> findNewestLayer(Project& project, Id radiograph, LayerKind kind) {
    const std::vector<Layer> layers = CaseStore(project).layers(radiograph);
    const auto found = std::ranges::find_last(layers, kind, &Layer::kind);
    return found.empty() ? std::nullopt : std::optional(found.front().id);
}

/// Returns the newest layer, after dropping the doubts about those that it supersedes.
Id supersedeLayers(Project& project, Id radiograph) {
    const std::vector<Layer> layers = CaseStore(project).layers(radiograph);
    const Layer& newest = layers.back();
    for (const Layer& layer : layers)
        if (layer.kind == newest.kind && (layer.kind != LayerKind::OutsideModel || layer.source == newest.source))
            project.database().run("DELETE FROM numbering_doubts WHERE layer = ?", layer.id);
    WorklistStore(project).refresh(radiograph);
    return newest.id;
}

std::vector<Tooth> withoutPredictions(std::vector<Tooth> teeth) {
    for (Tooth& tooth : teeth)
        tooth.predictions.clear();
    return teeth;
}

struct LabelLayerContent {
    SourceLabels labels;
    std::vector<Tooth> teeth;
    StatedNumbers statedNumbers;
};

/// Adds what earlier imports said of the conditions that are not in `assessed`, in the numbers of `content.teeth`.
void carryOverLabels(Project& project, const RadiographRecord& record, const std::set<std::string>& assessed,
                     LabelLayerContent& content) {
    const auto earlierLayer = findNewestLayer(project, record.id, LayerKind::ImportedLabels);
    if (!earlierLayer)
        return;
    SourceLabels earlier = loadSourceLabels(project, record.id, LabelSource::Imported);
    std::erase_if(earlier.present, [&](const ToothLabel& label) { return assessed.contains(label.condition); });
    std::erase_if(earlier.complete, [&](const std::string& condition) { return assessed.contains(condition); });
    const auto isRestated = [&](const ToothLabel& label) {
        return std::ranges::contains(content.labels.present, label);
    };
    if (!std::ranges::all_of(earlier.present, isRestated) &&
        project.database().integer("SELECT 1 FROM numbering_doubts WHERE layer = ?", *earlierLayer))
        throw Error("%1: confirm or swap the tooth numbers of its earlier labels first", record.name);

    const StatedNumbers earlierNumbers = loadStatedNumbers(project, *earlierLayer);
    const Analysis current =
        earlier.present.empty() ? Analysis() : CaseStore(project).currentOutlines(record.id).value_or(Analysis());
    std::map<int, int> numbers = matchTeeth(current.teeth, content.teeth);
    for (const ToothLabel& label : earlier.present) {
        if (!numbers.contains(label.tooth) && !std::ranges::contains(content.teeth, label.tooth, &Tooth::number)) {
            numbers[label.tooth] = label.tooth;
            if (const Tooth* tooth = findTooth(current, label.tooth))
                content.teeth.push_back({tooth->number, tooth->mask});
        }
        if (!numbers.contains(label.tooth)) { // its number is another tooth's here
            earlier.complete.erase(label.condition);
            continue;
        }
        content.labels.present.push_back({numbers[label.tooth], label.condition, label.evidence});
        if (numbers[label.tooth] == label.tooth && earlierNumbers.contains(label.tooth))
            content.statedNumbers.try_emplace(label.tooth, earlierNumbers.at(label.tooth));
    }
    content.labels.complete.merge(earlier.complete);
}

} // namespace

std::vector<Id> savePredictionLayer(Project& project, const RadiographRecord& record, const LinkedShapes& linked,
                                    const PredictionLayerOptions& options) {
    if (linked.teeth.empty() && options.complete.empty() && linked.findings.empty())
        return {};
    Analysis analysis{record.width, record.height, options.model,
                      options.caution == Caution::ContradictingQuadrants ? Caution::None : options.caution,
                      linked.teeth.empty() ? withoutPredictions(linked.owners) : linked.owners};
    std::set<std::string> conditions = options.complete;
    for (const Finding& finding : std::views::keys(linked.findings))
        conditions.insert(finding.condition);
    for (Tooth& tooth : analysis.teeth) {
        for (const std::string& condition : conditions) {
            const auto found = linked.findings.find({tooth.number, condition});
            const bool isDetected = found != linked.findings.end();
            if (tooth.prediction(condition) != nullptr ||
                (!isDetected && (!options.complete.contains(condition) || kindOf(tooth.number) == ToothKind::Implant)))
                continue;
            Prediction& prediction =
                tooth.predictions.emplace_back(condition, isDetected ? found->second.score : 0, options.threshold);
            if (isDetected && prediction.positive())
                prediction.outline = found->second.outline;
        }
        for (Prediction& prediction : tooth.predictions)
            prediction.model = options.model;
    }
    CaseStore(project).saveTeeth(record.id, LayerKind::OutsideModel, analysis);
    return {supersedeLayers(project, record.id)};
}

std::vector<Id> saveLabelLayers(Project& project, const RadiographRecord& record, const LinkedShapes& linked,
                                const LabelLayerOptions& options) {
    CaseStore cases(project);
    std::vector<Id> layers;
    const bool hasToothLayer = !linked.teeth.empty() && !options.onlyDiseasedTeeth;
    LabelLayerContent content{{{}, options.complete}, withoutPredictions(linked.owners), linked.statedNumbers};
    if (hasToothLayer) {
        cases.saveTeeth(record.id, LayerKind::ImportedTeeth,
                        {record.width, record.height, options.source, Caution::None, content.teeth});
        layers.push_back(supersedeLayers(project, record.id));
    }
    // A finding noted on one tooth, such as a verdict, says nothing of the others; only the set's classes do.
    for (const Finding& finding : std::views::keys(linked.findings))
        content.labels.present.push_back({finding.tooth, finding.condition});
    if (content.labels.present.empty() && options.assessed.empty() && (hasToothLayer || linked.statedNumbers.empty()) &&
        (linked.denied.empty() || !findNewestLayer(project, record.id, LayerKind::ImportedLabels)))
        return layers;

    carryOverLabels(project, record, options.assessed, content);
    std::erase_if(content.labels.present, [&](const ToothLabel& label) {
        const Finding finding{label.tooth, label.condition};
        return linked.denied.contains(finding) && !linked.findings.contains(finding);
    });
    const auto isUnlabelled = [&](int tooth) {
        return !std::ranges::contains(content.labels.present, tooth, &ToothLabel::tooth);
    };
    std::erase_if(content.teeth, [&](const Tooth& tooth) { return isUnlabelled(tooth.number); });
    if (hasToothLayer)
        std::erase_if(content.statedNumbers, [&](const auto& entry) { return isUnlabelled(entry.first); });
    cases.saveLabels(record.id, LabelSource::Imported, options.source, content.labels.present, content.teeth,
                     content.labels.complete);
    saveStatedNumbers(project, cases.layers(record.id).back().id, content.statedNumbers);
    layers.push_back(supersedeLayers(project, record.id));
    return layers;
}

} // namespace pantomo
