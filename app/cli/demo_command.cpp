#include "app/commands/command.h"
#include "core/base/message.h"
#include "core/features/demo/demo_project.h"

#include <iostream>

namespace pantomo {
namespace {

const cli::Command demoCommand([](CLI::App& program) {
    const auto folder = std::make_shared<Path>();
    CLI::App* demo = program.add_subcommand("demo", "Make a project of synthetic radiographs and simulated readers");
    demo->add_option("folder", *folder, "A new or empty directory")->required();
    demo->callback([folder] {
        demo::buildProject(*folder, cli::progressLine(message("Making the demo")));
        std::cout << message("The demo is in %1. Its images are synthetic and its readers simulated.", *folder) << '\n';
    });
});

} // namespace
} // namespace pantomo
