#include "core/project/analysis/model_registry.h"

#include "core/project/analysis/active_models.h"

#include <ranges>

namespace pantomo {

std::vector<std::string> ModelRegistry::listPredictingModels() const {
    std::vector<std::string> names;
    for (auto row =
             project_.database().query("SELECT source FROM layers l WHERE kind IN ('model', 'outside_model') "
                                       "AND EXISTS (SELECT 1 FROM predictions WHERE layer = l.id) "
                                       "GROUP BY source ORDER BY max(kind = 'outside_model') DESC, max(id) DESC");
         row.next();)
        names.push_back(row.text(0));
    return names;
}

std::optional<Analysis> ModelRegistry::loadAnalysis(std::string_view name, Id radiograph) const {
    return project_.database()
        .integer(
            "SELECT max(id) FROM layers WHERE radiograph = ? AND kind IN ('model', 'outside_model') AND source = ?",
            radiograph, name)
        .transform([this](Id layer) { return CaseStore(project_).layerTeeth(layer); });
}

std::set<Id> ModelRegistry::findTrainingRadiographs(std::string_view name) const {
    constexpr std::size_t digestPrefixLength = 12;
    auto otherIds = name | std::views::split(' ') | std::ranges::to<std::set<std::string>>();
    std::set<std::string> digests;
    for (const ModelKind kind : {ModelKind::Segmenter, ModelKind::Classifier})
        if (const ModelManifest manifest = loadManifest(getShippedModel(kind)); otherIds.erase(manifest.id) > 0)
            digests.merge(manifest.fields.value("training_digests", std::set<std::string>()));

    for (const Path& file : ActiveModels(project_.folder()).listStoredFiles())
        if (otherIds.contains(toUtf8(file.stem())))
            digests.merge(loadManifest(file).fields.value("training_digests", std::set<std::string>()));

    const std::vector<RadiographRecord> records = CaseStore(project_).radiographs();
    std::set<std::string> patients;
    for (const RadiographRecord& record : records)
        if (digests.contains(record.digest.substr(0, digestPrefixLength)) ||
            (!otherIds.empty() && (record.split == "train" || record.split == "validation")))
            patients.insert(record.getPatientKey());
    std::set<Id> radiographs;
    for (const RadiographRecord& record : records)
        if (patients.contains(record.getPatientKey()))
            radiographs.insert(record.id);
    return radiographs;
}

} // namespace pantomo
