// Opens each named radiograph in the real window, and prints the milliseconds until it shows and until its teeth do.
#include "core/base/qt/convert.h"
#include "core/imaging/process_settings.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <iostream>

int main(int argc, char** argv) {
    pantomo::configureProcess();
    using namespace pantomo;
    const QApplication application(argc, argv);
    theme::apply();
    MainWindow window;
    window.show();
    QEventLoop loop;
    QElapsedTimer clock;
    const auto report = [&](char separator) {
        window.repaint();
        std::cout << static_cast<double>(clock.nsecsElapsed()) / 1e6 << separator;
    };
    AppContext& context = window.context();
    QObject::connect(&context, &AppContext::reviewRequested, &loop, [&] { report(' '); }, Qt::QueuedConnection);
    QObject::connect(&context.analysis(), &AnalysisQueue::analysed, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    QObject::connect(&context, &AppContext::errorRaised, &loop, [](const QString& text) { qFatal() << text; });
    for (const QString& file : QApplication::arguments().mid(1)) {
        clock.start();
        window.open({pathFromQt(file)});
        loop.exec();
        report('\n');
    }
}
