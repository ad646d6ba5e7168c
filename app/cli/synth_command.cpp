#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/demo/data_set.h"

#include <iostream>

namespace pantomo {
namespace {

struct SynthOptions {
    Path folder;
    std::size_t count = 14;
    std::uint64_t seed = 1000;
    cv::Size size{1600, 840};
};

void runSynth(const SynthOptions& options) {
    synth::writeDataSet(options.folder, options.seed, options.count, options.size,
                        cli::progressLine(message("Generating")));
    std::cout << message("Synthetic radiographs written to %1: %2.", options.folder, options.count) << '\n';
}

const cli::Command synthCommand([](CLI::App& program) {
    const auto options = std::make_shared<SynthOptions>();
    CLI::App* synth = program.add_subcommand("synth", "Generate synthetic radiographs with their teeth and lesions");
    synth
        ->add_option("folder", options->folder,
                     "The output directory for images/, teeth.json (COCO), labels/ and data.yaml (YOLO)")
        ->required();
    synth->add_option("--count", options->count, "The number of radiographs")
        ->check(CLI::Range(1, 100000))
        ->capture_default_str();
    synth->add_option("--seed", options->seed, "The random seed of the first image; the demo uses seeds below 1000")
        ->check(CLI::NonNegativeNumber)
        ->capture_default_str();
    synth->add_option("--width", options->size.width, "The size in pixels")->capture_default_str();
    synth->add_option("--height", options->size.height, "The size in pixels")->capture_default_str();
    synth->callback([options] { runSynth(*options); });
});

} // namespace
} // namespace pantomo
