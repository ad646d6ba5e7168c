#pragma once

#include "core/features/reports/settings.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace pantomo {

/// Asks how a project's reports are to be read.
class ReportSettingsDialog : public QDialog {
    Q_OBJECT

public:
    ReportSettingsDialog(reports::Settings settings, QWidget* parent);

    reports::Settings settings() const;

private:
    reports::Settings settings_;
    QComboBox* numbering_;
    QComboBox* linking_;
    QComboBox* method_;
    QLineEdit* url_;
    QLineEdit* model_;
};

} // namespace pantomo
