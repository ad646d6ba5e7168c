#include "core/features/review/tooth_edits.h"

#include "core/base/loose_text.h"
#include "core/domain/annotation.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"
#include "core/imaging/mask_image.h"

#include <algorithm>
#include <array>
#include <utility>

namespace pantomo::edits {
namespace {

cv::Point2d centreOf(int x, int y) {
    return {x + 0.5, y + 0.5};
}

const Mask& outlineOf(const Review& review, int tooth) {
    if (!review.teeth.contains(tooth))
        throw EditError("Select an outlined tooth first.");
    return review.teeth.at(tooth);
}

/// Verdicts on teeth that are not in `newIds` are dropped, except that a site stays missing.
void moveVerdicts(Review& review, const std::map<int, int>& newIds) {
    std::map<Finding, Verdict> moved;
    for (const auto& [finding, verdict] : review.verdicts) {
        if (finding.condition == missingTooth)
            moved[finding] = verdict;
        else if (newIds.contains(finding.tooth))
            moved[{newIds.at(finding.tooth), finding.condition}] = verdict;
    }
    review.verdicts = std::move(moved);
}

/// Charting whose tooth id is not in `newIds` stays at that id, unless a moved tooth takes the id; then only its note
/// is kept.
void moveCharting(Review& review, const std::map<int, int>& newIds) {
    const std::map<int, ToothCharting> chartings = readCharting(review);
    for (const auto& [tooth, charting] : chartings)
        if (newIds.contains(tooth))
            writeCharting(review, tooth, {});
    for (const auto& [oldId, newId] : newIds) {
        ToothCharting charting = chartings.contains(oldId) ? chartings.at(oldId) : ToothCharting();
        if (const std::string siteNote = readCharting(review, newId).note; !siteNote.empty())
            charting.note += (charting.note.empty() ? "" : " ") + siteNote;
        writeCharting(review, newId, charting);
    }
    for (auto [number, annotation] : readAnnotations(review))
        if (const auto newId = newIds.find(annotation.finding.tooth); newId != newIds.end()) {
            annotation.finding.tooth = newId->second;
            writeAnnotation(review, number, annotation);
        }
}

void moveTeeth(Review& review, std::map<int, int> newIds) {
    std::map<int, Mask> moved;
    std::erase_if(newIds, [&review](const auto& entry) { return !review.teeth.contains(entry.first); });
    for (auto& [id, mask] : review.teeth)
        moved[newIds.try_emplace(id, id).first->second] = std::move(mask);
    review.teeth = std::move(moved);
    // The verdict "missing" that a confirmed implant gave its site moves with the implant.
    std::vector<int> movedImplants;
    for (const auto& [oldId, newId] : newIds)
        if (oldId != newId && review.verdict({oldId, implantFinding}) == Verdict::Present) {
            review.verdicts.erase({siteOf(oldId), missingTooth});
            movedImplants.push_back(newId);
        }
    moveVerdicts(review, newIds);
    moveCharting(review, newIds);
    for (const int tooth : movedImplants)
        if (kindOf(tooth) == ToothKind::Implant)
            setVerdict(review, {tooth, implantFinding}, Verdict::Present);
}

/// The natural tooth or the implant that stands in a site.
std::optional<int> occupantOf(const Review& review, int site) {
    for (const ToothKind kind : {ToothKind::Natural, ToothKind::Implant})
        if (review.teeth.contains(toothId(site, kind)))
            return toothId(site, kind);
    return std::nullopt;
}

} // namespace

void setOutline(Review& review, int tooth, const Mask& outline) {
    if (outline.empty())
        review.teeth.erase(tooth);
    else if (review.teeth.insert_or_assign(tooth, outline).second && kindOf(tooth) == ToothKind::Implant)
        setVerdict(review, {tooth, implantFinding}, Verdict::Present);
}

void setVerdict(Review& review, const Finding& finding, std::optional<Verdict> verdict) {
    const std::optional<Verdict> previousVerdict = review.verdict(finding);
    applyPatch(review, {.verdicts = {{finding, verdict}}});
    if (finding.condition != implantFinding) {
        if (const Finding implant{finding.tooth, implantFinding};
            kindOf(finding.tooth) == ToothKind::Implant && verdict.value_or(Verdict::Absent) != Verdict::Absent &&
            !review.verdict(implant))
            setVerdict(review, implant, Verdict::Present);
        return;
    }
    const Finding missing{siteOf(finding.tooth), missingTooth};
    if (verdict == Verdict::Present && !review.teeth.contains(missing.tooth))
        review.verdicts[missing] = Verdict::Present;
    else if (previousVerdict == Verdict::Present)
        review.verdicts.erase(missing);
    if (verdict == Verdict::Absent)
        review.teeth.erase(finding.tooth);
}

void renumber(Review& review, int tooth, int newId) {
    outlineOf(review, tooth);
    if (!isToothId(newId))
        throw EditError("%1 is not an FDI tooth number.", newId);
    moveTeeth(review, {{tooth, newId}, {newId, tooth}});
    if (kindOf(newId) == ToothKind::Implant && newId != tooth)
        setVerdict(review, {newId, implantFinding}, Verdict::Present);
}

void shiftRun(Review& review, int tooth, int direction) {
    outlineOf(review, tooth);
    std::map<int, int> newIds;
    for (std::optional<int> pushed = tooth; pushed;) {
        const auto site = siteBeside(siteOf(*pushed), direction);
        if (!site)
            throw EditError("There is no gap on that side to shift the teeth into.");
        const int id = newIds[*pushed] = toothId(*site, kindOf(*pushed));
        pushed = review.teeth.contains(id)                   ? id
                 : kindOf(tooth) == ToothKind::Supernumerary ? std::nullopt
                                                             : occupantOf(review, *site);
    }
    moveTeeth(review, newIds);
}

int split(Review& review, int tooth, cv::Point2d from, cv::Point2d to) {
    const Mask whole = outlineOf(review, tooth);
    const auto part = [&](bool side) {
        return maskWhere(whole.box(), [&](int x, int y) {
            return whole.contains(x, y) && ((to - from).cross(centreOf(x, y) - from) > 0) == side;
        });
    };
    std::array parts = {part(true), part(false)};
    if (parts[0].empty() || parts[1].empty())
        throw EditError("Draw the line right across the selected tooth.");
    std::ranges::sort(parts, {}, [](const Mask& mask) { return mask.box().x + mask.box().right(); });

    int newId = toothId(siteOf(tooth), ToothKind::Supernumerary);
    std::size_t leaving = parts[0].area() < parts[1].area() ? 0 : 1;
    const int distal = fdi::isPatientRight(siteOf(tooth)) ? -1 : 1;
    for (const int direction : {distal, -distal}) { // the last wins: a gap in front is likelier than one behind
        if (const auto site = siteBeside(siteOf(tooth), direction); site && !occupantOf(review, *site)) {
            newId = *site;
            leaving = direction < 0 ? 0 : 1;
        }
    }
    if (review.teeth.contains(newId))
        throw EditError("No number is free beside this tooth. Shift or renumber its neighbours first.");
    review.teeth[newId] = parts.at(leaving);
    review.teeth[tooth] = parts.at(1 - leaving);
    return newId;
}

void merge(Review& review, int tooth, int other) {
    const Mask& first = outlineOf(review, tooth);
    const Mask& second = outlineOf(review, other);
    if (tooth == other)
        throw EditError("A tooth cannot be merged with itself.");
    review.teeth[tooth] = united(first, second);
    review.teeth.erase(other);
    ToothCharting charting = readCharting(review, tooth);
    const ToothCharting otherCharting = readCharting(review, other);
    if (charting == ToothCharting())
        charting = otherCharting;
    else if (!otherCharting.note.empty())
        charting.note += (charting.note.empty() ? "" : " ") + otherCharting.note;
    writeCharting(review, tooth, charting);
    writeCharting(review, other, {});
    for (const auto& [finding, verdict] : std::map(review.verdicts))
        if (const Finding kept{tooth, finding.condition};
            finding.tooth == other && verdict != Verdict::Absent && review.verdict(kept) != Verdict::Present)
            review.verdicts[kept] = verdict;
}

void adoptTeeth(Review& review, const std::vector<Tooth>& teeth) {
    std::vector<Tooth> old;
    for (auto& [id, mask] : std::exchange(review.teeth, {}))
        old.push_back({id, std::move(mask)});
    for (const Tooth& tooth : teeth)
        review.teeth[tooth.number] = tooth.mask;
    const std::map<int, int> newIds = matchTeeth(old, teeth);
    moveVerdicts(review, newIds);
    moveCharting(review, newIds);
}

std::string parseSurfaces(std::string_view letters) {
    constexpr std::string_view acceptedLetters = "MODBLIPVFmodblipvf";
    constexpr std::string_view storedLetters = "MODBLOLBBMODBLOLBB";
    if (letters.find_first_not_of(acceptedLetters) != std::string_view::npos)
        throw EditError("'%1' is not a list of surfaces; use the letters M, O, D, B and L.", letters);
    std::string surfaces(surfaceLetters);
    std::erase_if(surfaces, [&](char surface) {
        return std::ranges::none_of(
            letters, [&](char letter) { return storedLetters[acceptedLetters.find(letter)] == surface; });
    });
    return surfaces;
}

int chartTooth(Review& review, int tooth, ToothCharting charting) {
    const bool replacesTooth = charting.prosthesis == Prosthesis::Pontic || charting.prosthesis == Prosthesis::Implant;
    if (replacesTooth && kindOf(tooth) != ToothKind::Natural)
        throw EditError("Only the site of a natural tooth can be charted as a pontic or an implant.");
    if (charting.prosthesis == Prosthesis::BridgeAbutment && !review.teeth.contains(tooth))
        throw EditError("A bridge abutment needs an outlined tooth or implant.");
    if (charting.prosthesis == Prosthesis::Implant && review.teeth.contains(tooth)) {
        const int implant = toothId(tooth, ToothKind::Implant);
        if (review.teeth.contains(implant))
            throw EditError("An implant is already outlined at this site.");
        renumber(review, tooth, implant);
        std::erase_if(review.verdicts, [implant](const auto& entry) { return entry.first.tooth == implant; });
        setVerdict(review, {implant, implantFinding}, Verdict::Present);
        writeCharting(review, implant, {.note = charting.note});
        return implant;
    }
    if (replacesTooth) {
        review.teeth.erase(tooth);
        review.verdicts[{tooth, missingTooth}] = Verdict::Present;
    }
    const ToothCharting previous = readCharting(review, tooth);
    const auto confirm = [&](const char* condition, bool isGiven, bool hasChanged) {
        if (const Finding finding{tooth, condition};
            isGiven && hasChanged && review.verdict(finding) != Verdict::Unsure)
            review.verdicts[finding] = Verdict::Present;
    };
    confirm(charted::caries, charting.caries != SurfaceLesion(), charting.caries != previous.caries);
    confirm(charted::filling, charting.filling != SurfaceLesion(), charting.filling != previous.filling);
    confirm(charted::boneLoss,
            charting.mesialBone != BoneLevel::Unspecified || charting.distalBone != BoneLevel::Unspecified,
            charting.mesialBone != previous.mesialBone || charting.distalBone != previous.distalBone);
    if (kindOf(tooth) == ToothKind::Implant && charting != previous && !review.verdict({tooth, implantFinding}))
        setVerdict(review, {tooth, implantFinding}, Verdict::Present);
    charting.note = std::string(trimmed(charting.note));
    writeCharting(review, tooth, charting);
    return tooth;
}

void dropOrphanedEntries(Review& review) {
    std::erase_if(review.verdicts, [&review](const auto& entry) {
        const auto& [tooth, condition] = entry.first;
        return review.teeth.contains(tooth) == (condition == missingTooth) ||
               (condition == implantFinding && kindOf(tooth) != ToothKind::Implant);
    });
    for (auto [tooth, charting] : readCharting(review)) {
        const auto isReported = [&](const char* condition) {
            return review.verdict({tooth, condition}).value_or(Verdict::Absent) != Verdict::Absent;
        };
        const bool replacesTooth =
            charting.prosthesis == Prosthesis::Pontic || charting.prosthesis == Prosthesis::Implant;
        if (replacesTooth ? !isReported(missingTooth) : !review.teeth.contains(tooth))
            charting.prosthesis = Prosthesis::None;
        if (!review.teeth.contains(tooth) || fdi::position(siteOf(tooth)) != 8) {
            charting.angulation = Angulation::Unspecified;
            charting.canal = CanalRelation::Unspecified;
        }
        if (!isReported(charted::caries))
            charting.caries = {};
        if (!isReported(charted::filling))
            charting.filling = {};
        if (!isReported(charted::boneLoss))
            charting.mesialBone = charting.distalBone = BoneLevel::Unspecified;
        writeCharting(review, tooth, charting);
    }
}

Mask stroked(const Mask& mask, cv::Point2d from, cv::Point2d to, double radius, bool add, cv::Size image) {
    const cv::Rect2d span(from, to);
    const Box reach = intersection({cvFloor(span.x - radius), cvFloor(span.y - radius),
                                    cvCeil(span.width + 2 * radius) + 1, cvCeil(span.height + 2 * radius) + 1},
                                   {0, 0, image.width, image.height});
    const cv::Point2d along = to - from;
    const double squaredLength = std::max(along.dot(along), 1e-9);
    const auto covers = [&](cv::Point2d point) {
        const cv::Point2d off = point - from - along * std::clamp((point - from).dot(along) / squaredLength, 0.0, 1.0);
        return off.dot(off) <= radius * radius;
    };
    return maskWhere(add ? enclosure(mask.box(), reach) : mask.box(), [&](int x, int y) {
        return reach.contains(x, y) && covers(centreOf(x, y)) ? add : mask.contains(x, y);
    });
}

} // namespace pantomo::edits
