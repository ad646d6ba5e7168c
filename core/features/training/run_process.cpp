#include "core/features/training/run_process.h"

#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/base/qt/worker_client.h"

#include <nlohmann/json.hpp>

namespace pantomo::training {
namespace {

std::unique_ptr<QLockFile> lockOf(const Run& run) {
    auto lock = std::make_unique<QLockFile>(pathToQt(run.folder() / "lock"));
    lock->setStaleLockTime(0); // only the death of its holder frees it
    if (lock->tryLock())
        return lock;
    if (lock->error() == QLockFile::LockFailedError)
        throw Error("%1 is being trained; stop it first, in the window that started it", run.name());
    throw Error("%1: this folder cannot be written to", run.folder());
}

} // namespace

RunProcess::~RunProcess() {
    killTime_ = std::chrono::steady_clock::now() + std::chrono::seconds(3); // an earlier checkpoint serves too
}

void RunProcess::start(const Run& run) {
    if (!running_.empty())
        throw Error("%1 is being trained; stop it first, in the window that started it", running_.filename());
    lock_ = lockOf(run);
    running_ = run.folder();
    thread_ = std::jthread([this, name = run.name(), arguments = run.arguments()](const std::stop_token& stop) {
        const std::string cause = train(stop, arguments);
        QMetaObject::invokeMethod(this, [this, name, cause] {
            running_.clear();
            lock_.reset();
            emit ended(cause.empty() ? QString() : toQt(message("%1 stopped: %2", name, cause)));
        });
    });
}

std::string RunProcess::train(const std::stop_token& stop, const std::vector<std::string>& arguments) const {
    try {
        WorkerClient trainer("pantomo-trainer", arguments);
        trainer.start();
        trainer.waitForResult({.onProgress = [&](std::size_t, std::size_t) {
            if (std::chrono::steady_clock::now() > killTime_.load())
                throw Cancelled();
            if (stop.stop_requested())
                trainer.terminate();
        }});
        return {};
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& error) {
        return error.what();
    }
}

void RunProcess::discard(const Run& run) {
    lockOf(run);
    remove_all(run.folder());
}

} // namespace pantomo::training
