#include "core/features/agreement/outlines/consensus.h"

#include "core/base/message.h"
#include "core/domain/log_event.h"
#include "core/domain/tooth_matching.h"
#include "core/features/agreement/outlines/mask_fusion.h"
#include "core/project/storage/blind_outlining.h"
#include "core/project/storage/case_reviews.h"

#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

std::optional<int> chooseNumber(const ToothCluster& cluster, std::optional<std::size_t> tieBreaker) {
    for (const Tooth& tooth : std::views::values(cluster))
        if (2 * std::ranges::count(std::views::values(cluster), tooth.number, &Tooth::number) > std::ssize(cluster))
            return tooth.number;
    return tieBreaker.and_then([&cluster](std::size_t annotator) {
        return cluster.contains(annotator) ? std::optional(cluster.at(annotator).number) : std::nullopt;
    });
}

Mask fuseCluster(const ToothCluster& cluster, const RadiographRecord& record, FusionMethod method,
                 std::optional<std::size_t> tieBreaker) {
    std::vector<Mask> masks;
    std::optional<std::size_t> tieBreakerIndex;
    for (const auto& [annotator, tooth] : cluster) {
        if (annotator == tieBreaker)
            tieBreakerIndex = masks.size();
        masks.push_back(tooth.mask);
    }
    return method == FusionMethod::Majority
               ? fuseByMajority(masks, tieBreakerIndex)
               : fuseByStaple(masks, getStapleRegion(masks, record.width, record.height)).mask;
}

/// The consensus becomes the lead review, so the verdicts of the former lead move to the matching consensus teeth.
std::map<Finding, Verdict> carryOverVerdicts(Project& project, const RadiographRecord& record,
                                             const std::vector<Tooth>& teeth) {
    const ReviewStore reviews(project);
    const auto lead = reviews.leadReviewer(record.id);
    const Review review = lead ? reviews.load(record.id, *lead) : Review();
    const std::map<int, int> numbers = matchTeeth(reviewedTeeth(record, review, {}).teeth, teeth);
    std::map<Finding, Verdict> verdicts;
    for (const auto& [finding, verdict] : review.verdicts) {
        if (finding.condition == missingTooth) {
            if (!std::ranges::contains(teeth, finding.tooth, &Tooth::number))
                verdicts[finding] = verdict;
        } else if (numbers.contains(finding.tooth)) {
            verdicts[{numbers.at(finding.tooth), finding.condition}] = verdict;
        }
    }
    return verdicts;
}

void saveConsensusLayer(Project& project, const RadiographRecord& record, const std::vector<Tooth>& teeth,
                        FusionMethod method) {
    ReviewStore reviews(project);
    Review review{
        .verdicts = carryOverVerdicts(project, record, teeth),
        .fields = {{field::ownTeeth, "1"}, {field::consensus, method == FusionMethod::Staple ? "staple" : "majority"}}};
    for (const Tooth& tooth : teeth)
        review.teeth[tooth.number] = tooth.mask;
    ReviewPatch patch = difference(reviews.load(record.id, consensusReader), review);
    // Only a revision with teeth makes its layer the current one.
    if (!teeth.empty())
        patch.teeth[teeth.front().number] = teeth.front().mask;
    reviews.append(record.id, consensusReader, encodeEvent(makeEvent("consensus")), patch);
}

} // namespace

Consensus buildConsensus(const AnnotatedRadiograph& radiograph, FusionMethod method,
                         std::optional<std::size_t> tieBreaker) {
    if (tieBreaker && !std::ranges::contains(radiograph.annotators, *tieBreaker))
        tieBreaker.reset();
    Consensus consensus;
    std::map<int, int> toothCountByNumber;
    for (const ToothCluster& cluster : radiograph.clusters) {
        const bool isTie = 2 * cluster.size() == radiograph.annotators.size();
        if (2 * cluster.size() < radiograph.annotators.size() ||
            (isTie && tieBreaker && !cluster.contains(tieBreaker.value_or(0))))
            continue;
        const auto number = isTie && !tieBreaker ? std::nullopt : chooseNumber(cluster, tieBreaker);
        Mask mask = number ? fuseCluster(cluster, radiograph.record, method, tieBreaker) : Mask();
        if (!number || mask.empty()) {
            ++consensus.unresolvedCount;
            continue;
        }
        consensus.teeth.push_back({*number, std::move(mask)});
        ++toothCountByNumber[*number];
    }
    consensus.unresolvedCount +=
        std::erase_if(consensus.teeth, [&](const Tooth& tooth) { return toothCountByNumber[tooth.number] > 1; });
    std::ranges::sort(consensus.teeth, {}, &Tooth::number);
    return consensus;
}

ImportSummary saveConsensus(Project& project, const ConsensusRequest& request, const Progress& progress) {
    using Unit = ImportSummary::Unit;
    using Outcome = ImportSummary::Outcome;
    AnnotationLoader loader(project, request.selection);
    std::optional<std::size_t> tieBreaker;
    if (!request.tieBreaker.empty()) {
        const auto found = std::ranges::find(loader.getAnnotators(), request.tieBreaker);
        if (found == loader.getAnnotators().end())
            throw Error("the tie-breaker '%1' is not one of the selected annotators", request.tieBreaker);
        tieBreaker = found - loader.getAnnotators().begin();
    }
    ImportSummary summary;
    const std::vector<RadiographRecord> records = CaseStore(project).radiographs();
    for (std::size_t index = 0; index < records.size(); ++index) {
        progress(index, records.size());
        const RadiographRecord& record = records[index];
        const auto radiograph = loader.load(record);
        if (!radiograph) {
            summary.add(Unit::Radiograph, Outcome::Skipped, message("fewer than two usable annotations"), record.name);
            continue;
        }
        const Consensus consensus = buildConsensus(*radiograph, request.method, tieBreaker);
        Transaction transaction(project.database());
        if (std::ranges::any_of(ReviewStore(project).history(record.id), &Revision::signs)) {
            summary.add(Unit::Radiograph, Outcome::Skipped, message("its report is signed"), record.name);
        } else if (consensus.unresolvedCount > 0) {
            summary.add(Unit::Radiograph, Outcome::Skipped,
                        message("a tooth or its number has no majority; add an annotator or choose a tie-breaker"),
                        record.name);
        } else if (consensus.teeth.empty()) {
            summary.add(Unit::Radiograph, Outcome::Skipped, message("it has no teeth"), record.name);
        } else {
            saveConsensusLayer(project, record, consensus.teeth, request.method);
            summary.addImported(Unit::Radiograph);
            summary.addImported(Unit::Tooth, consensus.teeth.size());
        }
        transaction.commit();
    }
    progress(records.size(), records.size());
    return summary;
}

} // namespace pantomo
