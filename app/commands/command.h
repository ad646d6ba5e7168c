#pragma once

#include "core/base/progress.h"

#include <CLI/CLI.hpp>
#include <string>

/// The frame that pantomo-cli and pantomo-engine share. Results go to stdout and everything else to stderr;
/// under a WorkerClient, notes, failures and progress become events.
namespace pantomo::cli {

/// A static object of this class adds a file's subcommands to the program. An exception from a subcommand's callback
/// is printed and gives exit status 1.
class Command {
public:
    explicit Command(void (*addTo)(CLI::App& program));
};

/// Parses the arguments, runs the subcommand and returns the exit status.
int runProgram(int argc, char** argv);

/// Prints a line on stderr.
void note(const std::string& text);

/// For one bad file of a batch: prints the cause now and makes the exit status 1, while the work goes on.
void reportFailure(const std::string& cause);

/// Shows the count and the time left on stderr, once the work has lasted a second.
Progress progressLine(std::string title);

} // namespace pantomo::cli
