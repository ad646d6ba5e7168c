#include "ui/shell/opener.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/demo/demo_project.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/project.h"
#include "ui/common/app_context.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/housekeeping/patient_conflict_dialog.h"
#include "ui/shell/backup_actions.h"
#include "ui/shell/local_copy.h"
#include "ui/study/package_window.h"

#include <QPointer>
#include <QSettings>
#include <QStandardPaths>
#include <QWidget>

namespace pantomo {
namespace {
constexpr const char* recentKey = "recentProjects";
}

Opener::Opener(AppContext& context, QObject* parent) : QObject(parent), context_(context) {
    connect(&context_, &AppContext::projectOpened, this, &Opener::rememberProject);
    connect(&context_.jobs(), &Jobs::progressChanged, this, [this](const QString&, int done, int total) {
        emit demoProgressed(done, makingDemo_.expired() ? 0 : total);
    });
}

Path Opener::personalProject() {
    return pathFromQt(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "My radiographs";
}

QStringList Opener::recentProjects() {
    return QSettings().value(recentKey).toStringList();
}

void Opener::rememberProject() {
    constexpr int mostRemembered = 8;
    QStringList recent = recentProjects();
    recent.prepend(pathToQt(context_.project().folder()));
    recent.removeDuplicates();
    QSettings().setValue(recentKey, recent.mid(0, mostRemembered));
}

void Opener::createProject(const Path& folder) {
    context_.attempt([&] { context_.openProject(Project::openOrCreate(folder)); });
}

void Opener::openDemo() {
    const Path folder = personalProject().replace_filename("Demo");
    if (Project::isProject(folder))
        return open({folder});
    if (!makingDemo_.expired())
        return;
    const auto running = std::make_shared<bool>();
    makingDemo_ = running;
    const auto openNow = [this] { return context_.hasProject() ? context_.project().folder() : Path(); };
    context_.jobs().start(tr("Generating and analysing the demo"), std::bind_front(demo::buildProject, folder), this,
                          [this, folder, running, openNow, before = openNow()] {
                              if (openNow() == before && !context_.isBlinded())
                                  open({folder});
                              else // the user has gone on to other work
                                  context_.showStatus(tr("The demo is ready in the File menu."));
                          });
}

void Opener::open(const std::vector<Path>& paths) {
    context_.attempt([&] {
        std::vector<Path> images;
        for (const Path& path : paths) {
            const Path folder = path.filename() == Project::databaseName ? absolute(path).parent_path() : path;
            if (Project::isProject(folder))
                openOrOfferCopy(context_, folder, qobject_cast<QWidget*>(parent()));
            else if (isReaderPackage(path))
                openReaderPackage(path);
            else if (!offerToRestore(context_, path, qobject_cast<QWidget*>(parent())))
                images.push_back(path);
        }
        if (images.empty())
            return;
        if ((context_.hasProject() && !context_.project().isSynthetic()) ||
            context_.openProject(Project::openOrCreate(personalProject())))
            importAll(images);
    });
}

void Opener::importAll(const std::vector<Path>& paths) {
    const Path folder = context_.project().folder();
    const auto announce = [this, folder](Id radiograph, bool analysed, bool first) {
        if (context_.project().folder() != folder)
            return;
        if (!analysed)
            first ? context_.analysis().addFirst(radiograph) : context_.analysis().add({radiograph});
        if (first) {
            context_.notifyChanged();
            emit context_.reviewRequested(radiograph, 0);
        }
    };
    const auto summary = std::make_shared<ImportSummary>();
    const auto conflicts = std::make_shared<std::vector<PatientConflict>>();
    const auto work = [=, context = &context_, failed = context_.failureReporter(),
                       self = QPointer(this)](const Progress& progress) {
        Project project = Project::open(folder);
        bool anyImported = false;
        const auto imported = [&](const ImportedRadiograph& radiograph) {
            const bool analysed = radiograph.duplicate && CaseStore(project).modelAnalysis(radiograph.id);
            QMetaObject::invokeMethod(context, [=, first = !std::exchange(anyImported, true)] {
                if (self)
                    announce(radiograph.id, analysed, first);
            });
        };
        const auto onConflict = [&](const PatientConflict& conflict) {
            conflicts->push_back(conflict);
            return false;
        };
        const auto onError = [&](const Path& file, const std::string& text) {
            if (!std::ranges::contains(*conflicts, file, &PatientConflict::file)) // a conflict gets a dialog instead
                failed(text);
        };
        *summary =
            importRadiographs(project, requireRadiographs(paths, failed), progress, {imported, onError, onConflict});
    };
    context_.jobs().start(tr("Importing"), work, this, [this, summary, conflicts, folder] {
        context_.showStatus(toQt(formatImportCounts(*summary)));
        if (context_.isBlinded() || context_.project().folder() != folder) {
            for (const PatientConflict& conflict : *conflicts)
                context_.showError(toQt(conflict.what()));
            return;
        }
        auto* window = qobject_cast<QWidget*>(parent());
        // The message bar and the case header already say all there is to say about a single file.
        const std::vector<ImportSummary::Entry>& entries = summary->getEntries();
        if (!summary->isClean() && (entries.size() > 2 || entries.front().count > 1 || entries.back().count > 1))
            showImportSummary(window, *summary);
        askAboutPatientConflicts(context_, window, *conflicts);
    });
}

} // namespace pantomo
