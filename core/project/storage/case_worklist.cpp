#include "core/project/storage/case_worklist.h"

#include "core/domain/implant_verdict.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/report_state.h"

#include <algorithm>

namespace pantomo {
namespace {

void addOnce(std::string& list, const std::string& condition) {
    if (const std::string entry = " " + condition + " ";
        condition != missingTooth && condition != implantFinding && !list.contains(entry))
        list += entry;
}

WorklistRow summarise(const std::optional<Analysis>& analysis, const Review& review) {
    WorklistRow row;
    bool pending = !analysis;
    for (const Finding& finding : analysis ? proposedFindings(*analysis) : std::vector<Finding>()) {
        pending = pending || !review.verdict(finding);
        if (review.verdict(finding) != Verdict::Absent)
            addOnce(row.predicted, finding.condition);
    }
    for (const auto& [finding, verdict] : review.verdicts)
        if (verdict == Verdict::Present)
            addOnce(row.confirmed, finding.condition);
    row.doubted = analysis && analysis->caution != Caution::None;
    if (!review.fields.empty())
        row.status = pending ? CaseStatus::InProgress : CaseStatus::Reviewed;
    else if (analysis)
        row.status = CaseStatus::NotReviewed;
    return row;
}

} // namespace

std::vector<WorklistRow> WorklistStore::rows(std::int64_t afterStamp) const {
    std::vector<WorklistRow> list;
    for (auto row = project_.database().query(
             "SELECT id, stamp, name, patient, patient_name, date, status, doubted, uncertainty, predicted, confirmed "
             "FROM worklist JOIN radiographs ON id = radiograph WHERE stamp > ? ORDER BY +id",
             afterStamp);
         row.next();)
        list.push_back({row.integer(0), row.integer(1), row.text(2), row.text(3), row.text(4), row.text(5),
                        static_cast<CaseStatus>(row.integer(6)), row.integer(7) != 0,
                        row.isNull(8) ? std::nullopt : std::optional(row.real(8)), row.text(9), row.text(10)});
    return list;
}

std::size_t WorklistStore::getRowCount() const {
    return static_cast<std::size_t>(project_.database().integer("SELECT count(*) FROM worklist").value_or(0));
}

bool WorklistStore::contains(Id radiograph) const {
    return project_.database().integer("SELECT 1 FROM worklist WHERE radiograph = ?", radiograph).has_value();
}

void WorklistStore::refresh(Id radiograph) {
    const CaseStore cases(project_);
    const ReviewStore reviews(project_);
    const auto person = reviews.leadReviewer(radiograph);
    const Review review = person ? reviews.load(radiograph, *person) : Review();
    const std::vector<Analysis> models = cases.modelLayers(radiograph);
    WorklistRow row =
        summarise(review.fields.contains(field::ownTeeth) ? reviewedTeeth(cases.radiograph(radiograph), review, models)
                                                          : cases.currentOutlines(radiograph, models),
                  review);
    if (const ReportState state = person ? loadReportState(project_, cases.radiograph(radiograph)) : ReportState();
        state.isSigned())
        row.status = state.isVerified() && state.amenders.empty() ? CaseStatus::Signed : CaseStatus::Amending;
    else if (state.submission)
        row.status = CaseStatus::Submitted;
    if (!models.empty())
        row.uncertainty = uncertaintyOf(models.back());
    project_.database().run(
        "INSERT OR REPLACE INTO worklist VALUES (?, (SELECT ifnull(max(stamp), 0) + 1 FROM worklist), ?, ?, ?, ?, ?)",
        radiograph, row.status, row.doubted, row.uncertainty, row.predicted, row.confirmed);
}

void WorklistStore::saveThumbnail(Id radiograph, Bytes jpeg) {
    project_.database().run("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", radiograph, jpeg);
}

std::vector<std::uint8_t> WorklistStore::thumbnail(Id radiograph) const {
    auto row = project_.database().query("SELECT jpeg FROM thumbnails WHERE radiograph = ?", radiograph);
    const Bytes jpeg = row.next() ? row.blob(0) : Bytes();
    return {jpeg.begin(), jpeg.end()};
}

} // namespace pantomo
