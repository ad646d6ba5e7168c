#pragma once

#include "core/domain/tooth_id.h"
#include "core/features/review/case_document.h"
#include "core/imaging/radiograph.h"

namespace pantomo {

struct ToothFindings {
    int tooth = 0; ///< a tooth id
    std::string text;

    bool operator==(const ToothFindings&) const = default;
};

/// The wording of one state of a review, in the current language. Unreviewed predictions never appear.
struct ReportText {
    std::vector<std::string> dentition;
    std::vector<ToothFindings> teeth; ///< by quadrant and position
    std::vector<std::string> notes;
    std::map<int, std::string> annotations; ///< by annotation number
    std::string quality;                    ///< the grade's name; empty if it is not graded
    std::string impression;
    std::string recommendations;
    /// The same findings in the form of the conditions paper's Table 4, without their numbers.
    std::vector<std::string> numberedLines;
};

ReportText composeReportText(const Review& review, const std::vector<Condition>& conditions, Notation notation,
                             const std::optional<Spacing>& spacing);

/// The analysis's caution. A patient aged 12 or less has Caution::MixedDentition even if the model found no deciduous
/// tooth.
Caution getCaseCaution(const CaseDocument& document);

/// An empty value means that the subject had, or has, no entry.
struct ReportChange {
    std::string subject;
    std::string oldValue;
    std::string newValue;

    bool operator==(const ReportChange&) const = default;
};

struct Addendum {
    std::string author;
    std::string signedAt; ///< in UTC, as ISO 8601; empty while it is not signed
    std::string reason;
    std::vector<ReportChange> changes;
};

/// A radiograph's report. Once signed, its content is that of the last signature.
struct CaseReport {
    RadiographRecord record;
    Notation notation = Notation::Fdi;
    std::string author;    ///< the first signer, or the author of the draft
    std::string draftedBy; ///< the resident whose draft was countersigned
    std::string signedAt;  ///< of the first signature, in UTC, as ISO 8601; empty for a draft
    Review review;
    ReportText text;
    std::vector<std::string> cautions;
    std::vector<Addendum> addenda;
    /// Changes to the patient or the image that the report shows although no signature covers them.
    std::vector<ReportChange> unsignedChanges;
    bool isVerified = false;
    bool isSubmitted = false;
    bool isSynthetic = false;
};

enum class ReportView {
    Issued, ///< leaves an unsigned amendment out
    /// Shows the document's own amendment as a last addendum without a time, as its author is about to sign it.
    WithAmendment,
};

/// `spacing` is the pixel spacing of the radiograph's file.
CaseReport buildCaseReport(Project& project, const CaseDocument& document, Notation notation,
                           const std::optional<Spacing>& spacing, ReportView view = ReportView::Issued);
/// Decodes the radiograph for its spacing if the history has annotations.
CaseReport buildCaseReport(Project& project, const CaseDocument& document, Notation notation);

/// Label and value of each known detail of the patient and the examination.
std::vector<std::pair<std::string, std::string>> listPatientDetails(const RadiographRecord& record);
/// "2027-01-08 09:30 CET" for a time in ISO 8601.
std::string formatLocalTime(const std::string& isoTime);
/// "36" or "Implant at 36".
std::string formatToothHeading(int tooth, Notation notation);
/// The draft, signature and verification status in one or two sentences.
std::string describeSignature(const CaseReport& report);
/// "Addendum 1, signed by ... on ..."; `index` counts from 0.
std::string describeAddendum(const Addendum& addendum, std::size_t index);

/// The whole report as plain text.
std::string formatPlainText(const CaseReport& report, bool isNumbered);

} // namespace pantomo
