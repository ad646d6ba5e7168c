#include "app/commands/command.h"
#include "core/ml/training/teaching/teach_condition.h"

#include <iostream>
#include <iterator>

namespace pantomo {
namespace {

const cli::Command teachCommand([](CLI::App& program) {
    program.add_subcommand("teach", "Fit one condition to the teeth on standard input")->callback([] {
        ml::teachCondition(engine::decodeTeachingRequest(std::string(std::istreambuf_iterator<char>(std::cin), {})),
                           cli::progressLine({}));
    });
});

} // namespace
} // namespace pantomo
