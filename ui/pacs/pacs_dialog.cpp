#include "ui/pacs/pacs_dialog.h"

#include "core/base/qt/convert.h"
#include "core/features/pacs/send_queue.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"
#include "ui/housekeeping/patient_conflict_dialog.h"
#include "ui/pacs/pacs_controller.h"
#include "ui/pacs/pacs_table.h"

#include <QLabel>
#include <QMessageBox>
#include <QTabWidget>

namespace pantomo {
namespace {

struct PacsListRow {
    QVariant key;
    QStringList cells;
    bool isFailure = false;
};

/// A page with `table`, which is refilled from `loadRows` whenever the controller's state changes.
QWidget* createPacsListPage(PacsController& controller, const QString& explanation, QTreeWidget* table,
                            QBoxLayout* buttons, const std::function<QList<PacsListRow>()>& loadRows) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    QLabel* lead = theme::label(explanation, theme::Role::Muted);
    lead->setWordWrap(true);
    layout->addWidget(lead);
    layout->addWidget(table);
    layout->addLayout(buttons);
    buttons->addStretch();
    const auto refresh = [&controller, table, loadRows] {
        const QVariant selectedKey =
            table->currentItem() != nullptr ? table->currentItem()->data(0, Qt::UserRole) : QVariant();
        table->clear();
        controller.getContext().attempt([&] {
            for (const auto& [key, cells, isFailure] : loadRows()) {
                auto* item = new QTreeWidgetItem(table, cells);
                item->setData(0, Qt::UserRole, key);
                for (int column = 0; isFailure && column < cells.size(); ++column)
                    item->setForeground(column, theme::danger);
                if (key == selectedKey)
                    table->setCurrentItem(item);
            }
        });
    };
    QObject::connect(&controller, &PacsController::stateChanged, page, refresh);
    refresh();
    return page;
}

QWidget* createSendQueuePage(PacsController& controller) {
    AppContext& context = controller.getContext();
    QTreeWidget* table = createPacsTable("pacsQueue", tr("Send queue"),
                                         {tr("Patient"), tr("Object"), tr("Peer"), tr("Status"), tr("Cause")});
    auto* buttons = new QHBoxLayout;
    addPacsButton(buttons, "pacsRetry", tr("&Retry now"), [&] {
        context.attempt([&] { SendQueue(context.project()).retryNow(); });
        controller.wakeService();
    });
    enableWithSelection(
        table, {addPacsButton(buttons, "pacsCancel", tr("&Do not send"), [&, table] {
            context.attempt(
                [&] { SendQueue(context.project()).cancel(table->currentItem()->data(0, Qt::UserRole).toLongLong()); });
            controller.wakeService();
        })});
    return createPacsListPage(
        controller, tr("An object stays queued until the peer confirms it. Failed objects are retried automatically."),
        table, buttons, [&context] {
            QList<PacsListRow> rows;
            for (const QueueEntry& entry : SendQueue(context.project()).getEntries())
                rows.append({qint64{entry.id},
                             {toQt(entry.patient), toQt(entry.getKindName()), toQt(entry.peer),
                              toQt(entry.getStateName()), toQt(entry.lastError)},
                             entry.state == QueueEntry::State::Queued && entry.attemptCount > 0});
            return rows;
        });
}

/// Imports a rejected file again, and asks the user if it conflicts with a stored patient.
void startRejectedImport(PacsController& controller, QWidget* window, const Path& file) {
    AppContext& context = controller.getContext();
    const auto conflicts = std::make_shared<std::vector<PatientConflict>>();
    const auto import = [=, directory = context.project().folder()](const Progress&) {
        Project project = Project::open(directory);
        try {
            importRadiograph(project, file);
            deleteRejectedFile(file);
        } catch (const PatientConflict& conflict) {
            conflicts->push_back(conflict);
        }
    };
    context.jobs().start(tr("Importing"), import, window, [=, &controller, &context] {
        controller.wakeService();
        askAboutPatientConflicts(context, window, *conflicts, [&controller](const Path& resolved) {
            deleteRejectedFile(resolved);
            controller.wakeService();
        });
    });
}

QWidget* createRejectedFilesPage(PacsController& controller) {
    AppContext& context = controller.getContext();
    QTreeWidget* table = createPacsTable("pacsRejected", tr("Not imported"), {tr("File"), tr("Cause")});
    const auto getSelectedFile = [table] { return pathFromQt(table->currentItem()->data(0, Qt::UserRole).toString()); };
    auto* buttons = new QHBoxLayout;
    QPushButton* retry = addPacsButton(buttons, "pacsImportAgain", tr("&Import again…"), [=, &controller] {
        startRejectedImport(controller, table->window(), getSelectedFile());
    });
    QPushButton* discard = addPacsButton(buttons, "pacsDiscard", tr("&Delete…"), [=, &controller, &context] {
        const Path file = getSelectedFile();
        if (QMessageBox::question(table, "Pantomo", tr("Delete this received file for good?")) == QMessageBox::Yes)
            context.attempt([&] { deleteRejectedFile(file); });
        controller.wakeService();
    });
    enableWithSelection(table, {retry, discard});
    return createPacsListPage(
        controller, tr("These files were received but could not be imported. They are kept until you decide."), table,
        buttons, [&context] {
            QList<PacsListRow> rows;
            for (const auto& [file, cause] : listRejectedFiles(context.project()))
                rows.append({pathToQt(file), {pathToQt(file.filename()), toQt(cause)}});
            return rows;
        });
}

} // namespace

PacsDialog::PacsDialog(PacsController& controller, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("pacsDialog");
    setWindowTitle("PACS");
    resize(1060, 600);
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName("PACS");
    tabs->addTab(createPacsSearchPage(controller), tr("Search"));
    QWidget* queuePage = createSendQueuePage(controller);
    tabs->addTab(queuePage, tr("Send queue"));
    tabs->addTab(createRejectedFilesPage(controller), tr("Not imported"));
    tabs->addTab(createPacsSettingsPage(controller), tr("Settings"));
    if (!controller.getSettings().isActive())
        tabs->setCurrentIndex(tabs->count() - 1);
    else if (SendQueue(controller.getContext().project()).getFailedCount() > 0)
        tabs->setCurrentWidget(queuePage);
    (new QVBoxLayout(this))->addWidget(tabs);
    if (tabs->currentIndex() == 0)
        tabs->currentWidget()->setFocus();
}

} // namespace pantomo
