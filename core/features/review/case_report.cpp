#include "core/features/review/case_report.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/review_fields.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/measurements.h"
#include "core/features/review/report_lines.h"

#include <QDateTime>
#include <ranges>
#include <set>

namespace pantomo {
namespace {

/// In the order of getIdentityValues().
std::vector<std::string> getIdentityLabels() {
    return {message("Patient id"),    message("Patient name"), message("Date of exposure"), message("Age at exposure"),
            message("Date of birth"), message("Sex"),          message("Issuer of the id"), message("Accession number"),
            message("Referrer"),      message("Indication")};
}

void addChange(std::vector<ReportChange>& changes, const std::string& subject, const std::string& oldValue,
               const std::string& newValue) {
    if (oldValue != newValue)
        changes.push_back({subject, oldValue, newValue});
}

/// Lists only the lines that one side lacks.
void addLineChanges(std::vector<ReportChange>& changes, const std::string& subject,
                    const std::vector<std::string>& oldLines, const std::vector<std::string>& newLines) {
    const auto joinExclusive = [](std::vector<std::string> lines, const std::vector<std::string>& others) {
        std::erase_if(lines, [&](const std::string& line) { return std::ranges::contains(others, line); });
        return joined(lines, " ");
    };
    addChange(changes, subject, joinExclusive(oldLines, newLines), joinExclusive(newLines, oldLines));
}

void addIdentityChanges(std::vector<ReportChange>& changes, const std::string& oldIdentity,
                        const std::string& newIdentity) {
    for (const auto& [label, oldValue, newValue] :
         std::views::zip(getIdentityLabels(), decodeIdentity(oldIdentity), decodeIdentity(newIdentity)))
        addChange(changes, label, oldValue, newValue);
}

void addOutlineChanges(std::vector<ReportChange>& changes, const Review& before, const Review& after,
                       Notation notation) {
    std::vector<int> oldTeeth;
    std::vector<int> newTeeth;
    for (const auto& [tooth, mask] : difference(before, after).teeth) {
        if (before.teeth.contains(tooth))
            oldTeeth.push_back(tooth);
        if (mask)
            newTeeth.push_back(tooth);
    }
    if (!oldTeeth.empty() || !newTeeth.empty())
        changes.push_back({message("Tooth outlines"), listTeeth(oldTeeth, notation),
                           newTeeth.empty() ? "" : message("drawn or renumbered: %1", listTeeth(newTeeth, notation))});
}

class ReportComposer {
public:
    ReportComposer(std::vector<Condition> conditions, Notation notation, const std::optional<Spacing>& spacing)
        : conditions_(std::move(conditions)), notation_(notation), spacing_(spacing) {}

    ReportText compose(const Review& review) const {
        return composeReportText(review, conditions_, notation_, spacing_);
    }

