#include "app/commands/command.h"
#include "core/base/worker_events.h"
#include "core/ml/training/caries/experiment.h"

#include <iostream>
#include <nlohmann/json.hpp>

namespace pantomo::caries {
namespace {

using nlohmann::json;

json perform(const Request& request) {
    const Reporter reporter{cli::progressLine, cli::reportFailure};
    switch (request.task) {
    case Task::Evaluate:
        return toJson(evaluate(request, reporter));
    case Task::Fit:
        return fitPredictor(request, reporter);
    case Task::Score:
        break;
    }
    return toJson(scorePredictor(request, reporter));
}

const cli::Command cariesCommand([](CLI::App& program) {
    program.add_subcommand("caries", "Do the caries task on standard input, and report in JSON lines")->callback([] {
        worker::send(worker::Event::Result,
                     perform(decodeRequest(std::string(std::istreambuf_iterator<char>(std::cin), {}))));
    });
});

} // namespace
} // namespace pantomo::caries
