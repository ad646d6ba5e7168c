#include "core/ml/classical/caveats.h"

#include "core/domain/stored_text.h"

#include <ranges>

namespace pantomo::caries {

std::vector<std::string> describeCaveats(const std::vector<std::string>& caveats) {
    static const EventCatalog catalog{
        {"weights_missing", storedText("Omitted because their weights are unavailable: %1.")},
        {"encoder_overlap",
         storedText(
             "If Pantomo's encoder was trained on these radiographs' labels, its results are optimistically biased.")},
        {"training_patients", storedText("Teeth excluded because the predictor was trained on their patients: %1.")},
        {"unusable_teeth", storedText("Teeth left out as unreadable, blank or copies of others: %1.")},
        {"unknown_patients", storedText("Images of unknown patients, each counted as a patient of its own: %1. If "
                                        "several show one person, the results are optimistically biased.")},
        {"synthetic", storedText("Synthetic images: the results do not apply to real teeth.")},
        {"enriched", storedText("Enriched sample, matched by tooth type: of the %1 labelled teeth, %2 are carious. "
                                "Accuracy, PPV, NPV, F1 and MCC do not estimate performance on all of those teeth.")},
        {"incomplete_matching",
         storedText("The matching is incomplete: %1 sound teeth of the right types are lacking.")}};
    return caveats |
           std::views::transform([](const std::string& caveat) { return catalog.describe(decodeEvent(caveat)); }) |
           std::ranges::to<std::vector>();
}

} // namespace pantomo::caries
