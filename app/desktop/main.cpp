#include "core/base/installation.h"
#include "core/base/qt/convert.h"
#include "core/imaging/process_settings.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <clocale>

int main(int argc, char** argv) {
    pantomo::configureProcess();
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just taken the user's, with which libraries would read 0.1 as 0
    QApplication::setOrganizationName("Pantomo");
    QApplication::setApplicationName("Pantomo");
    QApplication::setApplicationVersion(pantomo::version());
    QApplication::setDesktopFileName("org.pantomo.Pantomo");
    QApplication::setWindowIcon(QIcon(pantomo::pathToQt(pantomo::resourcePath("icon.svg"))));

    QString problem;
    try {
        pantomo::applyPreferences();
    } catch (const std::exception& error) { // it goes on in English
        problem = pantomo::toQt(error.what());
    }

    QCommandLineParser parser;
    parser.setApplicationDescription(QApplication::tr("Dental panoramic radiographs: review and reader studies."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("paths", QApplication::tr("Radiographs, folders of them, or a project."), "[PATH...]");
    parser.process(application);
    std::vector<pantomo::Path> paths;
    for (const QString& argument : parser.positionalArguments())
        paths.push_back(pantomo::pathFromQt(argument));

    pantomo::MainWindow window;
    window.show();
    if (!problem.isEmpty())
        window.context().showError(problem);
    window.open(paths);
    return QApplication::exec();
}
