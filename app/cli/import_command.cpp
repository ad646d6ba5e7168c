#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/analysis/engine.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/deidentification.h"

#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace pantomo {
namespace {

struct ImportOptions {
    Path project;
    std::vector<Path> paths;
    bool skipAnalysis = false;
    bool reassign = false;
};

void runImport(const ImportOptions& options) {
#ifdef __GLIBC__
    // By default every image's buffers go back to the kernel, and the next image pays the page faults again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
    const std::vector<Path> files = requireRadiographs(options.paths, cli::reportFailure);
    Project project = Project::openOrCreate(options.project);
    CaseStore cases(project);
    Engine engine(project.folder());
    const auto analyse = [&](const ImportedRadiograph& imported) {
        if (imported.mirrored)
            cli::note(message("%1: %2", imported.source, mirroredWarning()));
        if (imported.isWithheld)
            cli::note(message("%1: %2", imported.source, getWithheldReason()));
        if (!options.skipAnalysis && !cases.modelAnalysis(imported.id))
            cases.saveAnalysis(imported.id, engine.analyse(cases.radiograph(imported.id).file));
    };
    const ImportSummary summary =
        importRadiographs(project, files, cli::progressLine(message("Importing")),
                          {.onImported = analyse,
                           .onError = [](const Path&, const std::string& text) { cli::reportFailure(text); },
                           .onConflict = [&](const PatientConflict&) { return options.reassign; }});
    std::cout << formatImportCounts(summary) << '\n';
    if (!summary.isClean())
        std::cout << summary.formatText() << '\n';
}

const cli::Command importCommand([](CLI::App& program) {
    const auto options = std::make_shared<ImportOptions>();
    CLI::App* import = program.add_subcommand("import", "Copy radiographs into a project and analyse them");
    import->add_option("project", options->project, "The project's directory, which is created if it does not exist")
        ->required();
    import->add_option("paths", options->paths, "Radiograph files, or directories that contain them")->required();
    import->add_flag("--no-analysis", options->skipAnalysis, "Import the radiographs without analysing them");
    import->add_flag("--reassign", options->reassign,
                     "If the project has an image under another patient, move it to the patient in the file");
    import->callback([options] { runImport(*options); });
});

} // namespace
} // namespace pantomo
