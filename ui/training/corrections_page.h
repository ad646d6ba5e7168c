#pragma once

#include "core/features/training/segmenter_cycle.h"

#include <QWidget>

class QLabel;

namespace pantomo {

class AppContext;
class TextTable;

/// Offers the radiographs whose teeth are most worth correcting.
class CorrectionsPage : public QWidget {
    Q_OBJECT

public:
    explicit CorrectionsPage(AppContext& context);

protected:
    void showEvent(QShowEvent* event) override;

private:
    AppContext& context_;
    std::vector<training::UncertainCase> cases_;
    bool stale_ = true;
    QLabel* advice_;
    TextTable* list_;
};

} // namespace pantomo
