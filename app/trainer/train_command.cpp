#include "app/commands/command.h"
#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/formats/models/crop_set.h"
#include "core/formats/models/model_manifest.h"
#include "core/formats/models/training_journal.h"
#include "core/ml/training/crops/grid_job.h"
#include "core/ml/training/team.h"
#include "core/ml/training/training_job.h"

#include <csignal>
#include <unistd.h>

namespace pantomo {
namespace {

volatile std::sig_atomic_t interrupted = 0;

Progress interruptible(const std::string& title) {
    const Progress shown = ml::team::leads() ? cli::progressLine(title) : noProgress;
    return [shown](std::size_t done, std::size_t total) {
        if (interrupted != 0)
            throw Cancelled();
        shown(done, total);
    };
}

/// True in the team's leader once the work is finished.
bool runTraining(ml::RunOptions& options, const Path& output, const std::function<void()>& train) {
    Journal journal(options.journal);
    journal.update();
    if (is_regular_file(options.journal) && !is_empty(options.journal) && journal.stages().empty())
        throw Error("%1: this file is not a training journal, so nothing is appended to it", options.journal);
    ml::team::join();
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { interrupted = 1; });
    options.loading = interruptible(message("Loading"));
    options.stepping = interruptible(message("Training"));
    options.log = cli::note;
    bool paused = false;
    try {
        train();
    } catch (const ml::Paused&) {
        paused = true;
    }
    ml::team::leave();
    if (ml::team::leads())
        cli::note(paused ? message("Paused. The same command continues the run.") : message("Wrote %1", output));
    return ml::team::leads() && !paused;
}

void addRunOptions(CLI::App& command, ml::RunOptions& options) {
    command.add_option("--device", options.device, "The device to train on")
        ->check(CLI::IsMember({"cpu", "cuda"}))
        ->capture_default_str();
    command.add_option("--minutes", options.minutes, "Pause after this many minutes; the same command resumes")
        ->check(CLI::PositiveNumber);
}

void addTraining(CLI::App& parent, ModelKind kind, const std::string& description,
                 void (*train)(const ml::TrainingJob&)) {
    const auto job = std::make_shared<ml::TrainingJob>();
    job->recipe = getModelKindId(kind);
    CLI::App* command = parent.add_subcommand(getModelKindId(kind), description);
    CLI::App* data = command->add_option_group("Data", "COCO files of teeth, each with its images")->require_option();
    const auto addData = [&](const char* name, ml::Origin origin, const char* help) {
        data->add_option_function<std::vector<Path>>(
            name,
            [job, origin](const std::vector<Path>& files) {
                for (const Path& file : files)
                    job->data.push_back({origin, file});
            },
            help);
    };
    addData("--labelled", ml::Origin::Labelled, "COCO files of manually outlined teeth");
    addData("--predicted", ml::Origin::Predicted, "COCO files of teeth that 'analyze' predicted");
    addData("--synthetic", ml::Origin::Synthetic, "COCO files of synthetic teeth from 'synth'");
    if (kind == ModelKind::Classifier) {
        command->add_option("--tooth-labels", job->toothLabels,
                            "Tables of labelled teeth: image, x, y and a column for each condition");
        command->add_option("--coverage", job->coverage,
                            "Tables that say with 1 or 0 whether an image was outlined for a condition");
    }
    command->add_option("--out", job->output, "The model file to write (.safetensors)")->required();
    command->add_option("--recipe", job->recipe, "A JSON file or a shipped recipe's name")->capture_default_str();
    command->add_option(
        "--start", job->start,
        "A Pantomo model, or ImageNet ResNet weights as a file, a directory or a model name on Hugging Face");
    command->add_option("--steps", job->steps, "The number of training steps, which overrides the recipe")
        ->check(CLI::PositiveNumber);
    command->add_option("--journal", job->journal, "A file to append the losses and the progress to");
    addRunOptions(*command, *job);
    command->callback([job, kind, train] {
        createModelOutput(job->output, kind); // fails before the training, if at all
        runTraining(*job, job->output, [&] { train(*job); });
    });
}

/// An option that narrows a list to the members whose ids are given, and keeps the list's order.
template <class Item>
void addNarrowing(CLI::App& command, const char* name, std::vector<Item>& items, const std::vector<std::string>& ids) {
    const auto narrow = [&items, ids](const std::vector<std::string>& given) {
        for (auto index = std::ssize(ids) - 1; index >= 0; --index)
            if (std::ranges::count(given, ids[index]) == 0)
                items.erase(items.begin() + index);
    };
    command
        .add_option_function<std::vector<std::string>>(name, narrow,
                                                       "Restrict the run to these values, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(ids));
}

CLI::App& addCropTraining(CLI::App& parent, const char* name, const char* description, ml::GridJob& job) {
    CLI::App& command = *parent.add_subcommand(name, description);
    command.add_option("dataset", job.dataSet, "A directory that 'dataset' wrote")->required();
    command.add_option("--out", job.output, "The output directory of the run")
        ->required()
        ->each([&job](const std::string& folder) { job.journal = toPath(folder) / "journal.jsonl"; });
    command.add_option("--recipe", job.recipe, "The recipe: laptop, paper or a JSON file")->capture_default_str();
    addNarrowing(command, "--crops", job.crops, {contextId(CropContext::Less), contextId(CropContext::More)});
    addRunOptions(command, job);
    return command;
}

/// Charts need Qt, which this program does not link.
void becomeFigures(const Path& model) {
    const std::string program = toUtf8(programPath("pantomo-figures"));
    execl(program.c_str(), program.c_str(), toUtf8(absolute(model)).c_str(), nullptr);
    throw Error("%1: cannot be started: %2", program, std::generic_category().message(errno));
}

void addGrid(CLI::App& parent) {
    const auto job = std::make_shared<ml::GridJob>();
    addCropTraining(parent, "autoencoder", "Pretrain a vision transformer on tooth crops", *job).callback([job] {
        runTraining(*job, job->output, [&] { ml::trainAutoencoders(*job); });
    });
    CLI::App& grid = addCropTraining(
        parent, "grid",
        "Run the conditions paper's pipeline: two crop types by three kinds of pretraining, then the test", *job);
    addNarrowing(grid, "--starts", job->starts, ml::startIds);
    grid.add_option("--conditions", job->conditions,
                    "Restrict it to the conditions with these ids, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    grid.add_option("--imagenet", job->imagenet, "ViT weights: a model name on Hugging Face, a directory or a file");
    grid.add_flag("--shared-trunk,!--per-condition", job->sharedTrunk,
                  "Train one network for all conditions, or one for each condition");
    grid.callback([job] {
        Path model;
        if (runTraining(*job, job->output, [&] { model = ml::trainGrid(*job); }))
            becomeFigures(model);
    });
}

const cli::Command command([](CLI::App& program) {
    CLI::App* train =
        program.add_subcommand("train", "Train a model; an unfinished run resumes")->require_subcommand(1);
    addTraining(*train, ModelKind::Segmenter, "Train a model that segments and numbers teeth", ml::trainSegmenter);
    addTraining(*train, ModelKind::Classifier, "Train a classifier of conditions on the YOLO labels beside the images",
                ml::trainClassifier);
    addGrid(*train);
});

} // namespace
} // namespace pantomo
