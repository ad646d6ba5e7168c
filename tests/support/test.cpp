#include "tests/support/test.h"

#include "core/base/installation.h"

#include <QApplication>
#include <QProcess>
#include <clocale>
#include <iostream>
#include <map>

namespace pantomo::test {
namespace {

std::map<std::string, QObject* (*)()>& registry() {
    static std::map<std::string, QObject* (*)()> tests;
    return tests;
}

bool skipped = false;

} // namespace

Registration::Registration(const char* file, QObject* (*make)()) {
    registry().emplace(Path(file).stem().string(), make);
}

Path sourcePath(std::string_view relative) {
    return toPath(PANTOMO_SOURCE_DIR) / toPath(relative);
}

Path dataPath(std::string_view relative) {
    const QString chosen = qEnvironmentVariable("PANTOMO_DATA");
    return (chosen.isEmpty() ? sourcePath("../shared/data") : pathFromQt(chosen)) / toPath(relative);
}

QString errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return toQt(error.what());
    }
    return {};
}

Outcome runCli(const QStringList& arguments) {
    QProcess process;
    process.start(pathToQt(programPath("pantomo-cli")), arguments);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

void markSkipped() {
    skipped = true;
}

} // namespace pantomo::test

int main(int argc, char** argv) {
    using namespace pantomo::test;
    const auto found = argc > 1 ? registry().find(argv[1]) : registry().end();
    if (found == registry().end()) {
        std::cerr << "Name one of these tests:\n";
        for (const auto& [name, make] : registry())
            std::cerr << "  " << name << '\n';
        return 2;
    }
    // Tests never see or change the user's own settings and projects.
    const Scratch home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(variable, pantomo::toUtf8(home / variable));
    qputenv("PANTOMO_LANGUAGE", "en");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("Pantomo");
    QApplication::setApplicationName("Pantomo");
    const std::unique_ptr<QObject> test(found->second());
    constexpr int skipStatus = 77;
    if (QTest::qExec(test.get(), argc - 1, argv + 1) != 0)
        return 1;
    return skipped ? skipStatus : 0;
}
