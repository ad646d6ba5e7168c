#pragma once

#include "core/domain/log_event.h"
#include "core/project/storage/report_state.h"

#include <functional>

namespace pantomo {

/// What a step is recorded as: an event of review_events.cpp, or verbatim text.
struct ReviewAction {
    ReviewAction(const LogEvent& event) : encoded(encodeEvent(event)) {} // NOLINT(*-explicit-*)
    ReviewAction(const char* text) : encoded(text) {}                    // NOLINT(*-explicit-*)

    std::string encoded;
};

/// What a reader can do with a radiograph's report.
enum class ReportStage {
    Draft,
    Submitted,      ///< the reader's own draft waits for a countersignature, and is locked until it is withdrawn
    Countersigning, ///< the reader is a consultant and sees a resident's submitted draft
    Signed,         ///< locked until amend()
    Amending,
};

/// The review that `signature` signed, with a verdict for each implant that its report lists.
Review loadSignedReview(Project& project, Id radiograph, const Revision& signature);

/// One radiograph as one person works on it. Every change goes through here, is on disk before the call returns, and
/// can be undone. If it cannot be saved, the call throws and nothing has changed. For the project's thread.
///
/// Before the first signature each person has a draft of their own. From then on the radiograph has one report, which
/// every person sees, and which changes only through signed addenda.
class CaseDocument {
public:
    enum class Mode {
        Edit,
        /// Read-only. Shows the last signed state, never an unsigned amendment. Before the first signature it shows
        /// the draft of `person`, or that of the lead reviewer if `person` has none. person() is then the author.
        Export,
    };

    CaseDocument(Project& project, Id radiograph, std::string person, Mode mode = Mode::Edit);

    const RadiographRecord& record() const { return record_; }
    const std::string& person() const { return person_; }
    /// The review that is shown: the person's own, a submitted draft or the signed one, according to getStage().
    const Review& review() const { return review_; }
    /// What a report is made from: the review with the teeth that a signature would adopt.
    Review reportedReview() const { return stage_ == ReportStage::Signed ? review_ : withOwnTeeth(); }
    /// The review's own teeth, or else the current ones, by tooth id and with their predictions.
    const Analysis& teeth() const { return teeth_; }
    /// teeth() without the implants that the reader has not confirmed.
    Analysis getReportedTeeth() const;
    /// Whether Pantomo's own model has seen it.
    bool isAnalysed() const { return analysed_; }
    /// The model whose predictions of this condition are shown; empty if none assesses it.
    std::string predictorOf(std::string_view condition) const;
    /// The label that a report or a data set gives to this finding, or null.
    const ToothLabel* label(const Finding& finding, LabelSource source) const;

    /// While on, predictions and labels are withheld until the person has called commitReading().
    void setUnaided(bool unaided);
    bool hidesPredictions() const;

    /// Changes teeth, verdicts or charting. From the first such change the teeth are the person's own, and re-analysis
    /// leaves them. This and every other change throws EditError while isLocked().
    void edit(const ReviewAction& action, const std::function<void(Review&)>& change);
    /// Changes fields that do not depend on the teeth, such as notes and measurements.
    void editFields(const ReviewAction& action, const std::function<void(Review&)>& change);
    /// An empty value removes the field.
    void setField(const ReviewAction& action, const char* key, const std::string& value);
    /// Goes back to how the person's review stood after one of their revisions.
    void restore(Id revision);

    ReportStage getStage() const { return stage_; }
    const ReportState& getReportState() const { return state_; }
    const std::vector<Revision>& getSignatures() const { return state_.signatures; }
    bool isSigned() const { return state_.isSigned(); }
    bool isVerified() const { return state_.isVerified(); }
    bool isLocked() const { return stage_ == ReportStage::Signed || stage_ == ReportStage::Submitted; }
    /// Throws EditError with the way to unlock if isLocked().
    void requireUnlocked() const;
    /// Whether signOff() only submits the draft.
    bool isResident() const;
    /// False if signOff() would be refused for want of a patient id or name.
    bool hasPatient() const;

    /// The following steps cannot be undone, and neither can the steps before them.
    void commitReading();
    /// Signs the report, or the addendum of an amendment. A resident's draft is submitted for countersignature instead.
    /// The caller authenticates the person.
    void signOff(const std::string& amendmentReason = {});
    /// Unlocks a signed report for this person, or withdraws their submission.
    void amend();
    void discardAmendment();

    /// The step that undo() or redo() would take, in the current language; empty if there is none.
    std::string undoAction() const;
    std::string redoAction() const;
    void undo();
    void redo();

    /// Takes in what others have written. Returns whether there was anything.
    bool reload();

private:
    struct Step {
        std::string action;
        ReviewPatch patch;
    };
    std::string getContentVersion() const;
    void loadReviews();
    Review withOwnTeeth() const;
    void perform(const ReviewAction& action, const Review& changed);
    void saveIrreversibly(const LogEvent& event, const Review& changed);
    /// Makes `changed` the person's stored review. Returns the patch from it to the review that was shown before.
    ReviewPatch save(const std::string& action, const Review& changed);
    void replayStep(const char* eventId, std::vector<Step>& source, std::vector<Step>& destination);
    void derive();

    Project& project_;
    RadiographRecord record_;
    std::string person_;
    Mode mode_;
    std::string version_;
    ReportState state_;
    ReportStage stage_ = ReportStage::Draft;
    Review storedReview_; ///< the person's own layer
    Review review_;
    std::vector<Analysis> models_;
    Analysis teeth_;
    std::map<LabelSource, std::vector<ToothLabel>> labels_;
    bool analysed_ = false;
    bool unaided_ = false;
    std::vector<Step> done_;
    std::vector<Step> undone_;
};

} // namespace pantomo
