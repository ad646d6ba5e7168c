#include "ui/study/package_window.h"

#include "core/base/qt/convert.h"
#include "core/features/study/package.h"
#include "ui/study/reading_screen.h"

namespace pantomo {

bool isReaderPackage(const Path& file) {
    return pathToQt(file).endsWith(toQt(packageExtension), Qt::CaseInsensitive);
}

QWidget* openReaderPackage(const Path& file) {
    auto* screen = new ReadingScreen(
        std::make_unique<PackageReading>(file),
        ReadingScreen::tr("Thank you. Your answers are in this file; send it back to the coordinator:\n%1")
            .arg(pathToQt(std::filesystem::absolute(file))));
    screen->setAttribute(Qt::WA_DeleteOnClose);
    screen->setWindowTitle(pathToQt(file.filename()) + " – Pantomo");
    QObject::connect(screen, &ReadingScreen::leaveRequested, screen, &QWidget::close);
    screen->resize(1340, 700);
    screen->show();
    screen->setFocus();
    return screen;
}

} // namespace pantomo
