#include "core/features/maintenance/project_check.h"

#include "core/base/look_ahead.h"
#include "core/base/message.h"
#include "core/features/study/study.h"
#include "core/formats/models/model_manifest.h"
#include "core/project/analysis/active_models.h"
#include "core/project/import/pixel_digest.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/database_health.h"

namespace pantomo {
namespace {

std::string damagedRecords(const std::string& name, const char* cause) {
    return message("%1: its records are damaged (%2). Restore a backup.", name, cause);
}

/// Empty if there is none.
std::string imageProblem(const RadiographRecord& record) {
    if (!exists(record.file))
        return message("%1: its image is missing. Import the original again; the work on it is kept.", record.name);
    if (!holdsPixels(record.file, record.digest))
        return message("%1: its image is damaged. Import the original again; the work on it is kept.", record.name);
    return {};
}

void readLayers(Project& project, Id radiograph) {
    const CaseStore cases(project);
    for (const Layer& layer : cases.layers(radiograph)) {
        if (layer.kind == LayerKind::Person)
            ReviewStore(project).load(radiograph, layer.source);
        else
            cases.layerTeeth(layer.id);
    }
}

void checkRadiographs(Project& project, const Progress& progress, ProjectCheck& check) {
    const std::vector<RadiographRecord> records = CaseStore(project).radiographs();
    LookAhead<std::string> images(records.size(), [&](std::size_t index) { return imageProblem(records[index]); });
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        try {
            readLayers(project, records[index].id);
        } catch (const std::exception& error) {
            check.problems.push_back(damagedRecords(records[index].name, error.what()));
        }
        if (std::string problem = images.next(); !problem.empty())
            check.problems.push_back(std::move(problem));
    }
    check.radiographs = records.size();
}

} // namespace

std::string ProjectCheck::summary() const {
    return problems.empty() ? message("The project is intact. Radiographs: %1. Studies: %2.", radiographs, studies)
                            : message("The project is damaged. Problems: %1.", problems.size());
}

ProjectCheck checkProject(Project& project, const Progress& progress) {
    ProjectCheck check;
    for (const std::string& fault : databaseFaults(project.database()))
        check.problems.push_back(damagedRecords(toUtf8(project.folder()), fault.c_str()));
    if (!check.problems.empty())
        return check; // what it says of the rest cannot be trusted
    checkRadiographs(project, progress, check);
    for (const StudyRecord& record : StudyStore::all(project)) {
        try {
            Study(project, record.id).ratings();
        } catch (const std::exception& error) {
            check.problems.push_back(damagedRecords(record.name, error.what()));
        }
        ++check.studies;
    }
    try {
        loadManifest(ActiveModels(project.folder()).getSelection().segmenter);
    } catch (const Error& error) {
        check.problems.emplace_back(error.what());
    }
    progress(check.radiographs, check.radiographs);
    return check;
}

} // namespace pantomo
