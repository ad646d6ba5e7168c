#include "ui/shell/local_copy.h"

#include "core/base/qt/convert.h"
#include "core/project/backup/project_copy.h"
#include "core/project/storage/local_disk.h"
#include "core/project/storage/project.h"
#include "ui/common/app_context.h"
#include "ui/shell/opener.h"

#include <QMessageBox>

namespace pantomo {

void openOrOfferCopy(AppContext& context, const Path& folder, QWidget* window) {
    if (!Project::isProject(folder) || !isOnNetworkShare(folder)) {
        context.openProject(Project::open(folder));
        if (isReadOnly(folder / Project::databaseName))
            context.showError(Opener::tr("This project is read-only. You can view it, export from it and back it up, "
                                         "but no change can be saved."));
        return;
    }
    QMessageBox question(QMessageBox::Question, Opener::tr("Project on a network share"),
                         Opener::tr("%1 is on a network share, where a project's database can lose work.\n\nWork on a "
                                    "local copy instead? The original stays as it is, and nobody should have it open "
                                    "meanwhile. Readers on other machines exchange packages.")
                             .arg(pathToQt(folder)),
                         QMessageBox::Yes | QMessageBox::Cancel, window);
    question.setTextFormat(Qt::PlainText);
    if (question.exec() != QMessageBox::Yes)
        return;
    const auto copy = std::make_shared<Path>();
    context.jobs().start(
        Opener::tr("Copying the project"),
        [=](const Progress& progress) {
            *copy = copyProject(folder, Opener::personalProject().parent_path(), progress);
        },
        &context, [copy, &context] { context.openProject(Project::open(*copy)); });
}

} // namespace pantomo
