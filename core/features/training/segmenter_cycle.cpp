#include "core/features/training/segmenter_cycle.h"

#include "core/domain/stored_text.h"
#include "core/features/training/patient_split.h"
#include "core/formats/annotations/coco.h"
#include "core/project/analysis/batch_analysis.h"

#include <algorithm>

namespace pantomo::training {

std::vector<UncertainCase> leastCertain(Project& project, const Progress& progress) {
    const CaseStore cases(project);
    const std::vector<RadiographRecord> records = cases.radiographs();
    std::vector<UncertainCase> list;
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        const std::optional<Analysis> analysis = cases.currentTeeth(records[index].id);
        if (!analysis || hasTrustedTeeth(project, records[index].id))
            continue;
        list.push_back({records[index], 0, analysis->caution});
        for (const Tooth& tooth : analysis->teeth)
            list.back().doubt += (1 - tooth.score) * (1 - tooth.score);
    }
    std::ranges::stable_sort(list, std::greater(), [](const UncertainCase& one) {
        // The segmenter learns no outlines from a mixed dentition, so correcting one gains nothing.
        return std::tuple(one.caution != Caution::MixedDentition, one.caution != Caution::None, one.doubt);
    });
    return list;
}

std::string writeTeethSets(Project& project, const Path& folder, const Progress& progress, const Failed& failed) {
    analyseRadiographs(project, Which::WithoutTeeth, progress, failed);
    std::set<Id> usable;
    std::vector<RadiographRecord> trusted;
    for (const Patient& patient : patientsOf(project))
        for (const RadiographRecord& record : patient.heldOut() ? std::vector<RadiographRecord>() : patient.radiographs)
            if (usable.insert(record.id); hasTrustedTeeth(project, record.id))
                trusted.push_back(record);
    if (trusted.empty())
        throw Error("there is nothing new to learn: correct or sign off the teeth of some radiographs first");

    std::vector<RadiographRecord> pseudo;
    std::vector<UncertainCase> uncertain = leastCertain(project, progress);
    std::ranges::stable_sort(uncertain, std::greater(), &UncertainCase::doubt);
    for (; !uncertain.empty() && pseudo.size() < mostPseudoLabelled; uncertain.pop_back())
        if (const auto& [record, doubt, caution] = uncertain.back();
            (caution == Caution::None || caution == Caution::MixedDentition) && usable.contains(record.id))
            pseudo.push_back(record);

    constexpr int permanentFrom = 16; // years, at which a warning of mixed dentition is the model's mistake
    create_directories(folder);
    for (const auto* records : {&trusted, &pseudo}) {
        CocoWriter coco(folder / (records == &trusted ? "labelled.json" : "predicted.json"));
        for (std::size_t index = 0; index < records->size(); ++index) {
            progress(index, records->size());
            Analysis analysis = *CaseStore(project).currentTeeth((*records)[index].id);
            if (records == &trusted && (*records)[index].age >= permanentFrom)
                analysis.caution = Caution::None;
            for (Tooth& tooth : analysis.teeth) {
                tooth.predictions.clear();
                tooth.score = records == &trusted ? 1 : tooth.score;
            }
            coco.add((*records)[index].file, analysis);
        }
        coco.save();
    }
    return message("Radiographs with people's outlines: %1. With pseudo-labels: %2.", trusted.size(), pseudo.size());
}

} // namespace pantomo::training
