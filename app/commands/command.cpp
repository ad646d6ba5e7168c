#include "app/commands/command.h"

#include "core/base/installation.h"
#include "core/base/language.h"
#include "core/base/message.h"
#include "core/base/worker_events.h"

#include <chrono>
#include <clocale>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace pantomo::cli {
namespace {

std::vector<void (*)(CLI::App&)>& commands() {
    static std::vector<void (*)(CLI::App&)> list;
    return list;
}

bool anyFailure = false;
bool lineOpen = false;

void endLine() {
    if (std::exchange(lineOpen, false))
        std::cerr << '\n';
}

void reportError(worker::Event event, const std::string& text) {
    anyFailure = true;
    if (worker::isEnabled())
        worker::sendText(event, text);
    else
        note("pantomo-cli: " + text);
}

} // namespace

Command::Command(void (*addTo)(CLI::App&)) {
    commands().push_back(addTo);
}

int runProgram(int argc, char** argv) {
    std::setlocale(LC_NUMERIC, "C");
    CLI::App program("Pantomo: teeth, conditions and reader studies on dental panoramic radiographs.\n"
                     "Research software, not a medical device.",
                     "pantomo-cli");
    program.set_version_flag("--version", std::string("Pantomo ") + version());
    program.require_subcommand(1);
    program.footer("Exit status: 0 success, 1 bad input or failure, 2 bad usage.");
    for (const auto addTo : commands())
        addTo(program);
    try {
        useLanguage(environmentLanguage());
        program.parse(argc, program.ensure_utf8(argv));
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : 2;
    } catch (const Cancelled&) {
        reportError(worker::Event::Cancelled, message("interrupted; the same command continues the run"));
    } catch (const std::bad_alloc&) {
        reportError(worker::Event::Error, message("There is not enough memory."));
    } catch (const std::exception& error) {
        reportError(worker::Event::Error, error.what());
    }
    endLine();
    if (!std::cout.flush())
        reportError(worker::Event::Error, message("the output could not be written"));
    return anyFailure ? 1 : 0;
}

void note(const std::string& text) {
    if (worker::isEnabled())
        return worker::sendText(worker::Event::Log, text);
    endLine();
    std::cerr << text << '\n';
}

void reportFailure(const std::string& cause) {
    reportError(worker::Event::Failure, cause);
}

Progress progressLine(std::string title) {
    if (worker::isEnabled())
        return worker::createProgress(std::move(title));
    using Clock = std::chrono::steady_clock;
    using std::chrono::milliseconds;
    const bool terminal = isatty(2) != 0;
    return [title = std::move(title), terminal, start = Clock::time_point(), due = Clock::time_point(),
            first = std::optional<std::size_t>()](std::size_t done, std::size_t total) mutable {
        const auto now = Clock::now();
        if (!first || done <= *first) { // resumed work does not start at 0
            first = done;
            start = now;
            due = now + milliseconds(1000);
        }
        if (now < due && !(lineOpen && done == total))
            return;
        due = now + milliseconds(terminal ? 200 : 5000);
        const double each = std::chrono::duration<double>(now - start).count() / static_cast<double>(done - *first);
        const auto left = static_cast<long long>(each * static_cast<double>(total - std::min(done, total)));
        std::cerr << (terminal ? "\r\033[K" : "") << message("%1: %2 of %3, %4 s left", title, done, total, left);
        lineOpen = true;
        if (!terminal || done == total)
            endLine();
    };
}

} // namespace pantomo::cli
