#pragma once

#include "tests/support/test.h"
#include "tests/support/web/http_client.h"

#include <QProcess>
#include <nlohmann/json_fwd.hpp>

namespace pantomo::test {

/// A headless browser with a temporary profile and without background networking, which accepts self-signed
/// certificates, driven through WebDriver BiDi. Every failure throws std::runtime_error.
class Browser {
public:
    enum class Engine { Chromium, Firefox };

    /// WebDriver's code points for named keys.
    static constexpr const char* backspaceKey = "\uE003";
    static constexpr const char* enterKey = "\uE006";
    static constexpr const char* escapeKey = "\uE00C";
    static constexpr const char* pageDownKey = "\uE00F";
    static constexpr const char* rightKey = "\uE014";

    static bool isInstalled(Engine engine);
    explicit Browser(Engine engine);
    ~Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    /// Closes the current tab and loads `url` in a new one. `preloadScript` runs before the page's own script.
    void openTab(const std::string& url, QSize viewport = {1366, 700}, const std::string& preloadScript = {});
    /// The value of a JavaScript expression, converted by String().
    std::string evaluate(const std::string& expression);
    void waitUntil(const std::string& expression);
    std::string getText(const std::string& elementId);

    /// Presses and releases a key for each character.
    void pressKeys(const std::string& keys);
    /// Scrolls to the element and taps its centre with a touch pointer.
    void tap(const std::string& elementId);
    /// Moves two fingers apart, horizontally, from the element's centre.
    void pinchOpen(const std::string& elementId);
    void selectFile(const std::string& inputId, const Path& file);
    /// Waits for the browser to finish downloading `fileName`, and moves the file to `destination`.
    void takeDownload(const std::string& fileName, const Path& destination);

    /// Saves the viewport as NAME.png if PANTOMO_SCREENSHOTS names a directory.
    void saveScreenshot(const std::string& name);

    /// Uncaught exceptions and console errors since the last call.
    QStringList takeScriptErrors();

private:
    nlohmann::json sendCommand(const std::string& method, const nlohmann::json& parameters);
    std::string startProcess(const QString& program, const QStringList& arguments, const QString& portPattern);
    void startChromium();
    void startFirefox();
    QPoint getCentre(const std::string& elementId);

    Scratch scratch_;
    QProcess process_;
    std::optional<WebSocketConnection> connection_;
    std::string context_;
    int commandId_ = 0;
    QStringList scriptErrors_;
};

} // namespace pantomo::test
