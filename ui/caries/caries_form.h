#pragma once

#include "core/features/caries/run.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace pantomo {

/// The teeth, the networks and the settings of a caries experiment.
class CariesForm : public QWidget {
    Q_OBJECT

public:
    explicit CariesForm(Path project, QWidget* parent = nullptr);

    /// Throws Error if a folder is missing.
    caries::Source source() const;
    /// Without its teeth. Throws Error if no network is chosen.
    caries::Request request() const;
    /// Only what testing a saved predictor needs.
    caries::Request scoring(const Path& predictor) const;

private:
    struct NetworkRow {
        std::string id;
        QCheckBox* chosen;
        QComboBox* layer;
    };
    void addTeeth();
    void addNetworks();
    void addHeading(const QString& title);
    QLineEdit* addPath(const QString& label, const char* name, const QString& hint, bool folder = true);
    void showSource();

    Path project_;
    QFormLayout* form_;
    QComboBox* source_ = nullptr;
    QSpinBox* cariousTeeth_ = nullptr;
    QSpinBox* soundTeeth_ = nullptr;
    QLineEdit* carious_ = nullptr;
    QLineEdit* sound_ = nullptr;
    QLineEdit* pattern_ = nullptr;
    std::vector<NetworkRow> networks_;
    QLineEdit* encoder_ = nullptr;
    QLineEdit* weights_ = nullptr;
    QSpinBox* levels_ = nullptr;
    QSpinBox* folds_ = nullptr;
    QSpinBox* seed_ = nullptr;
};

} // namespace pantomo
