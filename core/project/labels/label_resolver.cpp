#include "core/project/labels/label_resolver.h"

#include "core/domain/condition.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_matching.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/numbering_doubts.h"
#include "core/project/storage/report_store.h"

#include <algorithm>

namespace pantomo {
namespace {

std::set<std::string> readConditionIds(Statement rows) {
    std::set<std::string> ids;
    while (rows.next())
        ids.insert(rows.text(0));
    return ids;
}

/// Extraction covers the built-in conditions and those that a project's lexicon or phrase decisions add. A finding
/// without a tooth leaves its condition unknown for all unlisted teeth.
std::set<std::string> getReportCoverage(Project& project, Id radiograph) {
    std::set<std::string> coverage = readConditionIds(
        project.database().query("SELECT DISTINCT condition FROM report_phrases WHERE condition != ''"));
    for (const Condition& condition : builtInConditions())
        coverage.insert(condition.id);
    const ReportStore reports(project);
    for (const ReportRecord& report : reports.reportsOf(radiograph))
        for (const ReportLabel& label : reports.labels(report.id))
            if (label.tooth == 0 && label.state != ReportLabel::State::Rejected)
                coverage.erase(label.condition);
    return coverage;
}

} // namespace

std::optional<bool> SourceLabels::getAnswer(int tooth, const std::string& condition) const {
    const bool isListed = std::ranges::any_of(
        present, [&](const ToothLabel& label) { return label.tooth == tooth && label.condition == condition; });
    return isListed || complete.contains(condition) ? std::optional(isListed) : std::nullopt;
}

SourceLabels loadSourceLabels(Project& project, Id radiograph, LabelSource source) {
    auto present = CaseStore(project).labels(radiograph, source);
    if (!present)
        return {};
    if (source == LabelSource::Report)
        return {std::move(*present), getReportCoverage(project, radiograph)};
    return {std::move(*present),
            readConditionIds(project.database().query("SELECT condition FROM label_coverage WHERE layer = (SELECT "
                                                      "max(id) FROM layers WHERE radiograph = ? AND kind = 'imported')",
                                                      radiograph))};
}

bool hasTrustedTeeth(Project& project, Id radiograph) {
    if (hasUnconfirmedNumbering(project, radiograph))
        return false;
    const CaseStore cases(project);
    const std::vector<Layer> layers = cases.layers(radiograph);
    if (std::ranges::contains(layers, LayerKind::ImportedTeeth, &Layer::kind))
        return true;
    const ReviewStore reviews(project);
    const auto person = reviews.lastToOutline(radiograph);
    if (!person)
        return false;
    const Review review = reviews.load(radiograph, *person);
    const auto isUneditedCopy = [&](const Layer& layer) {
        if (layer.kind != LayerKind::Model && layer.kind != LayerKind::OutsideModel)
            return false;
        std::map<int, Mask> masks;
        for (Tooth& tooth : cases.layerTeeth(layer.id).teeth)
            masks[tooth.number] = std::move(tooth.mask);
        return masks == review.teeth;
    };
    return !review.field(field::signedOff).empty() || std::ranges::none_of(layers, isUneditedCopy);
}

std::optional<bool> ResolvedLabels::get(int tooth, const std::string& condition) const {
    const auto labels = teeth_.find(tooth);
    if (labels == teeth_.end() || !labels->second.contains(condition))
        return std::nullopt;
    return labels->second.at(condition);
}

ResolvedLabels::ToothLabels ResolvedLabels::getTooth(int tooth) const {
    return teeth_.contains(tooth) ? teeth_.at(tooth) : ToothLabels();
}

void ResolvedLabels::set(int tooth, const std::string& condition, std::optional<bool> isPresent) {
    ToothLabels& labels = teeth_[tooth];
    if (isPresent)
        labels[condition] = *isPresent;
    else
        labels.erase(condition);
    if (labels.empty())
        teeth_.erase(tooth);
}

LabelResolver::LabelResolver(Project& project, LabelLayers layers) : project_(project), layers_(layers) {
    for (const auto& [source, kind] : {std::pair(LabelSource::Report, "report"), {LabelSource::Imported, "imported"}})
        listedConditions_[source] =
            readConditionIds(project.database().query("SELECT DISTINCT condition FROM labels WHERE layer IN (SELECT "
                                                      "max(id) FROM layers WHERE kind = ? GROUP BY radiograph)",
                                                      std::string_view(kind)));
}

ResolvedLabels LabelResolver::resolve(const RadiographRecord& record, const Analysis& analysis) const {
    ResolvedLabels labels;
    if (hasUnconfirmedNumbering(project_, record.id))
        return labels;
    // A report identifies teeth only by number, so it cannot label an analysis whose numbering is in doubt.
    const bool isNumberingInDoubt = analysis.caution != Caution::None || record.mirrored;
    if (layers_.report && (!isNumberingInDoubt || hasTrustedTeeth(project_, record.id)))
        applySource(LabelSource::Report, record.id, analysis, labels);
    if (layers_.imported)
        applySource(LabelSource::Imported, record.id, analysis, labels);
    if (layers_.reviewed) {
        applyConsensus(record.id, analysis, labels);
        applyVerdicts(record, analysis, labels);
    }
    return labels;
}

void LabelResolver::applySource(LabelSource source, Id radiograph, const Analysis& analysis,
                                ResolvedLabels& labels) const {
    const std::set<std::string>& listedConditions = listedConditions_.at(source);
    if (listedConditions.empty())
        return;
    const SourceLabels sourceLabels = loadSourceLabels(project_, radiograph, source);
    for (const std::string& condition : sourceLabels.complete)
        if (listedConditions.contains(condition))
            for (const Tooth& tooth : analysis.teeth)
                labels.set(tooth.number, condition, false);
    for (const ToothLabel& label : sourceLabels.present)
        labels.set(label.tooth, label.condition, true);
}

// A label follows its tooth's box through renumbering, and lapses when the radiograph is flipped or turned. Cases of
// format 1 have no box, and are matched by number. The most recently published label counts.
void LabelResolver::applyConsensus(Id radiograph, const Analysis& analysis, ResolvedLabels& labels) const {
    const auto getArea = [](const Box& box) { return box.empty() ? 0.0 : static_cast<double>(box.width) * box.height; };
    for (auto row = project_.database().query(
             "SELECT c.tooth, c.x, c.y, c.width, c.height, condition, present FROM study_cases c "
             "JOIN study_labels l ON l.study_case = c.id JOIN radiographs r ON r.id = c.radiograph "
             "WHERE r.id = ? AND r.file = c.radiograph_file ORDER BY l.id",
             radiograph);
         row.next();) {
        const Box box{row.smallInteger(1), row.smallInteger(2), row.smallInteger(3), row.smallInteger(4)};
        const Tooth* match = box.empty() ? findTooth(analysis, row.smallInteger(0)) : nullptr;
        double bestOverlap = 0.5;
        for (const Tooth& tooth : analysis.teeth) {
            const double sharedArea = getArea(intersection(box, tooth.mask.box()));
            const double unionArea = getArea(box) + getArea(tooth.mask.box()) - sharedArea;
            if (sharedArea > bestOverlap * unionArea) {
                bestOverlap = sharedArea / unionArea;
                match = &tooth;
            }
        }
        if (match != nullptr)
            labels.set(match->number, row.text(5), row.integer(6) != 0);
    }
}

void LabelResolver::applyVerdicts(const RadiographRecord& record, const Analysis& analysis,
                                  ResolvedLabels& labels) const {
    const ReviewStore reviews(project_);
    const auto person = reviews.leadReviewer(record.id);
    if (!person)
        return;
    const Review review = reviews.load(record.id, *person);
    const bool hasOwnTeeth = !review.field(field::ownTeeth).empty();
    const std::map<int, int> currentNumbers =
        matchTeeth(hasOwnTeeth ? reviewedTeeth(record, review, {}).teeth : analysis.teeth, analysis.teeth);
    for (const auto& [finding, verdict] : review.verdicts)
        if (currentNumbers.contains(finding.tooth) && finding.condition != missingTooth &&
            finding.condition != implantFinding)
            labels.set(currentNumbers.at(finding.tooth), finding.condition,
                       verdict == Verdict::Unsure ? std::nullopt : std::optional(verdict == Verdict::Present));
}

} // namespace pantomo
