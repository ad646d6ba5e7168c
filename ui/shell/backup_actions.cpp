#include "ui/shell/backup_actions.h"

#include "core/base/qt/convert.h"
#include "core/features/maintenance/project_check.h"
#include "core/project/backup/backup.h"
#include "ui/common/app_context.h"
#include "ui/shell/opener.h"

#include <QDate>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>

namespace pantomo {
namespace {

constexpr const char* folderKey = "backupFolder";

QDir backupFolder() {
    return QSettings().value(folderKey, QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)).toString();
}

QString backupFilter() {
    return Opener::tr("Pantomo backups (*%1)").arg(toQt(backupExtension));
}

/// A reader may have started meanwhile, who must see no patient's name.
void tell(const AppContext& context, QWidget* window, const QString& title, const QString& text,
          const std::vector<std::string>& problems) {
    auto* box = new QMessageBox(problems.empty() ? QMessageBox::Information : QMessageBox::Warning, title, text,
                                QMessageBox::Ok, window);
    box->setObjectName("projectNews");
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QStringList lines;
    for (const std::string& problem : problems)
        lines << toQt(problem);
    constexpr int mostShown = 3;
    box->setText((QStringList{text} + lines.mid(0, mostShown)).join("\n\n"));
    if (lines.size() > mostShown)
        box->setDetailedText(lines.join('\n'));
    if (context.isBlinded())
        QObject::connect(&context, &AppContext::blindedChanged, box, [box] { box->open(); });
    else
        box->open();
}

void backUp(AppContext& context, QWidget* window) {
    const Path folder = context.project().folder();
    const QString name = pathToQt(folder.filename()) + ' ' + QDate::currentDate().toString(Qt::ISODate);
    QFileDialog dialog(window, Opener::tr("Back up the project"), backupFolder().filePath(name + toQt(backupExtension)),
                       backupFilter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(toQt(backupExtension));
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Path file = pathFromQt(dialog.selectedFiles().value(0));
    QSettings().setValue(folderKey, pathToQt(file.parent_path()));
    const auto summary = std::make_shared<std::string>();
    const auto missing = std::make_shared<std::vector<std::string>>();
    const auto work = [=](const Progress& progress) {
        Project project = Project::open(folder);
        *summary = backUpProject(project, file, progress, [&](const std::string& cause) { missing->push_back(cause); });
    };
    context.jobs().start(Opener::tr("Backing up"), work, window, [=, &context] {
        tell(context, window, Opener::tr("Backup written"), toQt(*summary), *missing);
    });
}

void restore(AppContext& context, const Path& file, QWidget* window) {
    const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    const Path folder = pathFromQt(QFileDialog::getSaveFileName(
        window, Opener::tr("Name the restored project's folder"), documents.filePath(pathToQt(file.stem()))));
    if (folder.empty())
        return;
    const auto work = [=](const Progress& progress) { restoreProject(file, folder, progress); };
    context.jobs().start(Opener::tr("Restoring"), work, window, [=, &context] {
        // Opening another project would stop a reader, or the work that runs in this one.
        if (context.isBlinded() || context.jobs().hasWork())
            tell(context, window, Opener::tr("Backup restored"),
                 Opener::tr("The project is in %1.").arg(pathToQt(folder)), {});
        else
            context.openProject(Project::open(folder));
    });
}

void check(AppContext& context, QWidget* window) {
    const auto result = std::make_shared<ProjectCheck>();
    const auto work = [result, folder = context.project().folder()](const Progress& progress) {
        Project project = Project::open(folder);
        *result = checkProject(project, progress);
    };
    context.jobs().start(Opener::tr("Checking the project"), work, window, [=, &context] {
        tell(context, window, Opener::tr("Project checked"), toQt(result->summary()), result->problems);
    });
}

} // namespace

void addBackupActions(QMenu* menu, AppContext& context, QWidget* window) {
    const auto add = [&](const char* name, const QString& text, bool needsProject, const auto& slot) {
        QAction* action = menu->addAction(text, window, slot);
        action->setObjectName(name);
        action->setEnabled(!needsProject || context.hasProject());
        QObject::connect(&context, &AppContext::projectOpened, action, [action] { action->setEnabled(true); });
    };
    add("backUp", Opener::tr("&Back up the project…"), true, [&context, window] { backUp(context, window); });
    add("restore", Opener::tr("Re&store a backup…"), false, [&context, window] {
        const QString file =
            QFileDialog::getOpenFileName(window, Opener::tr("Restore a backup"), backupFolder().path(), backupFilter());
        if (!file.isEmpty())
            restore(context, pathFromQt(file), window);
    });
    add("checkProject", Opener::tr("Chec&k the project"), true, [&context, window] { check(context, window); });
}

bool offerToRestore(AppContext& context, const Path& file, QWidget* window) {
    if (!pathToQt(file).endsWith(toQt(backupExtension), Qt::CaseInsensitive))
        return false;
    restore(context, file, window);
    return true;
}

} // namespace pantomo
