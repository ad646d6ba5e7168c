#include "core/base/qt/worker_client.h"
#include "tests/support/test.h"

#include <nlohmann/json.hpp>

using namespace pantomo;

class WorkerClientTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    /// programPath() keeps an absolute path, so a shell can play the worker.
    static QString runScript(const std::string& script, WorkerClient::Handlers handlers = {}) {
        WorkerClient client("/bin/sh", {"-c", script});
        QString result;
        const QString error = test::errorOf([&] {
            client.start();
            result = toQt(client.waitForResult(std::move(handlers), std::chrono::seconds(20)).dump());
        });
        return result + error;
    }

private slots:
    void eventsReachTheirHandlersInOrder() {
        std::string calls;
        const auto onStage = [&](const std::string& title) -> Progress {
            calls += title;
            return [&](std::size_t done, std::size_t total) {
                if (done > 0 && !calls.contains('/'))
                    calls += std::to_string(done) + '/' + std::to_string(total);
            };
        };
        const auto append = [&](const std::string& text) { calls += text; };
        QCOMPARE(runScript(R"(echo '{"event":"stage","value":"A"}
{"event":"progress","value":[1,2]}
plain
{"event":"failure","value":"B"}
{"event":"result","value":[7]}')",
                           {.onStage = onStage, .onFailure = append, .onLog = append}),
                 "[7]");
        QCOMPARE(calls, "A1/2plainB");
    }

    void crashReportsTheEndOfStderr() {
        PANTOMO_VERIFY_CONTAINS(runScript("echo out of luck >&2; kill -9 $$"), "stopped unexpectedly: out of luck");
    }

    void progressHandlerCancelsASilentWorker() {
        QCOMPARE(runScript("exec sleep 60", {.onProgress = [](std::size_t, std::size_t) { throw Cancelled(); }}),
                 "cancelled");
    }

    void commandErrorArrivesAsAnEvent() {
        WorkerClient client("pantomo-cli", {"project", "check", toUtf8(scratch_ / "missing")});
        client.start();
        const QString error = test::errorOf([&] { client.waitForResult({}); });
        QCOMPARE(error, pathToQt(scratch_ / "missing") + ": there is no Pantomo project here");
    }
};

PANTOMO_TEST(WorkerClientTest)
#include "worker_client_test.moc"
