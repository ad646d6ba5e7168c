#include "core/features/agreement/outlines/annotations.h"

#include "core/base/message.h"
#include "core/domain/review_fields.h"
#include "core/features/agreement/outlines/mask_fusion.h"
#include "core/project/storage/blind_outlining.h"
#include "core/project/storage/case_reviews.h"

#include <algorithm>
#include <ranges>

namespace pantomo {

std::vector<Annotator> listAnnotators(const Project& project) {
    std::vector<Annotator> annotators;
    for (auto row = project.database().query(
             "SELECT source, min(kind != 'person'), count(DISTINCT radiograph) FROM layers l WHERE kind = "
             "'imported_teeth' "
             "OR (SELECT max(key = ?1) AND NOT max(key = ?2) FROM revisions r JOIN revised_fields ON revision = r.id "
             "WHERE r.layer = l.id) GROUP BY source ORDER BY 2, 1",
             field::ownTeeth, field::consensus);
         row.next();)
        annotators.push_back({row.text(0), row.integer(1) != 0, static_cast<std::size_t>(row.integer(2))});
    return annotators;
}

std::vector<std::string> getDefaultAnnotators(const std::vector<Annotator>& annotators) {
    const bool hasTwoPeople = std::ranges::count(annotators, false, &Annotator::isLabelFile) >= 2;
    std::vector<std::string> names;
    for (const Annotator& annotator : annotators)
        if (!hasTwoPeople || !annotator.isLabelFile)
            names.push_back(annotator.name);
    return names;
}

std::vector<ToothCluster> clusterTeeth(std::map<std::size_t, std::vector<Tooth>> teethByAnnotator) {
    constexpr double minOverlap = 0.3;
    std::vector<std::pair<std::size_t, Tooth*>> outlines;
    for (auto& [annotator, teeth] : teethByAnnotator)
        for (Tooth& tooth : teeth)
            outlines.emplace_back(annotator, &tooth);
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    for (std::size_t first = 0; first < outlines.size(); ++first) {
        for (std::size_t second = first + 1; second < outlines.size(); ++second) {
            const Mask& firstMask = outlines[first].second->mask;
            const Mask& secondMask = outlines[second].second->mask;
            if (outlines[first].first == outlines[second].first ||
                intersection(firstMask.box(), secondMask.box()).empty())
                continue;
            if (const double shared = intersectionOverUnion(firstMask, secondMask); shared >= minOverlap)
                pairs.emplace_back(shared, first, second);
        }
    }
    std::ranges::sort(pairs, std::greater());

    auto clusterIndexes = std::views::iota(0UZ, outlines.size()) | std::ranges::to<std::vector>();
    std::vector<ToothCluster> clusters(outlines.size());
    for (std::size_t index = 0; index < outlines.size(); ++index)
        clusters[index].emplace(outlines[index].first, std::move(*outlines[index].second));
    for (const auto& [shared, first, second] : pairs) {
        const std::size_t target = clusterIndexes[first];
        const std::size_t source = clusterIndexes[second];
        if (std::ranges::any_of(std::views::keys(clusters[source]),
                                [&](std::size_t annotator) { return clusters[target].contains(annotator); }))
            continue;
        clusters[target].merge(clusters[source]);
        std::ranges::replace(clusterIndexes, source, target);
    }
    std::erase_if(clusters, [](const ToothCluster& cluster) { return cluster.empty(); });
    return clusters;
}

AnnotationLoader::AnnotationLoader(Project& project, const AnnotationSelection& selection)
    : project_(project), names_(selection.annotators), includesUnblinded_(selection.includesUnblinded) {
    const std::vector<Annotator> annotators = listAnnotators(project);
    if (names_.empty())
        names_ = getDefaultAnnotators(annotators);
    std::ranges::sort(names_);
    names_.erase(std::ranges::unique(names_).begin(), names_.end());
    for (const std::string& name : names_)
        if (!std::ranges::contains(annotators, name, &Annotator::name))
            throw Error("the project has no outlines by '%1'", name);
    if (names_.size() < 2 || names_.size() > maxAnnotatorCount)
        throw Error("agreement on outlines needs 2 to %1 annotators, and there are %2", maxAnnotatorCount,
                    names_.size());
}

std::optional<std::vector<Tooth>> AnnotationLoader::loadPerson(Id radiograph, const std::string& name) {
    const ReviewStore reviews(project_);
    // Edits after the end of blind outlining may follow a look at the others' work.
    const Review review = reviews.load(radiograph, name, getLastBlindRevision(project_).value_or(ReviewStore::newest));
    const std::string start = review.field(field::outlinedBlind);
    const bool isBlind = !start.empty() && !review.fields.contains(field::draftedBy) &&
                         !review.fields.contains(field::amendmentReason) && !review.fields.contains(field::amending);
    const auto getTeeth = [](const Review& source) {
        std::vector<Tooth> teeth;
        teeth.reserve(source.teeth.size());
        for (const auto& [id, mask] : source.teeth)
            teeth.push_back({id, mask});
        return teeth;
    };
    if (isBlind && review.fields.contains(field::outlinesFinished)) {
        ++(start == getBlindStartId(BlindStart::Model) ? counts_.blindFromModel : counts_.blindFromEmpty);
        return getTeeth(review);
    }
    const Review newest = reviews.load(radiograph, name);
    if (!newest.fields.contains(field::ownTeeth))
        return std::nullopt;
    ++(includesUnblinded_ ? counts_.unblinded : isBlind ? counts_.excludedUnfinished : counts_.excludedUnblinded);
    return includesUnblinded_ ? std::optional(getTeeth(newest)) : std::nullopt;
}

std::optional<AnnotatedRadiograph> AnnotationLoader::load(const RadiographRecord& record) {
    const CaseStore cases(project_);
    std::map<std::size_t, Layer> layerByAnnotator; // the newest
    for (const Layer& layer : cases.layers(record.id))
        if (const auto name = std::ranges::find(names_, layer.source);
            name != names_.end() && (layer.kind == LayerKind::Person || layer.kind == LayerKind::ImportedTeeth))
            layerByAnnotator[static_cast<std::size_t>(name - names_.begin())] = layer;
    if (layerByAnnotator.size() < 2)
        return std::nullopt;
    const Counts countsBefore = counts_;
    std::map<std::size_t, std::vector<Tooth>> teethByAnnotator;
    for (const auto& [annotator, layer] : layerByAnnotator) {
        if (layer.kind == LayerKind::Person) {
            if (auto teeth = loadPerson(record.id, layer.source))
                teethByAnnotator[annotator] = std::move(*teeth);
        } else if (project_.database().integer("SELECT 1 FROM numbering_doubts WHERE layer = ?", layer.id)) {
            ++counts_.excludedUnconfirmed;
        } else {
            ++counts_.imported;
            teethByAnnotator[annotator] = cases.layerTeeth(layer.id).teeth;
        }
    }
    if (teethByAnnotator.size() < 2) { // the remaining annotation is not used, but the exclusions stay counted
        counts_ = {countsBefore.blindFromEmpty, countsBefore.blindFromModel, countsBefore.unblinded,
                   countsBefore.imported,       counts_.excludedUnfinished,  counts_.excludedUnblinded,
                   counts_.excludedUnconfirmed};
        return std::nullopt;
    }
    AnnotatedRadiograph annotated{record, std::views::keys(teethByAnnotator) | std::ranges::to<std::vector>()};
    annotated.clusters = clusterTeeth(std::move(teethByAnnotator));
    return annotated;
}

} // namespace pantomo
