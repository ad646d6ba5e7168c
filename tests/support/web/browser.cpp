#include "tests/support/web/browser.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <csignal>
#include <format>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace pantomo::test {
namespace {

using BidiJson = nlohmann::json;

constexpr int browserTimeoutMilliseconds = 120'000;

QString findFirefox() {
    const QString path = QStandardPaths::findExecutable("firefox-esr");
    return path.isEmpty() ? QStandardPaths::findExecutable("firefox") : path;
}

BidiJson makeTouchSource(const std::string& id, QPoint from, QPoint to) {
    BidiJson actions{{{"type", "pointerMove"}, {"x", from.x()}, {"y", from.y()}},
                     {{"type", "pointerDown"}, {"button", 0}}};
    if (from != to)
        actions.push_back({{"type", "pointerMove"}, {"x", to.x()}, {"y", to.y()}, {"duration", 100}});
    actions.push_back({{"type", "pointerUp"}, {"button", 0}});
    return {{"type", "pointer"}, {"id", id}, {"parameters", {{"pointerType", "touch"}}}, {"actions", actions}};
}

} // namespace

bool Browser::isInstalled(Engine engine) {
    return !(engine == Engine::Chromium ? QStandardPaths::findExecutable("chromedriver") : findFirefox()).isEmpty();
}

Browser::Browser(Engine engine) {
    for (const char* directory : {"profile", "downloads", "home"})
        create_directories(scratch_ / directory);
    engine == Engine::Chromium ? startChromium() : startFirefox();
    sendCommand("session.subscribe", {{"events", BidiJson::array({"log.entryAdded"})}});
}

Browser::~Browser() {
    if (const qint64 processGroup = process_.processId(); processGroup > 0)
        ::kill(-static_cast<pid_t>(processGroup), SIGKILL);
    process_.waitForFinished();
}

std::string Browser::startProcess(const QString& program, const QStringList& arguments, const QString& portPattern) {
    const Path logFile = scratch_ / "output.log";
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("HOME", pathToQt(scratch_ / "home"));
    environment.insert("TMPDIR", pathToQt(scratch_ / "home"));
    process_.setProcessEnvironment(environment);
    process_.setUnixProcessParameters(QProcess::UnixProcessFlag::CreateNewSession);
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setStandardOutputFile(pathToQt(logFile));
    process_.start(program, arguments);
    const QRegularExpression pattern(portPattern);
    QString output;
    const bool isListening = QTest::qWaitFor(
        [&] {
            output = toQt(readFile(logFile, mebibyte));
            return output.contains(pattern) || process_.state() == QProcess::NotRunning;
        },
        browserTimeoutMilliseconds);
    if (!isListening || !output.contains(pattern))
        throw std::runtime_error((program + " did not start: " + output).toStdString());
    return "ws://127.0.0.1:" + pattern.match(output).captured(1).toStdString() + "/session";
}

