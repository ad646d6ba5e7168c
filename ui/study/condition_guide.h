#pragma once

#include "core/domain/condition.h"

#include <QFrame>

class QLabel;

namespace pantomo {

/// A condition's definition and a synthetic example of it.
class ConditionGuide : public QFrame {
    Q_OBJECT

public:
    explicit ConditionGuide(QWidget* parent = nullptr);

    void showCondition(const Condition& condition);

private:
    QLabel* name_;
    QLabel* definition_;
    QLabel* example_;
    QLabel* caption_;
};

} // namespace pantomo
