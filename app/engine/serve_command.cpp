#include "app/commands/command.h"
#include "core/base/worker_events.h"
#include "core/formats/models/engine_messages.h"
#include "core/imaging/radiograph.h"
#include "core/ml/inference/analyser.h"

#include <iostream>

namespace pantomo {
namespace {

/// Keeps the models loaded until a request names others. A project's model files are named by their content, so the
/// same path always holds the same model.
void serve() {
    ModelSelection loaded;
    std::optional<ml::Analyser> analyser;
    for (std::string line; std::getline(std::cin, line);) {
        try {
            const auto [models, image] = engine::decodeRequest(line);
            if (!analyser || models != loaded) {
                analyser.emplace(models);
                loaded = models;
            }
            worker::send(worker::Event::Result,
                         image.empty() ? engine::encodeReply(analyser->model())
                                       : engine::encodeReply(analyser->analyse(loadRadiograph(image).pixels)));
        } catch (const std::exception& error) {
            worker::sendText(worker::Event::Error, error.what());
        }
    }
}

const cli::Command serveCommand([](CLI::App& program) {
    program.add_subcommand("serve", "Answer the desktop's requests on standard input")->callback(serve);
});

} // namespace
} // namespace pantomo
