#pragma once

#include "core/features/agreement/outlines/consensus.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QListWidget;
class QPushButton;
class QTabWidget;

namespace pantomo {

class AppContext;

/// Starts and ends blind outlining, shows the annotators' agreement, and saves their consensus. Deletes itself when
/// closed. GUI thread only.
class OutlineAgreementDialog : public QDialog {
    Q_OBJECT

public:
    OutlineAgreementDialog(AppContext& context, QWidget* parent);

private:
    QLayout* createSettings();
    QLayout* createConsensusRow();
    AnnotationSelection getSelection() const;
    void changeBlindStart();
    void refreshResults();
    void startConsensus();

    AppContext& context_;
    QComboBox* blindStart_ = nullptr;
    QListWidget* annotators_ = nullptr;
    QCheckBox* includesUnblinded_ = nullptr;
    QLabel* notice_;
    QTabWidget* tables_;
    QComboBox* method_ = nullptr;
    QComboBox* tieBreaker_ = nullptr;
    QPushButton* save_ = nullptr;
};

} // namespace pantomo
