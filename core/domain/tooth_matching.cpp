#include "core/domain/tooth_matching.h"

#include "core/base/ids.h"
#include "core/domain/tooth_id.h"

#include <algorithm>
#include <set>

namespace pantomo {

const Tooth* findTooth(const Analysis& analysis, int id) {
    const auto found = std::ranges::find(analysis.teeth, id, &Tooth::number);
    return found == analysis.teeth.end() ? nullptr : &*found;
}

std::map<int, int> matchTeeth(const std::vector<Tooth>& from, const std::vector<Tooth>& to) {
    // Low enough for a tooth whose outline was half wrong, and above what crowded neighbours share.
    constexpr double leastOverlap = 0.3;
    std::vector<std::tuple<double, int, int>> pairs;
    for (const Tooth& tooth : from) {
        if (const auto same = std::ranges::find(to, tooth.mask, &Tooth::mask); same != to.end()) {
            pairs.emplace_back(1, tooth.number, same->number);
            continue;
        }
        for (const Tooth& other : to)
            if (const double shared = intersectionOverUnion(tooth.mask, other.mask); shared >= leastOverlap)
                pairs.emplace_back(shared, tooth.number, other.number);
    }
    std::ranges::sort(pairs, std::greater());
    std::map<int, int> matches;
    std::set<int> taken;
    for (const auto& [shared, source, target] : pairs)
        if (!matches.contains(source) && taken.insert(target).second)
            matches[source] = target;
    return matches;
}

void attachPredictions(Analysis& analysis, const std::vector<Analysis>& modelLayers) {
    std::vector<std::string> sources;
    for (const Analysis& layer : modelLayers) {
        bool used = false;
        const std::map<int, int> matches = matchTeeth(analysis.teeth, layer.teeth);
        for (Tooth& tooth : analysis.teeth) {
            if (!matches.contains(tooth.number) || kindOf(tooth.number) == ToothKind::Implant)
                continue;
            for (const Prediction& prediction : findTooth(layer, matches.at(tooth.number))->predictions) {
                if (tooth.prediction(prediction.condition) == nullptr) {
                    tooth.predictions.push_back(prediction);
                    used = true;
                }
            }
        }
        // The first layer may be the analysis itself, whose predictions it has already.
        if (used || (&layer == modelLayers.data() && layer.model == analysis.model))
            sources.push_back(layer.model);
    }
    analysis.model = sources.empty() && !modelLayers.empty() ? modelLayers.back().model : joined(sources, " + ");
}

} // namespace pantomo