    std::vector<ReportChange> listChanges(const Review& before, const Review& after, bool isReoriented) const {
        const ReportText oldText = compose(before);
        const ReportText newText = compose(after);
        std::vector<ReportChange> changes;
        addIdentityChanges(changes, before.field(field::signedFor), after.field(field::signedFor));
        if (isReoriented)
            changes.push_back(
                {message("Image orientation"), message("as signed before"), message("flipped or rotated")});
        addLineChanges(changes, message("Dentition"), oldText.dentition, newText.dentition);
        std::map<int, std::pair<std::string, std::string>> teeth;
        for (const auto& [tooth, text] : oldText.teeth)
            teeth[tooth].first = text;
        for (const auto& [tooth, text] : newText.teeth)
            teeth[tooth].second = text;
        for (const auto& [tooth, texts] : teeth)
            addChange(changes, formatToothHeading(tooth, notation_), texts.first, texts.second);
        addOutlineChanges(changes, before, after, notation_);
        addLineChanges(changes, message("Other findings"), oldText.notes, newText.notes);
        addLineChanges(changes, message("Measurements and annotations"),
                       oldText.annotations | std::views::values | std::ranges::to<std::vector>(),
                       newText.annotations | std::views::values | std::ranges::to<std::vector>());
        addChange(changes, message("Image quality"), oldText.quality, newText.quality);
        addChange(changes, message("Impression"), oldText.impression, newText.impression);
        addChange(changes, message("Recommendations"), oldText.recommendations, newText.recommendations);
        return changes;
    }

private:
    std::vector<Condition> conditions_;
    Notation notation_;
    std::optional<Spacing> spacing_;
};

bool containsReorientation(const std::vector<Revision>& history, Id afterRevision, Id lastRevision) {
    return std::ranges::any_of(history, [&](const Revision& revision) {
        return revision.id > afterRevision && revision.id <= lastRevision &&
               decodeEvent(revision.action).id == reorientEventId;
    });
}

std::vector<std::string> listCautions(const CaseDocument& document) {
    std::vector<std::string> cautions;
    if (const Caution caution = getCaseCaution(document); caution == Caution::MixedDentition)
        cautions.push_back(message("Mixed dentition: automatic tooth numbering is unreliable in children. Check each "
                                   "tooth number against the image."));
    else if (caution != Caution::None && caution != Caution::NoTeeth)
        cautions.push_back(describe(caution));
    if (document.record().mirrored)
        cautions.push_back(mirroredWarning());
    return cautions;
}

} // namespace

Caution getCaseCaution(const CaseDocument& document) {
    constexpr int maxMixedDentitionAge = 12;
    const std::optional<int>& age = document.record().age;
    const bool isChild = age && *age <= maxMixedDentitionAge;
    return isChild && document.teeth().caution == Caution::None ? Caution::MixedDentition : document.teeth().caution;
}

ReportText composeReportText(const Review& review, const std::vector<Condition>& conditions, Notation notation,
                             const std::optional<Spacing>& spacing) {
    ReportText text{.dentition = describeDentition(review, notation),
                    .notes = notesOf(review),
                    .impression = review.field(field::impression),
                    .recommendations = review.field(field::recommendations),
                    .numberedLines = reportLines(review, conditions, notation)};
    // The numbered form has no place for details, so a tooth with any gets one further line.
    std::set<int> detailedTeeth = readCharting(review) | std::views::keys | std::ranges::to<std::set>();
    std::set<std::pair<int, int>> sitesAndTeeth;
    for (const auto& [finding, verdict] : review.verdicts) {
        sitesAndTeeth.emplace(siteOf(finding.tooth), finding.tooth);
        if (verdict == Verdict::Unsure && finding.condition != implantFinding)
            detailedTeeth.insert(finding.tooth);
    }
    for (const int tooth : detailedTeeth)
        sitesAndTeeth.emplace(siteOf(tooth), tooth);
    for (const int tooth : sitesAndTeeth | std::views::values) {
        const std::string findings = describeToothFindings(review, tooth, conditions);
        if (findings.empty())
            continue;
        text.teeth.push_back({tooth, findings});
        if (detailedTeeth.contains(tooth))
            text.numberedLines.push_back(formatToothHeading(tooth, notation) + ": " + findings);
    }
    for (const auto& [number, annotation] : readAnnotations(review)) {
        std::string& line = text.annotations[number] = describeAnnotation(annotation, spacing);
        if (annotation.finding.tooth != 0)
            line.insert(0, formatToothHeading(annotation.finding.tooth, notation) + " – ");
    }
    for (const auto& [id, name] : qualityGrades())
        if (id == review.field(field::quality))
            text.quality = name;
    return text;
}

CaseReport buildCaseReport(Project& project, const CaseDocument& document, Notation notation,
                           const std::optional<Spacing>& spacing, ReportView view) {
    const ReportComposer composer(project.conditions(), notation, spacing);
    const RadiographRecord& record = document.record();
    CaseReport report{.record = record,
                      .notation = notation,
                      .author = document.person(),
                      .review = document.reportedReview(),
                      .cautions = listCautions(document),
                      .isVerified = document.isVerified(),
                      .isSubmitted = document.getStage() == ReportStage::Submitted,
                      .isSynthetic = project.isSynthetic()};
    const ReviewStore reviews(project);
    const std::vector<Revision> history = reviews.history(record.id);
    Id lastSignature = 0;
    for (const Revision& signature : document.getSignatures()) {
        Review signedReview = loadSignedReview(project, record.id, signature);
        if (lastSignature == 0) {
            report.author = signature.person;
            report.signedAt = signature.created;
        } else {
            report.addenda.push_back(
                {signature.person, signature.created, signedReview.field(field::amendmentReason),
                 composer.listChanges(report.review, signedReview,
                                      containsReorientation(history, lastSignature, signature.id))});
        }
        report.review = std::move(signedReview);
        lastSignature = signature.id;
    }
    const std::optional<std::string>& reorientedBy = document.getReportState().reorientedBy;
    const bool showsAmendment = view == ReportView::WithAmendment && document.getStage() == ReportStage::Amending;
    if (document.isSigned()) {
        Review shown = showsAmendment ? document.reportedReview()
                       : reorientedBy ? reviews.load(record.id, *reorientedBy)
                                      : report.review;
        shown.fields[field::signedFor] = encodeIdentity(record);
        std::vector<ReportChange> changes = composer.listChanges(report.review, shown, reorientedBy.has_value());
        if (showsAmendment) {
            report.addenda.push_back({document.person(), {}, {}, std::move(changes)});
            report.isVerified = false;
        } else {
            report.unsignedChanges = std::move(changes);
        }
        report.review = std::move(shown);
    }
    report.draftedBy = report.review.field(field::draftedBy);
    report.text = composer.compose(report.review);
    return report;
}

CaseReport buildCaseReport(Project& project, const CaseDocument& document, Notation notation) {
    const bool hasAnnotations =
        project.database()
            .integer("SELECT 1 FROM layers l JOIN revisions r ON r.layer = l.id JOIN revised_fields ON revision = r.id "
                     "WHERE l.radiograph = ? AND key LIKE 'annotation/%'",
                     document.record().id)
            .has_value();
    return buildCaseReport(project, document, notation,
                           hasAnnotations ? loadRadiograph(document.record().file).spacing : std::nullopt);
}

std::vector<std::pair<std::string, std::string>> listPatientDetails(const RadiographRecord& record) {
    const std::string sex = record.sex == "F"   ? message("Female")
                            : record.sex == "M" ? message("Male")
                            : record.sex == "O" ? message("Other")
                                                : record.sex;
    std::vector<std::pair<std::string, std::string>> details = {
        {message("Patient name"), record.patientName},
        {message("Patient id"), record.issuer.empty() || record.patient.empty()
                                    ? record.patient
                                    : record.patient + " (" + record.issuer + ")"},
        {message("Date of birth"), record.birthDate},
        {message("Sex"), sex},
        {message("Date of exposure"), record.date},
        {message("Age at exposure"), record.age ? std::to_string(*record.age) : ""},
        {message("Accession number"), record.accessionNumber},
        {message("Referrer"), record.referrer}};
    std::erase_if(details, [](const auto& detail) { return detail.second.empty(); });
    return details;
}

std::string formatLocalTime(const std::string& isoTime) {
    return QDateTime::fromString(toQt(isoTime), Qt::ISODate).toLocalTime().toString("yyyy-MM-dd HH:mm t").toStdString();
}

std::string formatToothHeading(int tooth, Notation notation) {
    const std::string site = toothLabel(siteOf(tooth), notation);
    return kindOf(tooth) == ToothKind::Natural   ? message("Tooth %1", site)
           : kindOf(tooth) == ToothKind::Implant ? message("Implant at %1", site)
                                                 : message("Supernumerary beside %1", site);
}

std::string describeSignature(const CaseReport& report) {
    if (report.signedAt.empty())
        return report.isSubmitted ? message("DRAFT by %1: awaiting countersignature", report.author)
                                  : message("DRAFT: not signed off");
    const std::string time = formatLocalTime(report.signedAt);
    const std::string signature = report.draftedBy.empty() ? message("Signed off by %1 on %2.", report.author, time)
                                                           : message("Drafted by %1. Countersigned by %2 on %3.",
                                                                     report.draftedBy, report.author, time);
    return report.addenda.empty() ? signature
                                  : signature + ' ' + message("This text includes the changes of the addenda.");
}

std::string describeAddendum(const Addendum& addendum, std::size_t index) {
    return addendum.signedAt.empty() ? message("Addendum %1 by %2: NOT SIGNED", index + 1, addendum.author)
                                     : message("Addendum %1, signed by %2 on %3", index + 1, addendum.author,
                                               formatLocalTime(addendum.signedAt));
}

std::string formatPlainText(const CaseReport& report, bool isNumbered) {
    std::vector<std::string> lines{message("Panoramic radiograph report")};
    const auto addSection = [&lines](const std::string& heading, std::vector<std::string> content) {
        std::erase(content, "");
        if (content.empty())
            return;
        lines.insert(lines.end(), {"", heading});
        for (const std::string& line : content)
            lines.push_back("  " + toQt(line).replace('\n', "\n  ").toStdString());
    };
    const auto formatChanges = [](const std::vector<ReportChange>& changes) {
        std::vector<std::string> content;
        content.reserve(changes.size());
        for (const auto& [subject, oldValue, newValue] : changes)
            content.push_back(subject + ": " + (oldValue.empty() ? message("(none)") : oldValue) + " → " +
                              (newValue.empty() ? message("(none)") : newValue));
        return content;
    };
    if (report.isSynthetic)
        lines.push_back(message("Synthetic image: this is no patient."));
    for (const auto& [label, value] : listPatientDetails(report.record))
        lines.push_back(label + ": " + value);
    addSection(message("Indication"), {report.record.indication});
    addSection(message("Caution"), report.cautions);
    const ReportText& text = report.text;
    addSection(message("Image quality"), {text.quality});
    std::vector<std::string> findings = text.dentition;
    for (const auto& [tooth, sentences] : text.teeth)
        findings.push_back(formatToothHeading(tooth, report.notation) + ": " + sentences);
    findings.append_range(text.notes);
    if (isNumbered)
        findings = numbered(text.numberedLines);
    addSection(message("Findings"), findings.empty() ? std::vector{message("No finding was confirmed.")} : findings);
    std::vector<std::string> annotations;
    annotations.reserve(text.annotations.size());
    for (const auto& [number, line] : text.annotations)
        annotations.push_back("[" + std::to_string(number) + "] " + line);
    addSection(message("Measurements and annotations"), annotations);
    addSection(message("Impression"), {text.impression});
    addSection(message("Recommendations"), {text.recommendations});
    lines.insert(lines.end(), {"", describeSignature(report)});
    for (const auto& [index, addendum] : std::views::enumerate(report.addenda)) {
        std::vector<std::string> content = formatChanges(addendum.changes);
        if (content.empty())
            content.push_back(message("The wording of the report is unchanged."));
        content.insert(content.begin(), addendum.reason);
        addSection(describeAddendum(addendum, static_cast<std::size_t>(index)), content);
    }
    addSection(message("NOT VERIFIED: changed since the last signature"), formatChanges(report.unsignedChanges));
    return joined(lines, "\n") + '\n';
}

} // namespace pantomo
