#include "core/features/demo/demo_project.h"

#include "core/base/message.h"
#include "core/domain/stored_text.h"
#include "core/features/demo/data_set.h"
#include "core/features/demo/simulated_study.h"
#include "core/features/demo/synthetic_report.h"
#include "core/features/reports/archive.h"
#include "core/features/reports/settings.h"
#include "core/project/analysis/engine.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/case_store.h"

#include "core/imaging/png_file.h"
#include "core/project/storage/new_folder.h"
#include <future>

namespace pantomo::demo {
namespace {

void addRadiographs(Project& project, const Progress& progress) {
    const auto drawSoon = [](std::size_t index) {
        return std::async(std::launch::async, [index] { return synth::drawPanoramic(firstSeed + index); });
    };
    CaseStore cases(project);
    Engine engine;
    std::future<synth::Drawing> next = drawSoon(0);
    for (std::size_t index = 0; index < radiographCount; ++index) {
        progress(index, radiographCount + 1);
        const synth::Drawing drawing = next.get();
        if (index + 1 < radiographCount)
            next = drawSoon(index + 1); // while the models look at this one
        const Path file = project.folder() / synth::fileName(firstSeed + index);
        writePng(file, drawing.pixels);
        const Id id = importRadiograph(project, file).id;
        cases.saveAnalysis(id, engine.analyse(file));
        remove(file);
        cases.saveLabels(id, LabelSource::Imported, storedText("Drawn truth"), drawing.labels(), drawing.teeth);
        ReportStore(project).add(toUtf8(file.stem()) + ".txt", writeReport(drawing, firstSeed + index));
    }
}

void fill(const Path& folder, const Progress& progress) {
    Project project = Project::openOrCreate(folder);
    project.markSynthetic();
    addRadiographs(project, progress);
    const auto lastStep = [&](std::size_t, std::size_t) { progress(radiographCount, radiographCount + 1); };
    reports::Settings{.threshold = 0}.save(project); // the paper's 150 is for thousands of reports
    reports::Archive(project).label("", lastStep);
    addSimulatedStudy(project, lastStep);
}

} // namespace

void buildProject(const Path& folder, const Progress& progress) {
    if (!NewFolder::isFree(folder))
        throw Error("%1: the demo needs a new or empty folder", folder);
    NewFolder demo(folder);
    fill(demo.path(), progress);
    progress(radiographCount + 1, radiographCount + 1);
    demo.publish();
}

} // namespace pantomo::demo
