#include "core/ml/inference/tooth_corrections.h"

namespace pantomo::ml {

void removePontics(Analysis& analysis) {
    constexpr double maxCrownFraction = 0.8;
    std::erase_if(analysis.teeth, [](const Tooth& tooth) {
        const Prediction* crown = tooth.prediction("crown");
        return crown != nullptr && static_cast<double>(overlap(crown->outline, tooth.mask)) >
                                       maxCrownFraction * static_cast<double>(tooth.mask.area());
    });
}

void removeRetentionInChildren(Analysis& analysis) {
    if (analysis.caution == Caution::MixedDentition)
        for (Tooth& tooth : analysis.teeth)
            std::erase_if(tooth.predictions,
                          [](const Prediction& each) { return each.condition == "prolonged_retention"; });
}

} // namespace pantomo::ml
