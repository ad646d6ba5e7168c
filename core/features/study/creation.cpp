#include "core/features/study/creation.h"

#include "core/domain/stored_text.h"
#include "core/features/study/case_images.h"
#include "core/features/study/lock.h"
#include "core/features/study/neutral_codes.h"

#include <algorithm>

namespace pantomo {
namespace {

int countScreens(const std::vector<Candidate>& cases, CaseUnit unit) {
    std::set<std::optional<Id>> radiographs;
    for (const Candidate& item : cases)
        radiographs.insert(item.radiograph);
    return static_cast<int>(unit == CaseUnit::Tooth ? cases.size() : radiographs.size());
}

void storeCases(StudyStore& store, const Protocol& protocol, const Selection& selection,
                const std::vector<Candidate>& cases, const CaseImages& images) {
    std::vector<std::pair<Id, std::size_t>> models; // the reader, and the index in Candidate::outputs
    for (std::size_t index = 0; index < selection.models.size(); ++index)
        if (std::ranges::contains(protocol.models, selection.models[index]))
            models.emplace_back(store.addReader({selection.models[index], Group::Model}), index);
    std::optional<Id> labels;
    if (std::ranges::any_of(cases, [](const Candidate& item) { return std::ranges::any_of(item.labelled, isDecided); }))
        labels = store.addReader({storedText("Labels"), Group::Report});
    std::map<std::string, std::size_t> patients;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const Candidate& item = cases[index];
        const bool practice = index >= selection.cases.size();
        const std::size_t patient = patients.try_emplace(item.patient, patients.size()).first->second;
        std::optional<Id> image;
        if (item.radiograph && protocol.needsWholeImages())
            image = store.addImage(*item.radiograph, images.wholeImages.at(*item.radiograph));
        const Id id = store.addCase({0, neutralCode(practice ? "practice" : "c", index, cases.size()),
                                     neutralCode("p", patient, cases.size()), item.stratum, practice, item.radiograph,
                                     item.tooth, toUtf8(item.cropFile.filename()), image, item.box},
                                    images.crops[index]);
        for (const auto& [reader, output] : models)
            store.addResponse({reader, id, false, item.outputs[output].answers, item.outputs[output].probabilities});
        if (labels)
            store.addResponse({*labels, id, false, item.labelled});
    }
}

} // namespace

void addModelSettings(Protocol& protocol, const std::string& model, const ModelOutput& output) {
    for (std::size_t index = 0; index < protocol.conditions.size(); ++index) {
        StudyCondition& condition = protocol.conditions[index];
        const ModelThreshold threshold{model, condition.id, output.thresholds[index]};
        if (threshold.value >= 0 && !std::ranges::contains(protocol.thresholds, threshold))
            protocol.thresholds.push_back(threshold);
        condition.experimental = condition.experimental || std::ranges::contains(output.experimental, condition.id);
    }
}

void setTrainingRadiographCount(Protocol& protocol, std::size_t count) {
    protocol.trainingRadiographCount = static_cast<int>(count);
    std::erase_if(protocol.notes, [](const LogEvent& note) { return note.id == "training_included"; });
    if (count > 0)
        protocol.notes.push_back(makeEvent("training_included", count));
}

void namePrimaryModel(AnalysisPlan& plan, const std::vector<std::string>& models) {
    if (!plan.primary || models.size() < 2)
        return;
    PrimaryComparison& primary = *plan.primary;
    if (primary.first == Group::Model && primary.firstName.empty())
        primary.firstName = models.front();
    if (primary.second == Group::Model && primary.secondName.empty())
        primary.secondName = models.front();
}

Protocol completeProtocol(const Project& project, const StudyDesign& design, const Selection& selection) {
    Protocol protocol = design.protocol;
    protocol.shortfalls = selection.shortfalls;
    protocol.notes = selection.notes;
    protocol.synthetic = project.isSynthetic() && protocol.sampling.method != SamplingMethod::CropFolder;
    protocol.practice = countScreens(selection.practice, protocol.caseUnit);
    protocol.repeats = std::min(protocol.repeats, countScreens(selection.cases, protocol.caseUnit));
    protocol.hasAutomaticQuorum = protocol.hasAutomaticQuorum && protocol.plan.quorum == AnalysisPlan().quorum;
    protocol.models.clear();
    protocol.thresholds.clear();
    for (std::size_t index = 0; index < selection.models.size(); ++index) {
        const std::string& model = selection.models[index];
        bool hasOutput = false;
        for (const Candidate& item : selection.cases) {
            addModelSettings(protocol, model, item.outputs[index]);
            hasOutput = hasOutput || std::ranges::any_of(item.outputs[index].answers, isDecided);
        }
        if (hasOutput)
            protocol.models.push_back(model);
        else if (std::ranges::contains(protocol.arms, model, &Arm::aidModel) ||
                 std::ranges::contains(design.modelTables, model, &ModelTable::name))
            throw Error("the model '%1' has no output for the drawn cases and conditions", model);
    }
    namePrimaryModel(protocol.plan, protocol.models);
    std::set<std::optional<Id>> trainingRadiographs;
    for (const Candidate& item : selection.cases)
        if (item.isTraining)
            trainingRadiographs.insert(item.radiograph);
    setTrainingRadiographCount(protocol, trainingRadiographs.size());
    return protocol;
}

Study createStudy(Project& project, const StudyDesign& design, const std::vector<Rater>& people,
                  const Progress& progress) {
    const Selection selection = drawCases(project, design, progress);
    const Protocol protocol = completeProtocol(project, design, selection);
    std::vector<Candidate> cases = selection.cases;
    cases.insert(cases.end(), selection.practice.begin(), selection.practice.end());
    const CaseImages images = renderCaseImages(project, protocol, cases, progress);
    const StudyRecord record{0, protocol.name, protocolJson(protocol), hashPassphrase(design.passphrase)};

    Transaction transaction(project.database());
    Study study(project, StudyStore::create(project, record));
    StudyStore store = study.store();
    storeCases(store, protocol, selection, cases, images);
    store.log(LogKind::Note, makeEvent("study_created", selection.cases.size()));
    for (const Rater& person : people)
        study.addReader(person);
    transaction.commit();
    return study;
}

} // namespace pantomo
