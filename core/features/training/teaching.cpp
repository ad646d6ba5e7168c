#include "core/features/training/teaching.h"

#include "core/base/qt/worker_client.h"
#include "core/features/training/grid_results.h"
#include "core/features/training/patient_split.h"
#include "core/formats/models/teaching_request.h"
#include "core/project/analysis/active_models.h"
#include "core/project/labels/label_resolver.h"

#include <algorithm>

namespace pantomo::training {
namespace {

std::size_t countLabels(const engine::TeachingCase& item, bool isPresent) {
    return std::ranges::count_if(item.teeth.teeth, [isPresent](const Tooth& tooth) {
        return !tooth.predictions.empty() && tooth.predictions.front().positive() == isPresent;
    });
}

/// Beyond `maxToothCount` labels, radiographs without a positive tooth are left out, and then the others.
engine::TeachingRequest collectCases(Project& project, const std::string& condition, const Progress& progress) {
    constexpr std::size_t maxToothCount = 2500; // the engine keeps about 140 kB for each
    constexpr std::size_t digestPrefixLength = 12;
    const LabelResolver resolver(project);
    const std::vector<Patient> patients = patientsOf(project);
    std::vector<std::pair<engine::TeachingCase, std::string>> cases;
    for (int patient = 0; patient < std::ssize(patients); ++patient) {
        progress(patient, patients.size());
        if (patients[patient].heldOut())
            continue;
        for (const RadiographRecord& record : patients[patient].radiographs) {
            engine::TeachingCase item{record.file, patient,
                                      CaseStore(project).currentTeeth(record.id).value_or(Analysis())};
            const ResolvedLabels labels = resolver.resolve(record, item.teeth);
            for (Tooth& tooth : item.teeth.teeth) {
                tooth.predictions.clear();
                if (const auto isPresent = labels.get(tooth.number, condition))
                    tooth.predictions.push_back({condition, *isPresent ? 1.0 : 0.0});
            }
            if (countLabels(item, true) + countLabels(item, false) > 0)
                cases.emplace_back(std::move(item), record.digest.substr(0, digestPrefixLength));
        }
    }
    std::ranges::stable_partition(cases, [](const auto& entry) { return countLabels(entry.first, true) > 0; });
    engine::TeachingRequest request{condition, getShippedModel(ModelKind::Classifier)};
    std::size_t toothCount = 0;
    for (auto& [item, digest] : cases) {
        toothCount += countLabels(item, true) + countLabels(item, false);
        if (toothCount > maxToothCount)
            break;
        request.cases.push_back(std::move(item));
        request.digests.push_back(digest);
    }
    return request;
}

std::size_t countPatients(const engine::TeachingRequest& request, bool isPresent) {
    std::set<int> patients;
    for (const engine::TeachingCase& item : request.cases)
        if (countLabels(item, isPresent) > 0)
            patients.insert(item.patient);
    return patients.size();
}

} // namespace

std::string teachCondition(Project& project, const std::string& condition, const Progress& progress) {
    const std::vector<Condition> conditions = project.conditions();
    if (!std::ranges::contains(conditions, condition, &Condition::id))
        throw Error("the project has no condition '%1'", condition);
    engine::TeachingRequest request = collectCases(project, condition, progress);
    const std::size_t positiveCount = countPatients(request, true);
    const std::size_t negativeCount = countPatients(request, false);
    if (std::min(positiveCount, negativeCount) < engine::TeachingRequest::minPatientCount)
        throw Error("%1 is marked present in %2 patients and absent in %3, outside the validation and test splits. At "
                    "least %4 of each are needed",
                    nameOf(condition, conditions), positiveCount, negativeCount,
                    engine::TeachingRequest::minPatientCount);

    const Draft staging(project.folder() / "taught");
    create_directory(staging.path());
    request.output = staging.path() / "classifier.safetensors";
    WorkerClient engine("pantomo-engine", {"teach"});
    engine.write(engine::encodeTeachingRequest(request));
    engine.closeInput();
    engine.waitForResult({.onProgress = progress});
    ActiveModels(project.folder()).activate(request.output);

    const nlohmann::json manifest = readManifest(request.output);
    const nlohmann::json& entry = manifest.at("conditions").at(0);
    return message(
        "The new model answers for %1. It learnt from %2 teeth, %3 of them positive. Cross-validated MCC: %4; "
        "sensitivity: %5; precision: %6. The threshold was set on the same teeth.",
        nameOf(condition, conditions), manifest.at("teeth").get<int>(), entry.at("positives").get<int>(),
        figureText(testFigure(entry)), figureText(figureIn(entry, "sensitivity"), 2),
        figureText(figureIn(entry, "precision"), 2));
}

} // namespace pantomo::training
