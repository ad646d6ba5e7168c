#pragma once

#include "core/stats/plan.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace pantomo {

/// The fields of an analysis plan, for the wizard and for amendments. The seed and the resamples pass through.
class PlanEditor : public QWidget {
    Q_OBJECT

public:
    PlanEditor(const AnalysisPlan& plan, double minimumCompletion, QWidget* parent = nullptr);

    /// Offers each model and each arm of `raters` for the primary comparison, and selects `primary`.
    void setComparison(const std::vector<Rater>& raters, const std::optional<PrimaryComparison>& primary);
    AnalysisPlan plan() const;
    /// From 0 to 1.
    double getMinimumCompletion() const;

private:
    int addCohort(Group group, const std::string& name);

    AnalysisPlan first_;
    std::vector<std::pair<Group, std::string>> cohorts_;
    QComboBox* firstCohort_;
    QComboBox* secondCohort_;
    QComboBox* metric_;
    QComboBox* standard_;
    QDoubleSpinBox* margin_;
    QComboBox* readerEffect_;
    QSpinBox* quorum_;
    QComboBox* ties_;
    QComboBox* kappaGroup_;
    QDoubleSpinBox* minimumPercent_;
};

} // namespace pantomo
