#pragma once

#include "core/features/pacs/pacs_service.h"

#include <QObject>

class QMainWindow;
class QToolButton;

namespace pantomo {

class AppContext;

/// Runs the open project's PacsService, feeds its radiographs to the analysis queue, and shows waiting and failed
/// transfers in the status bar. GUI thread only.
class PacsController : public QObject {
    Q_OBJECT

public:
    PacsController(AppContext& context, QMainWindow* window);
    ~PacsController() override;

    AppContext& getContext() const { return context_; }
    const PacsSettings& getSettings() const { return settings_; }
    /// Saves the settings and restarts the service. Throws Error for an invalid value.
    void applySettings(const PacsSettings& settings);
    /// Retrieves in the background, and opens the first radiograph of the first study's patient that arrives. With
    /// `includesPriors`, the studies of findPriorStudies() follow. `studies` must not be empty.
    void retrieveStudies(const DicomPeer& peer, const std::vector<RemoteStudy>& studies, bool includesPriors);
    void wakeService();
    void showDialog();

signals:
    /// The settings, the send queue or the rejected files may have changed.
    void stateChanged();

private:
    void retrievePriors(const DicomPeer& peer, const std::vector<RemoteStudy>& studies);
    void restartService();
    void handleImported(const ImportedRadiograph& imported);
    void refreshIndicator();

    AppContext& context_;
    QMainWindow* window_;
    QToolButton* indicator_;
    PacsSettings settings_;
    std::optional<std::string> expectedPatientId_;
    /// Receives the service's callbacks. It is replaced with the project, which drops those still in flight.
    std::unique_ptr<QObject> callbackTarget_;
    std::unique_ptr<PacsService> service_;
};

} // namespace pantomo
