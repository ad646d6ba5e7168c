#pragma once

#include <QDialog>

namespace pantomo {

class PacsController;

/// A non-modal dialog with the PACS search, the send queue, the rejected files and the settings. It deletes itself
/// when closed.
class PacsDialog : public QDialog {
    Q_OBJECT

public:
    PacsDialog(PacsController& controller, QWidget* parent);
};

QWidget* createPacsSearchPage(PacsController& controller);
QWidget* createPacsSettingsPage(PacsController& controller);

} // namespace pantomo