void Browser::startChromium() {
    connection_.emplace(startProcess("chromedriver", {"--port=0"}, R"(started successfully on port (\d+)\.)"));
    std::vector<std::string> arguments{"--headless",
                                       "--lang=en-US",
                                       "--disable-gpu",
                                       "--disable-dev-shm-usage",
                                       "--disable-background-networking",
                                       "--disable-component-update",
                                       "--no-proxy-server",
                                       "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                       "--user-data-dir=" + toUtf8(scratch_ / "profile")};
    if (geteuid() == 0)
        arguments.emplace_back("--no-sandbox"); // Chromium's sandbox does not start as root
    const BidiJson preferences{{"download.default_directory", toUtf8(scratch_ / "downloads")},
                               {"intl.accept_languages", "en-US"}};
    sendCommand(
        "session.new",
        {{"capabilities",
          {{"alwaysMatch",
            {{"acceptInsecureCerts", true}, {"goog:chromeOptions", {{"args", arguments}, {"prefs", preferences}}}}}}}});
}

void Browser::startFirefox() {
    const BidiJson preferences{{"browser.download.folderList", 2},
                               {"browser.download.dir", toUtf8(scratch_ / "downloads")},
                               {"browser.download.alwaysOpenPanel", false},
                               {"intl.accept_languages", "en-US"},
                               {"dom.ipc.processPrelaunch.enabled", false},
                               {"network.proxy.type", 0},
                               {"network.dns.disabled", true},
                               {"network.captive-portal-service.enabled", false},
                               {"network.connectivity-service.enabled", false},
                               {"datareporting.policy.dataSubmissionEnabled", false}};
    std::string settings;
    for (const auto& [name, value] : preferences.items())
        settings += std::format("user_pref(\"{}\", {});\n", name, value.dump());
    writeFile(scratch_ / "profile/user.js", settings);
    connection_.emplace(startProcess(
        findFirefox(),
        {"--headless", "--no-remote", "--profile", pathToQt(scratch_ / "profile"), "--remote-debugging-port", "0"},
        R"(listening on ws://[^:]+:(\d+)\s)"));
    sendCommand("session.new", {{"capabilities", {{"alwaysMatch", {{"acceptInsecureCerts", true}}}}}});
}

BidiJson Browser::sendCommand(const std::string& method, const BidiJson& parameters) {
    WebSocketConnection& connection = connection_.value();
    connection.sendText(BidiJson{{"id", ++commandId_}, {"method", method}, {"params", parameters}}.dump());
    while (true) {
        BidiJson reply = BidiJson::parse(connection.receiveText());
        if (reply["method"] == "log.entryAdded" && reply["params"]["level"] == "error")
            scriptErrors_ << toQt(reply["params"].dump());
        if (reply["id"] != commandId_)
            continue;
        if (reply["type"] != "success" || reply["result"].contains("exceptionDetails"))
            throw std::runtime_error(method + ' ' + parameters.dump() + " failed: " + reply.dump());
        return reply["result"];
    }
}

void Browser::openTab(const std::string& url, QSize viewport, const std::string& preloadScript) {
    if (!context_.empty())
        sendCommand("browsingContext.close", {{"context", context_}});
    context_ = sendCommand("browsingContext.create", {{"type", "tab"}})["context"];
    sendCommand("browsingContext.setViewport",
                {{"context", context_}, {"viewport", {{"width", viewport.width()}, {"height", viewport.height()}}}});
    if (!preloadScript.empty())
        sendCommand("script.addPreloadScript", {{"functionDeclaration", "() => {" + preloadScript + "}"},
                                                {"contexts", BidiJson::array({context_})}});
    sendCommand("browsingContext.navigate", {{"context", context_}, {"url", url}, {"wait", "complete"}});
}

std::string Browser::evaluate(const std::string& expression) {
    return sendCommand("script.evaluate", {{"expression", "String(" + expression + ')'},
                                           {"target", {{"context", context_}}},
                                           {"awaitPromise", false}})["result"]["value"];
}

void Browser::waitUntil(const std::string& expression) {
    const QDeadlineTimer deadline(browserTimeoutMilliseconds / 2);
    while (evaluate("Boolean(" + expression + ')') != "true") {
        if (deadline.hasExpired())
            throw std::runtime_error("timeout while waiting for " + expression +
                                     "; page text: " + evaluate("document.body.innerText") +
                                     "; script errors: " + scriptErrors_.join('\n').toStdString());
        QTest::qWait(30);
    }
}

std::string Browser::getText(const std::string& elementId) {
    return evaluate("document.getElementById('" + elementId + "').innerText");
}

void Browser::pressKeys(const std::string& keys) {
    BidiJson actions;
    for (const QChar key : toQt(keys))
        for (const char* type : {"keyDown", "keyUp"})
            actions.push_back({{"type", type}, {"value", QString(key).toStdString()}});
    const BidiJson source{{"type", "key"}, {"id", "keyboard"}, {"actions", actions}};
    sendCommand("input.performActions", {{"context", context_}, {"actions", BidiJson::array({source})}});
}

QPoint Browser::getCentre(const std::string& elementId) {
    const BidiJson centre = BidiJson::parse(evaluate(R"((element => {
        if (!element.checkVisibility()) throw new Error("the element is hidden");
        element.scrollIntoView({block: "nearest", inline: "nearest"});
        const {x, y, width, height} = element.getBoundingClientRect();
        return JSON.stringify([x + width / 2, y + height / 2]);
    })(document.getElementById(')" + elementId + "'))"));
    return {centre[0].get<int>(), centre[1].get<int>()};
}

void Browser::tap(const std::string& elementId) {
    const QPoint centre = getCentre(elementId);
    evaluate(
        "(window.isTapDelivered = false, addEventListener('click', () => { isTapDelivered = true; }, {once: true}))");
    sendCommand("input.performActions",
                {{"context", context_}, {"actions", BidiJson::array({makeTouchSource("finger1", centre, centre)})}});
    waitUntil("window.isTapDelivered");
}

void Browser::pinchOpen(const std::string& elementId) {
    const QPoint centre = getCentre(elementId);
    const QPoint step(30, 0);
    sendCommand("input.performActions",
                {{"context", context_},
                 {"actions", BidiJson::array({makeTouchSource("finger1", centre - step, centre - 3 * step),
                                              makeTouchSource("finger2", centre + step, centre + 3 * step)})}});
}

void Browser::selectFile(const std::string& inputId, const Path& file) {
    const BidiJson element =
        sendCommand("script.evaluate", {{"expression", "document.getElementById('" + inputId + "')"},
                                        {"target", {{"context", context_}}},
                                        {"awaitPromise", false}})["result"];
    sendCommand("input.setFiles", {{"context", context_},
                                   {"element", {{"sharedId", element["sharedId"]}}},
                                   {"files", BidiJson::array({toUtf8(file)})}});
}

void Browser::takeDownload(const std::string& fileName, const Path& destination) {
    const Path file = scratch_ / "downloads" / toPath(fileName);
    // Firefox creates an empty file first, and renames the finished download to it.
    if (!QTest::qWaitFor([&] { return QFileInfo(pathToQt(file)).size() > 0; }, browserTimeoutMilliseconds / 2))
        throw std::runtime_error("timeout while waiting for the download " + fileName);
    writeFile(destination, readFile(file, mebibyte));
    remove(file);
}

void Browser::saveScreenshot(const std::string& name) {
    if (const QString directory = qEnvironmentVariable("PANTOMO_SCREENSHOTS"); !directory.isEmpty()) {
        const std::string base64 = sendCommand("browsingContext.captureScreenshot", {{"context", context_}})["data"];
        writeFile(pathFromQt(directory) / (name + ".png"),
                  QByteArray::fromBase64(QByteArray::fromStdString(base64)).toStdString());
    }
}

QStringList Browser::takeScriptErrors() {
    return std::exchange(scriptErrors_, {});
}

} // namespace pantomo::test
