#include "core/features/study/candidates.h"

#include "core/base/message.h"
#include "core/domain/tooth_matching.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/analysis/model_registry.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/numbering_doubts.h"

#include <algorithm>

namespace pantomo {
namespace {

Candidate makeBlankCandidate(const Protocol& protocol) {
    Candidate candidate;
    candidate.predicted = candidate.labelled = Answers(protocol.conditions.size());
    return candidate;
}

ModelOutput extractOutput(const Tooth* tooth, const Protocol& protocol) {
    ModelOutput output(protocol.conditions.size());
    for (std::size_t index = 0; tooth != nullptr && index < protocol.conditions.size(); ++index) {
        if (const Prediction* prediction = tooth->prediction(protocol.conditions[index].id)) {
            output.answers[index] = toAnswer(prediction->positive());
            output.probabilities[index] = prediction->probability;
            output.thresholds[index] = prediction->threshold;
            if (prediction->experimental)
                output.experimental.push_back(prediction->condition);
        }
    }
    return output;
}

/// Each model's predictions reach a tooth by its outline, and are never filled in from another model.
std::vector<Candidate> describeTeeth(Project& project, const RadiographRecord& record, const LabelResolver& resolver,
                                     const Protocol& protocol) {
    const Analysis current = CaseStore(project).currentTeeth(record.id).value_or(Analysis());
    const ResolvedLabels labels = resolver.resolve(record, current);
    std::vector<Candidate> candidates;
    for (const Tooth& tooth : current.teeth) {
        if (tooth.mask.empty())
            continue;
        Candidate& candidate = candidates.emplace_back(makeBlankCandidate(protocol));
        candidate.radiograph = record.id;
        candidate.tooth = tooth.number;
        candidate.box = tooth.mask.box();
        candidate.patient = record.getPatientKey();
        candidate.split = record.split;
        for (std::size_t index = 0; index < protocol.conditions.size(); ++index)
            if (const auto isPresent = labels.get(tooth.number, protocol.conditions[index].id))
                candidate.labelled[index] = toAnswer(*isPresent);
    }
    for (const std::string& model : protocol.models) {
        const Analysis layer = ModelRegistry(project).loadAnalysis(model, record.id).value_or(Analysis());
        const std::map<int, int> matches = matchTeeth(current.teeth, layer.teeth);
        for (Candidate& candidate : candidates) {
            const auto match = matches.find(candidate.tooth);
            candidate.outputs.push_back(
                extractOutput(match != matches.end() ? findTooth(layer, match->second) : nullptr, protocol));
            candidate.predicted = candidate.outputs.front().answers;
        }
    }
    return candidates;
}

} // namespace

std::vector<Candidate> projectTeeth(Project& project, const Protocol& protocol, const Progress& progress,
                                    std::vector<LogEvent>* notes) {
    const std::vector<RadiographRecord> records = CaseStore(project).radiographs();
    const LabelChoice choice = protocol.sampling.labels;
    const LabelResolver resolver(
        project,
        {.reviewed = false, .imported = choice != LabelChoice::Report, .report = choice != LabelChoice::Imported});
    const std::set<Id> trainingRadiographs = findTrainingRadiographs(project, protocol.models);
    std::map<std::string, int> omittedCounts; // by event id
    std::vector<Candidate> candidates;
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        const RadiographRecord& record = records[index];
        if (record.isWithheld() || hasUnconfirmedNumbering(project, record.id)) {
            ++omittedCounts[record.isWithheld() ? "withheld_omitted" : "numbering_omitted"];
            continue;
        }
        for (Candidate& candidate : describeTeeth(project, record, resolver, protocol))
            candidates.emplace_back(std::move(candidate)).isTraining = trainingRadiographs.contains(record.id);
    }
    if (notes != nullptr)
        for (const auto& [eventId, count] : omittedCounts)
            notes->push_back(makeEvent(eventId, count));
    return candidates;
}

std::set<Id> findTrainingRadiographs(Project& project, const std::vector<std::string>& models) {
    std::set<Id> radiographs;
    for (const std::string& model : models)
        radiographs.merge(ModelRegistry(project).findTrainingRadiographs(model));
    return radiographs;
}

std::vector<Candidate> folderCrops(const Path& folder, const Protocol& protocol) {
    if (std::error_code error; !std::filesystem::is_directory(folder, error))
        throw Error("%1: there is no such folder of crops", folder);
    std::vector<Candidate> candidates;
    for (const Path& file : findRadiographs({folder})) {
        Candidate& candidate = candidates.emplace_back(makeBlankCandidate(protocol));
        candidate.cropFile = file;
        candidate.patient = toUtf8(file);
    }
    return candidates;
}

} // namespace pantomo
