#include "core/features/caries/run.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/caries/summary_json.h"
#include "core/project/analysis/active_models.h"
#include "core/project/storage/project.h"

#include "core/features/caries/engine_request.h"
#include "core/project/storage/local_disk.h"
#include <QStandardPaths>
#include <nlohmann/json.hpp>

namespace pantomo::caries {
namespace {

Sample sampleOf(const Source& source, std::uint64_t seed, const Reporter& reporter) {
    if (!source.carious.empty() || !source.sound.empty())
        return folderSample(source.carious, source.sound, source.patientPattern);
    Project project = Project::open(source.project);
    const Sample all = labelledTeeth(project, source.part, reporter.stage(message("Finding labelled teeth")));
    return source.matched ? matchedSample(all, source.cariousTeeth, source.soundTeeth, seed) : all;
}

} // namespace

Summary measure(const Source& source, Request request, const Reporter& reporter) {
    request.sample = sampleOf(source, request.seed, reporter);
    const Evaluation evaluation = evaluationFrom(sendEngineRequest(request, reporter));
    Summary summary = summarise(evaluation, reporter.stage(message("Computing intervals")));
    try {
        if (const Path kept = source.project / summaryFile; !source.project.empty()) {
            if (exists(kept) && !isSummaryFile(kept))
                throw Error("%1: this file was not written by Pantomo, so the result was not kept in the project",
                            kept);
            writeFile(kept, summaryJson(summary));
        }
    } catch (const Error& error) {
        reporter.failed(error.what()); // the result can still be read and exported
    }
    return summary;
}

std::string fitPredictor(const Source& source, Request request, const Reporter& reporter) {
    createModelOutput(request.predictor, ModelKind::CariesPredictor); // fails before the work, if at all
    request.task = Task::Fit;
    request.sample = sampleOf(source, request.seed, reporter);
    return sendEngineRequest(request, reporter);
}

std::optional<Summary> lastSummary(const Path& project, const Progress& progress) {
    return exists(project / summaryFile) ? std::optional(readSummary(project / summaryFile, progress)) : std::nullopt;
}

Path usualCache(const Path& project) {
    if (!project.empty() && !isReadOnly(project / Project::databaseName))
        return project / "cache" / "caries-features";
    Path directory = pathFromQt(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) / "caries-features";
    createPrivateDirectory(directory);
    return directory;
}

void usePredictor(const Path& project, const Path& predictor) {
    ActiveModels models(Project::open(project).folder());
    if (predictor.empty())
        return models.reset(ModelKind::CariesPredictor);
    if (loadManifest(predictor).kind != ModelKind::CariesPredictor)
        throw Error("%1: this is not a caries predictor", predictor);
    models.activate(predictor);
}

bool hasPredictor(const Path& project) {
    return ActiveModels(project).hasOwnModel(ModelKind::CariesPredictor);
}

} // namespace pantomo::caries
