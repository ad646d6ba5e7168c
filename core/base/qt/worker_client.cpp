#include "core/base/qt/worker_client.h"

#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/base/worker_events.h"

#include <QProcess>
#include <nlohmann/json.hpp>

namespace pantomo {

WorkerClient::WorkerClient(std::string_view program, std::vector<std::string> arguments)
    : program_(programPath(program)), arguments_(std::move(arguments)), process_(std::make_unique<QProcess>()) {}

WorkerClient::~WorkerClient() {
    kill();
}

void WorkerClient::kill() {
    process_->kill();
    process_->waitForFinished();
}

void WorkerClient::start() {
    if (process_->state() != QProcess::NotRunning && !process_->waitForFinished(0))
        return;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(worker::modeVariable, "1");
    process_->setProcessEnvironment(environment);
    QStringList arguments;
    for (const std::string& argument : arguments_)
        arguments << toQt(argument);
    terminated_ = false;
    process_->start(pathToQt(program_), arguments);
    if (!process_->waitForStarted())
        throw Error("%1: cannot be started: %2", program_, process_->errorString().toStdString());
}

void WorkerClient::write(std::string_view bytes) {
    start();
    process_->write(QByteArrayView(bytes).toByteArray());
}

void WorkerClient::closeInput() {
    process_->closeWriteChannel();
}

void WorkerClient::terminate() {
    if (!std::exchange(terminated_, true))
        process_->terminate();
}

nlohmann::json WorkerClient::waitForResult(Handlers handlers, std::optional<std::chrono::seconds> timeout) {
    nlohmann::json last;
    try {
        last = readEvents(handlers, timeout);
    } catch (...) {
        kill(); // its next event would be taken for the answer to another request
        throw;
    }
    if (last["event"] == getName(worker::Event::Error))
        throw Error("%1", last["value"].get<std::string>());
    if (last["event"] == getName(worker::Event::Cancelled))
        throw Cancelled();
    return std::move(last["value"]);
}

/// Returns the event that ends the request.
nlohmann::json WorkerClient::readEvents(Handlers& handlers, std::optional<std::chrono::seconds> timeout) {
    using worker::Event;
    constexpr int pollIntervalMs = 100;
    constexpr qsizetype maxStderrTailSize = 2000;
    std::pair<std::size_t, std::size_t> counts;
    QByteArray stderrTail;
    auto lastEventTime = std::chrono::steady_clock::now();
    while (process_->state() != QProcess::NotRunning || process_->canReadLine()) {
        if (process_->canReadLine()) {
            lastEventTime = std::chrono::steady_clock::now();
            const QByteArray line = process_->readLine();
            nlohmann::json event = nlohmann::json::parse(line.begin(), line.end(), nullptr, false);
            if (!event.contains("event")) // output that a library or a command prints for people
                event = {{"event", getName(Event::Log)}, {"value", line.trimmed().toStdString()}};
            const auto is = [&event](Event kind) { return event["event"] == getName(kind); };
            if (is(Event::Result) || is(Event::Error) || is(Event::Cancelled))
                return event;
            if (is(Event::Progress)) {
                event["value"].get_to(counts);
            } else if (is(Event::Stage) && handlers.onStage) {
                handlers.onProgress = handlers.onStage(event["value"]);
                counts = {};
            } else if (is(Event::Failure) && handlers.onFailure) {
                handlers.onFailure(event["value"]);
            } else if (is(Event::Log) && handlers.onLog) {
                handlers.onLog(event["value"]);
            }
        } else if (timeout && std::chrono::steady_clock::now() - lastEventTime > *timeout) {
            throw Error("%1 did not answer within %2 seconds", program_.filename(), timeout->count());
        } else {
            process_->waitForReadyRead(pollIntervalMs);
            stderrTail = (stderrTail + process_->readAllStandardError()).right(maxStderrTailSize);
        }
        handlers.onProgress(counts.first, counts.second);
    }
    if (process_->exitStatus() == QProcess::NormalExit && process_->exitCode() == 0)
        return {{"event", getName(Event::Result)}};
    if (terminated_)
        return {{"event", getName(Event::Cancelled)}};
    stderrTail = (stderrTail + process_->readAllStandardError()).trimmed();
    throw Error("%1 stopped unexpectedly: %2", program_.filename(),
                stderrTail.isEmpty() ? process_->errorString().toStdString() : stderrTail.toStdString());
}

} // namespace pantomo
