#include "core/project/storage/review_transform.h"

#include "core/base/message.h"
#include "core/domain/annotation.h"
#include "core/domain/charting.h"
#include "core/domain/log_event.h"
#include "core/domain/review_fields.h"
#include "core/project/storage/case_masks.h"
#include "core/project/storage/report_state.h"
#include <ranges>

namespace pantomo {
namespace {

using ToothRenumbering = std::function<int(int)>;

/// The entry of Review::fields with its tooth ids renumbered and, if `transform` is given, its points transformed.
std::pair<std::string, std::optional<std::string>> transformField(const std::string& key,
                                                                  const std::optional<std::string>& value,
                                                                  const ToothRenumbering& renumber,
                                                                  const ReviewTransform* transform) {
    if (const auto tooth = getChartedTooth(key))
        return {replaceChartedTooth(key, renumber(*tooth)), value};
    auto annotation = value && isAnnotationKey(key) ? decodeAnnotation(*value) : std::nullopt;
    if (!annotation)
        return {key, value};
    if (annotation->finding.tooth != 0)
        annotation->finding.tooth = renumber(annotation->finding.tooth);
    if (transform != nullptr)
        for (ImagePoint& point : annotation->points)
            std::tie(point.x, point.y) = transform->transformPoint(point.x, point.y);
    return {key, encodeAnnotation(*annotation)};
}

/// Rows are deleted and inserted again, because renumbering them one by one would collide in the primary keys.
void rewriteRevision(Database& database, Id revision, const ReviewTransform& transform,
                     const ToothRenumbering& renumber) {
    ReviewPatch patch;
    for (auto row = database.query("SELECT tooth, runs FROM revised_teeth WHERE revision = ?", revision); row.next();)
        patch.teeth[renumber(row.smallInteger(0))] =
            row.isNull(1) ? std::nullopt
                          : std::optional(transform.transformMask(
                                maskFromBlob(row.blob(1), transform.oldWidth, transform.oldHeight)));
    for (auto row =
             database.query("SELECT tooth, condition, verdict FROM revised_verdicts WHERE revision = ?", revision);
         row.next();)
        patch.verdicts[{renumber(row.smallInteger(0)), row.text(1)}] =
            row.isNull(2) ? std::nullopt : std::optional(verdictFromId(row.text(2)));
    for (auto row = database.query("SELECT key, value FROM revised_fields WHERE revision = ?", revision); row.next();)
        patch.fields.insert(transformField(row.text(0), row.isNull(1) ? std::nullopt : std::optional(row.text(1)),
                                           renumber, &transform));
    for (const std::string table : {"revised_teeth", "revised_verdicts", "revised_fields"})
        database.run("DELETE FROM " + table + " WHERE revision = ?", revision);
    insertRevisionRows(database, revision, patch, transform.newWidth, transform.newHeight);
}

Review renumberReview(const Review& review, const ToothRenumbering& renumber) {
    Review renumbered;
    for (const auto& [tooth, mask] : review.teeth)
        renumbered.teeth[renumber(tooth)] = mask;
    for (const auto& [finding, verdict] : review.verdicts)
        renumbered.verdicts[{renumber(finding.tooth), finding.condition}] = verdict;
    for (const auto& [key, value] : review.fields) {
        const auto [newKey, newValue] = transformField(key, value, renumber, nullptr);
        renumbered.fields[newKey] = newValue.value_or("");
    }
    return renumbered;
}

} // namespace

void transformReviews(Project& project, Id radiograph, const ReviewTransform& transform) {
    Database& database = project.database();
    Transaction transaction(database);
    const ReportState state = loadReportState(project, CaseStore(project).radiograph(radiograph));
    if (state.isSigned() && state.amenders.empty())
        throw Error("This radiograph has a signed report. Choose Amend before flipping or rotating it.");
    ReviewStore reviews(project);
    const ToothRenumbering renumberHistory =
        state.isSigned() ? ToothRenumbering(std::identity()) : transform.renumberTooth;
    std::vector<std::string> people; // least recently active first, so that appending keeps their order
    for (const Revision& revision : reviews.history(radiograph)) {
        rewriteRevision(database, revision.id, transform, renumberHistory);
        std::erase(people, revision.person);
        people.push_back(revision.person);
    }
    const std::string action = encodeEvent(makeEvent(reorientEventId));
    if (!state.isSigned())
        for (const std::string& person : people)
            reviews.append(radiograph, person, action, {});
    for (const std::string& amender : state.amenders | std::views::reverse) {
        const Review review = reviews.load(radiograph, amender);
        Review renumbered = renumberReview(review, transform.renumberTooth);
        renumbered.fields[field::reoriented] = "1";
        reviews.append(radiograph, amender, action, difference(review, renumbered));
    }
    transaction.commit();
}

} // namespace pantomo
