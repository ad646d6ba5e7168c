#pragma once

#include "core/ml/classical/evaluation.h"
#include "core/stats/confusion.h"
#include "core/stats/estimate.h"
#include "core/stats/roc.h"

#include "core/base/progress.h"
#include <array>

namespace pantomo::caries {

enum Measure { Accuracy, Sensitivity, Specificity, Ppv, Npv, F1, Auc, Mcc, measureCount };

/// In the order of Measure, as JSON and CSV spell them.
const std::vector<std::string>& measureIds();
std::string describe(Measure measure);

/// Empty where a figure is undefined.
using Figures = std::array<std::optional<double>, measureCount>;

/// How one method did.
struct Performance {
    Method method;
    Confusion table; ///< summed over the folds
    std::vector<Figures> folds;
    std::vector<RocCurve> curves; ///< of each fold; without points if it has one class
    /// Over the folds in which the figure is defined, with 95% intervals from resampling the patients.
    std::array<Estimate, measureCount> means;
    /// For fused features: by how much the means exceed those of the deep features alone, on the same resamples.
    std::array<Estimate, measureCount> gains;
};

struct Summary {
    Evaluation evaluation;
    std::vector<Performance> performances; ///< one for each of its methods

    std::vector<const Performance*> withRole(Method::Role role) const;
    /// In the user's language.
    std::vector<std::string> caveats() const;
};

Summary summarise(Evaluation evaluation, const Progress& progress = noProgress);

/// The method that stands for a run: the best in training, or the saved predictor.
const Method& mainMethod(const Summary& summary);
/// The places of the teeth that it called wrongly: missed caries and then false calls, the surest of each first.
std::vector<std::size_t> mistakes(const Summary& summary);

/// The curves' mean sensitivity at 101 false positive rates, after a first point at (0, 0).
std::vector<RocPoint> meanCurve(const std::vector<RocCurve>& curves);

/// The method's name in tables and charts.
std::string describe(const Method& method);

} // namespace pantomo::caries
