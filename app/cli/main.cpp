#include "app/commands/command.h"
#include "core/base/installation.h"
#include "core/imaging/process_settings.h"

#include <QGuiApplication>
#include <cstring>
#include <unistd.h>

namespace {

using namespace pantomo;

/// These need LibTorch, which takes a quarter of a second to load, so they live in other programs.
constexpr std::array<std::pair<std::string_view, const char*>, 2> engineCommands = {{
    {"analyze", "Find the teeth and their conditions in radiographs, and write them as COCO"},
    {"train", "Train the segmenter, a classifier, or the conditions paper's grid"},
}};

const cli::Command listed([](CLI::App& program) {
    for (const auto& [name, description] : engineCommands)
        program.add_subcommand(std::string(name), description);
});

} // namespace

int main(int argc, char** argv) {
    configureProcess();
    for (const auto& [name, description] : engineCommands) {
        if (argc > 1 && argv[1] == name) {
            const std::string engine = toUtf8(programPath(name == "train" ? "pantomo-trainer" : "pantomo-engine"));
            execv(engine.c_str(), argv);
            cli::reportFailure(engine + ": " + std::strerror(errno));
            return 1;
        }
    }
    int qtArgumentCount = 1; // the arguments are not Qt's to read
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const bool drawsText =
        argc > 1 && (argv[1] == std::string_view("export") ||
                     (argc > 2 && argv[1] == std::string_view("pacs") && argv[2] == std::string_view("send")));
    const std::unique_ptr<QCoreApplication> application =
        drawsText ? std::make_unique<QGuiApplication>(qtArgumentCount, argv)
                  : std::make_unique<QCoreApplication>(qtArgumentCount, argv);
    QCoreApplication::setOrganizationName("Pantomo");
    QCoreApplication::setApplicationName("Pantomo");
    return cli::runProgram(argc, argv);
}
