#include "ui/pacs/pacs_controller.h"

#include "core/base/qt/convert.h"
#include "core/features/pacs/send_queue.h"
#include "core/project/storage/case_store.h"
#include "ui/common/app_context.h"
#include "ui/pacs/pacs_dialog.h"

#include <QMainWindow>
#include <QStatusBar>
#include <QTimer>
#include <QToolButton>
#include <ranges>

namespace pantomo {

PacsController::PacsController(AppContext& context, QMainWindow* window)
    : QObject(window), context_(context), window_(window), indicator_(new QToolButton) {
    indicator_->setObjectName("pacsIndicator");
    indicator_->setFocusPolicy(Qt::NoFocus);
    window->statusBar()->insertPermanentWidget(0, indicator_);
    indicator_->hide();
    connect(indicator_, &QToolButton::clicked, this, &PacsController::showDialog);
    connect(&context, &AppContext::projectAboutToClose, this, [this] {
        delete window_->findChild<PacsDialog*>();
        service_.reset();
        callbackTarget_.reset();
    });
    connect(&context, &AppContext::projectOpened, this, [this] {
        settings_ = {};
        expectedPatientId_.reset();
        callbackTarget_ = std::make_unique<QObject>();
        context_.attempt([this] { restartService(); });
    });
    connect(&context, &AppContext::blindedChanged, this, [this] { delete window_->findChild<PacsDialog*>(); });
    connect(&context, &AppContext::projectChanged, this, &PacsController::stateChanged);
    connect(this, &PacsController::stateChanged, this, [this] { context_.attempt([this] { refreshIndicator(); }); });
}

PacsController::~PacsController() {
    delete window_->findChild<PacsDialog*>();
}

void PacsController::applySettings(const PacsSettings& settings) {
    savePacsSettings(context_.project(), settings);
    restartService();
}

void PacsController::restartService() {
    service_.reset();
    settings_ = loadPacsSettings(context_.project());
    QObject* target = callbackTarget_.get();
    const auto onImported = [this, target](const ImportedRadiograph& imported) {
        QMetaObject::invokeMethod(target, [this, imported] { context_.attempt([&] { handleImported(imported); }); });
    };
    const auto onError = [this, target](const std::string& text) {
        QMetaObject::invokeMethod(target, [this, text] {
            context_.showError(toQt(text));
            emit stateChanged();
        });
    };
    if (settings_.isActive())
        service_ = std::make_unique<PacsService>(context_.project().folder(), settings_,
                                                 PacsService::Callbacks{onImported, onError});
    emit stateChanged();
}

void PacsController::handleImported(const ImportedRadiograph& imported) {
    const CaseStore cases(context_.project());
    const bool isExpected = expectedPatientId_ && expectedPatientId_ == cases.radiograph(imported.id).patient;
    if (!imported.duplicate)
        isExpected ? context_.analysis().addFirst(imported.id) : context_.analysis().add({imported.id});
    if (!isExpected)
        return;
    expectedPatientId_.reset();
    context_.notifyChanged();
    emit context_.reviewRequested(imported.id, 0);
}

void PacsController::retrieveStudies(const DicomPeer& peer, const std::vector<RemoteStudy>& studies,
                                     bool includesPriors) {
    expectedPatientId_ = studies.front().exposure.patientId;
    const auto retrieve = [=, settings = settings_, directory = context_.project().folder(),
                           failed = context_.failureReporter()](const Progress& progress) {
        const Project project = Project::open(directory);
        for (std::size_t index = 0; index < studies.size(); ++index) {
            try {
                retrieveStudy(project, settings, peer, studies[index].uid,
                              [&](std::size_t, std::size_t) { progress(index, studies.size()); });
            } catch (const Error& error) {
                failed(error.what());
            }
        }
    };
    context_.jobs().start({.title = tr("Retrieving"),
                           .owner = callbackTarget_.get(),
                           .onSuccess =
                               [=, this] {
                                   if (includesPriors)
                                       retrievePriors(peer, studies);
                               },
                           .onFinished =
                               [this] {
                                   wakeService();
                                   // A radiograph that arrives much later must not take the reader away from another
                                   // case.
                                   QTimer::singleShot(std::chrono::seconds(3), callbackTarget_.get(), [this] {
                                       if (!context_.jobs().isRunning(callbackTarget_.get()))
                                           expectedPatientId_.reset();
                                   });
                               }},
                          retrieve);
}

void PacsController::retrievePriors(const DicomPeer& peer, const std::vector<RemoteStudy>& studies) {
    const auto retrieve = [=, settings = settings_, directory = context_.project().folder(),
                           failed = context_.failureReporter()](const Progress& progress) {
        const Project project = Project::open(directory);
        auto retrievedUids = studies | std::views::transform(&RemoteStudy::uid) | std::ranges::to<std::set>();
        for (std::size_t index = 0; index < studies.size(); ++index) {
            const Progress studyProgress = [&](std::size_t, std::size_t) { progress(index, studies.size()); };
            try {
                for (const std::string& uid :
                     findPriorStudies(DicomClient(settings.local, peer, studyProgress), studies[index]))
                    if (retrievedUids.insert(uid).second)
                        retrieveStudy(project, settings, peer, uid, studyProgress);
            } catch (const Error& error) {
                failed(error.what());
            }
        }
    };
    context_.jobs().start(
        {.title = tr("Retrieving priors"), .owner = callbackTarget_.get(), .onFinished = [this] { wakeService(); }},
        retrieve);
}

void PacsController::wakeService() {
    if (service_)
        service_->wake();
    emit stateChanged();
}

void PacsController::showDialog() {
    if (!context_.hasProject())
        return;
    auto* dialog = window_->findChild<PacsDialog*>();
    if (dialog == nullptr)
        dialog = new PacsDialog(*this, window_);
    dialog->show();
    dialog->activateWindow();
}

void PacsController::refreshIndicator() {
    indicator_->setVisible(settings_.isActive() || settings_.isSuspended);
    if (indicator_->isHidden())
        return;
    const SendQueue queue(context_.project());
    QStringList parts;
    if (settings_.isSuspended)
        parts << tr("suspended");
    if (const int failedCount = queue.getFailedCount(); failedCount > 0)
        parts << tr("failed to send: %1").arg(failedCount);
    else if (const int waitingCount = queue.getWaitingCount(); waitingCount > 0)
        parts << tr("to send: %1").arg(waitingCount);
    if (const std::size_t rejectedCount = listRejectedFiles(context_.project()).size(); rejectedCount > 0)
        parts << tr("not imported: %1").arg(rejectedCount);
    indicator_->setText(parts.isEmpty() ? "PACS" : "PACS – " + parts.join(", "));
}

} // namespace pantomo
