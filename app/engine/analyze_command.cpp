#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/ml/inference/batch.h"

namespace pantomo {
namespace {

/// The value of the first of these environment variables that is set.
int getLauncherValue(std::initializer_list<const char*> names, int fallback) {
    for (const char* name : names)
        if (const char* value = std::getenv(name))
            return std::stoi(value);
    return fallback;
}

const cli::Command analyzeCommand([](CLI::App& program) {
    const auto job = std::make_shared<ml::BatchJob>();
    CLI::App* analyze = program.add_subcommand(
        "analyze", "Segment and number the teeth, predict their conditions, and write them as COCO");
    analyze->add_option("paths", job->paths, "Radiograph files, or directories that contain them")->required();
    analyze->add_option("--coco", job->output, "The JSON file to write")->required();
    analyze->add_option("--segmenter", job->segmenter, "A segmenter file to use instead of the shipped one");
    analyze->add_option("--classifier", job->classifier, "A classifier file to use instead of the shipped one");
    analyze->add_option("--caries", job->cariesPredictor,
                        "A predictor file from 'caries fit', which then predicts caries");
    const CLI::Option* teethOnly = analyze->add_flag("--teeth-only", "Predict no conditions");
    analyze->add_flag("--no-file-names", job->omitsFileNames, "Name each image by a digest of its pixels");
    analyze->callback([job, teethOnly] {
        if (*teethOnly)
            job->classifier.clear();
        // The processes share their work through files, so MPI itself need not be loaded.
        job->rank = getLauncherValue({"PMI_RANK", "OMPI_COMM_WORLD_RANK"}, 0);
        job->rankCount = getLauncherValue({"PMI_SIZE", "OMPI_COMM_WORLD_SIZE"}, 1);
        job->localRankCount = getLauncherValue({"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"}, 1);
        ml::analyseBatch(*job, cli::progressLine(message("Analysing")), cli::note, cli::reportFailure);
    });
});

} // namespace
} // namespace pantomo
