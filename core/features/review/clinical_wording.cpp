#include "core/features/review/clinical_wording.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"
#include "core/features/review/report_lines.h"

namespace pantomo {
namespace {

std::vector<std::string> describeLesionDetails(const SurfaceLesion& lesion, int tooth) {
    std::vector<std::string> details;
    for (const char letter : lesion.surfaces)
        details.push_back(describeSurface(letter, tooth));
    details.push_back(describe(lesion.depth));
    return details;
}

std::vector<std::string> describeBoneLevels(const ToothCharting& charting, int tooth) {
    const auto describeLevel = [tooth](BoneLevel level) {
        if (kindOf(tooth) != ToothKind::Implant)
            return describe(level);
        return level == BoneLevel::CoronalThird  ? message("to the coronal third of the implant")
               : level == BoneLevel::MiddleThird ? message("to the middle third of the implant")
                                                 : message("to the apical third of the implant");
    };
    if (charting.mesialBone == charting.distalBone && charting.mesialBone != BoneLevel::Unspecified)
        return {message("mesially and distally %1", describeLevel(charting.mesialBone))};
    std::vector<std::string> details;
    if (charting.mesialBone != BoneLevel::Unspecified)
        details.push_back(message("mesially %1", describeLevel(charting.mesialBone)));
    if (charting.distalBone != BoneLevel::Unspecified)
        details.push_back(message("distally %1", describeLevel(charting.distalBone)));
    return details;
}

/// Disease first, then eruption, then treatment; conditions that a project added come between the last two.
int getReportRank(std::string_view condition) {
    static const std::vector<std::string_view> leading = {"root_fragment",           "caries",
                                                          "coronal_destruction",     "periapical_rarefaction",
                                                          "widened_apical_space",    "bone_loss",
                                                          "trabecular_modification", "idiopathic_osteosclerosis",
                                                          "included_impacted",       "unfavorable_eruption",
                                                          "prolonged_retention"};
    static const std::vector<std::string_view> trailing = {
        "endodontic_treatment", "unfilled_root_canal", "metallic_core", "crown", "extensive_restoration", "filling"};
    const auto position = std::ranges::find(trailing, condition);
    return static_cast<int>(position == trailing.end() ? std::ranges::find(leading, condition) - leading.begin()
                                                       : std::ssize(leading) + 1 + (position - trailing.begin()));
}

} // namespace

std::string toUpperInitial(std::string_view text) {
    const QString whole = toQt(text);
    return (whole.left(1).toUpper() + whole.mid(1)).toStdString();
}

bool isTreatment(std::string_view condition) {
    constexpr std::array<std::string_view, 6> treatments = {
        implantFinding, "endodontic_treatment", "metallic_core", "crown", "filling", "extensive_restoration"};
    return std::ranges::contains(treatments, condition);
}

bool isLesion(std::string_view condition) {
    constexpr std::array<std::string_view, 3> positions = {"included_impacted", "unfavorable_eruption",
                                                           "prolonged_retention"};
    return !isTreatment(condition) && !std::ranges::contains(positions, condition);
}

std::string getClinicalTerm(std::string_view condition, const std::vector<Condition>& conditions) {
    if (condition == "included_impacted")
        return message("impaction");
    if (condition == "periapical_rarefaction")
        return message("periapical radiolucency");
    if (condition == "unfilled_root_canal")
        return message("incomplete root canal filling");
    if (condition == "metallic_core")
        return message("metal post");
    if (condition == "root_fragment")
        return message("retained root");
    if (condition == "widened_apical_space")
        return message("widened apical periodontal ligament space");
    if (condition == "trabecular_modification")
        return message("altered trabecular pattern");
    if (condition == charted::boneLoss)
        return message("alveolar bone loss");
    if (condition == missingTooth)
        return message("missing tooth");
    if (condition == implantFinding)
        return message("implant");
    return toLowerInitial(nameOf(condition, conditions));
}

std::string describeFinding(const Finding& finding, const ToothCharting& charting,
                            const std::vector<Condition>& conditions) {
    std::vector<std::string> details;
    if (finding.condition == charted::caries)
        details = describeLesionDetails(charting.caries, finding.tooth);
    if (finding.condition == charted::filling)
        details = describeLesionDetails(charting.filling, finding.tooth);
    if (finding.condition == charted::boneLoss)
        details = describeBoneLevels(charting, finding.tooth);
    std::erase(details, "");
    const std::string term = getClinicalTerm(finding.condition, conditions);
    return details.empty() ? term : term + " (" + joined(details) + ")";
}

std::string describeToothFindings(const Review& review, int tooth, const std::vector<Condition>& conditions) {
    const ToothCharting charting = readCharting(review, tooth);
    std::multimap<int, std::string> rankedPhrases;
    for (const auto& [finding, verdict] : review.verdicts) {
        if (finding.tooth != tooth || verdict == Verdict::Absent || finding.condition == implantFinding ||
            (finding.condition == missingTooth && verdict == Verdict::Present))
            continue;
        const std::string phrase = describeFinding(finding, charting, conditions);
        rankedPhrases.emplace(getReportRank(finding.condition),
                              verdict == Verdict::Unsure ? message("possible %1", phrase) : phrase);
    }
    std::vector<std::string> phrases = rankedPhrases | std::views::values | std::ranges::to<std::vector>();
    phrases.insert(phrases.end(), {describe(charting.angulation), describe(charting.canal)});
    if (charting.prosthesis != Prosthesis::Implant || !charting.note.empty()) // the dentition lines list implants
        phrases.push_back(describe(charting.prosthesis));
    std::erase(phrases, "");
    std::vector<std::string> sentences;
    if (!phrases.empty())
        sentences.push_back(toUpperInitial(joined(phrases, "; ")) + ".");
    if (!charting.note.empty())
        sentences.push_back(charting.note);
    return joined(sentences, " ");
}

} // namespace pantomo
