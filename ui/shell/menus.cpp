#include "ui/shell/menus.h"

#include "core/base/installation.h"
#include "core/base/qt/convert.h"
#include "core/features/study/package.h"
#include "ui/common/shortcut_sheet.h"
#include "ui/pacs/pacs_controller.h"
#include "ui/shell/backup_actions.h"
#include "ui/shell/help_window.h"
#include "ui/shell/local_copy.h"
#include "ui/shell/main_window.h"
#include "ui/shell/opener.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace pantomo {
namespace {

void openChosen(Opener& opener, const QStringList& chosen) {
    std::vector<Path> paths;
    for (const QString& path : chosen)
        if (!path.isEmpty())
            paths.push_back(pathFromQt(path));
    opener.open(paths);
}

void addProjectActions(QMenu* menu, AppContext& context, Opener& opener, QWidget* window) {
    menu->addAction(MainWindow::tr("&New project…"), QKeySequence::New, window,
                    [&opener, window] {
                        const QString folder =
                            QFileDialog::getSaveFileName(window, MainWindow::tr("Name the new project's folder"));
                        if (!folder.isEmpty())
                            opener.createProject(pathFromQt(folder));
                    })
        ->setObjectName("newProject");
    menu->addAction(MainWindow::tr("Open &project…"), window,
                    [&context, window] {
                        const QString folder =
                            QFileDialog::getExistingDirectory(window, MainWindow::tr("Open a project's folder"));
                        if (!folder.isEmpty())
                            context.attempt([&] { openOrOfferCopy(context, pathFromQt(folder), window); });
                    })
        ->setObjectName("openProject");
    QMenu* recent = menu->addMenu(MainWindow::tr("Open &recent"));
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &opener] {
        recent->clear();
        for (const QString& folder : Opener::recentProjects())
            recent->addAction(QString(folder).replace('&', "&&"), &opener,
                              [&opener, folder] { openChosen(opener, {folder}); });
        if (recent->isEmpty())
            recent->addAction(MainWindow::tr("No project has been opened yet"))->setEnabled(false);
    });
}

} // namespace

QMenu* makeFileMenu(AppContext& context, Opener& opener, QWidget* window) {
    auto* menu = new QMenu(MainWindow::tr("&File"), window);
    menu->addAction(MainWindow::tr("&Open radiographs…"), QKeySequence::Open, window,
                    [&opener, window] {
                        openChosen(opener, QFileDialog::getOpenFileNames(window, MainWindow::tr("Open radiographs")));
                    })
        ->setObjectName("openFiles");
    menu->addAction(MainWindow::tr("Open &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, window,
                    [&opener, window] {
                        openChosen(opener, {QFileDialog::getExistingDirectory(
                                               window, MainWindow::tr("Open a folder of radiographs"))});
                    })
        ->setObjectName("openFolder");
    menu->addAction(MainWindow::tr("PAC&S…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F, window,
                    [&context, &opener, window] {
                        if (!context.hasProject() || context.project().isSynthetic())
                            opener.createProject(Opener::personalProject());
                        window->findChild<PacsController*>()->showDialog();
                    })
        ->setObjectName("openPacs");
    menu->addAction(MainWindow::tr("Open a reader p&ackage…"), window,
                    [&opener, window] {
                        openChosen(
                            opener,
                            {QFileDialog::getOpenFileName(
                                window, MainWindow::tr("Open a reader package"), {},
                                MainWindow::tr("Reader packages (*%1);;All files (*)").arg(toQt(packageExtension)))});
                    })
        ->setObjectName("openPackage");
    menu->addSeparator();
    addProjectActions(menu, context, opener, window);
    menu->addAction(MainWindow::tr("Open the &demo"), &opener, &Opener::openDemo)->setObjectName("openDemo");
    menu->addSeparator();
    addBackupActions(menu, context, window);
    menu->addSeparator();
    menu->addAction(MainWindow::tr("New &window"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, window, [&context] {
        auto* second = new MainWindow;
        second->setAttribute(Qt::WA_DeleteOnClose);
        if (context.hasProject())
            second->open({context.project().folder()});
        second->show();
    });
    menu->addAction(MainWindow::tr("&Close window"), QKeySequence::Close, window, &QWidget::close);
    return menu;
}

QMenu* makeHelpMenu(QWidget* window) {
    auto* menu = new QMenu(MainWindow::tr("&Help"), window);
    menu->addAction(MainWindow::tr("&Manual"), window, [window] { showManual(window); })->setObjectName("openManual");
    menu->addAction(ShortcutSheet::makeAction(window));
    menu->addAction(MainWindow::tr("&About Pantomo"), window, [window] {
        QMessageBox::about(
            window, MainWindow::tr("About Pantomo"),
            MainWindow::tr("Pantomo %1\n\nResearch software for dental panoramic radiographs. It is not "
                           "a medical device.\n\nFree software under the GNU General Public License, "
                           "version 3 or later, with no warranty.\n\nThe translations were made by a language model.")
                .arg(version()));
    });
    return menu;
}

} // namespace pantomo
