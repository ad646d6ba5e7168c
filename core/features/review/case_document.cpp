#include "core/features/review/case_document.h"

#include "core/base/message.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/review_fields.h"
#include "core/domain/tooth_id.h"
#include "core/features/review/accounts.h"
#include "core/features/review/review_events.h"
#include "core/features/review/tooth_edits.h"
#include "core/project/storage/blind_outlining.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace pantomo {
namespace {

/// Sets `key` in `destination` to its value in `source`, or removes it if `source` has none.
void copyField(const Review& source, Review& destination, const char* key) {
    if (source.fields.contains(key))
        destination.fields[key] = source.field(key);
    else
        destination.fields.erase(key);
}

bool hasDraftContent(const Review& review) {
    return !review.fields.empty() || !review.verdicts.empty() || !review.teeth.empty();
}

std::vector<int> findUnreviewedImplants(const Review& review) {
    return review.teeth | std::views::keys | std::views::filter([&review](int tooth) {
               return kindOf(tooth) == ToothKind::Implant && !review.verdict({tooth, implantFinding});
           }) |
           std::ranges::to<std::vector>();
}

} // namespace

Review loadSignedReview(Project& project, Id radiograph, const Revision& signature) {
    Review review = ReviewStore(project).load(radiograph, signature.person, signature.id);
    if (!review.fields.contains(field::unreviewedImplants))
        for (const int implant : findUnreviewedImplants(review))
            review.verdicts[{implant, implantFinding}] = Verdict::Present;
    return review;
}

CaseDocument::CaseDocument(Project& project, Id radiograph, std::string person, Mode mode)
    : project_(project), record_{radiograph}, person_(std::move(person)), mode_(mode) {
    reload();
}

std::string CaseDocument::getContentVersion() const {
    const CaseStore cases(project_);
    const RadiographRecord record = cases.radiograph(record_.id);
    return cases.contentVersion(record.id) + '\n' + record.digest + '\n' + toUtf8(record.file) + '\n' +
           encodeIdentity(record) + getBlindStart(project_).transform(getBlindStartId).value_or("");
}

bool CaseDocument::reload() {
    const CaseStore cases(project_);
    const std::string version = getContentVersion();
    record_ = cases.radiograph(record_.id);
    if (version == version_)
        return false;
    const Review previousReview = review_;
    loadReviews();
    if (review_ != previousReview || isLocked()) { // changed in another window, or signed by a colleague
        done_.clear();
        undone_.clear();
    }
    models_ = cases.modelLayers(record_.id);
    const std::vector<Layer> layers = cases.layers(record_.id);
    analysed_ = std::ranges::contains(layers, LayerKind::Model, &Layer::kind);
    derive();
    version_ = version;
    return true;
}

void CaseDocument::loadReviews() {
    const ReviewStore reviews(project_);
    state_ = loadReportState(project_, record_);
    if (mode_ == Mode::Export && (state_.isSigned() || !hasDraftContent(reviews.load(record_.id, person_))))
        person_ = reviews.leadReviewer(record_.id).value_or("");
    review_ = storedReview_ = reviews.load(record_.id, person_);
    stage_ = ReportStage::Draft;
    if (mode_ == Mode::Edit && std::ranges::contains(state_.amenders, person_)) {
        stage_ = ReportStage::Amending;
    } else if (state_.isSigned()) {
        stage_ = ReportStage::Signed;
        // After a flip the signed tooth numbers no longer fit the image, so the renumbered amendment is shown.
        review_ = state_.reorientedBy ? reviews.load(record_.id, *state_.reorientedBy)
                                      : loadSignedReview(project_, record_.id, state_.signatures.back());
    } else if (review_.fields.contains(field::submitted)) {
        stage_ = ReportStage::Submitted;
    } else if (mode_ == Mode::Edit && state_.submission && !isResident()) {
        stage_ = ReportStage::Countersigning;
        const Revision& submission = *state_.submission;
        const bool hasTakenOver = review_.field(field::draftedBy) == submission.person &&
                                  std::ranges::any_of(reviews.history(record_.id), [&](const Revision& revision) {
                                      return revision.person == person_ && revision.id > submission.id;
                                  });
        if (!hasTakenOver) {
            review_ = reviews.load(record_.id, submission.person, submission.id);
            review_.fields.erase(field::submitted);
            review_.fields[field::draftedBy] = submission.person;
        }
    }
}

void CaseDocument::derive() {
    const CaseStore cases(project_);
    teeth_ = review_.fields.contains(field::ownTeeth)
                 ? reviewedTeeth(record_, review_, models_)
                 : cases.currentOutlines(record_.id, models_).value_or(Analysis{record_.width, record_.height});
    if (const auto start = getBlindStart(project_);
        start && mode_ == Mode::Edit && !review_.fields.contains(field::ownTeeth))
        teeth_ =
            *start == BlindStart::Model && !models_.empty() ? models_.front() : Analysis{record_.width, record_.height};
    labels_.clear();
    if (hidesPredictions()) {
        for (Tooth& tooth : teeth_.teeth)
            tooth.predictions.clear();
        return;
    }
    for (const LabelSource source : {LabelSource::Imported, LabelSource::Report})
        labels_[source] = cases.labels(record_.id, source).value_or(std::vector<ToothLabel>());
}

Analysis CaseDocument::getReportedTeeth() const {
    Analysis reported = teeth_;
    std::erase_if(reported.teeth, [this](const Tooth& tooth) {
        return kindOf(tooth.number) == ToothKind::Implant &&
               review_.verdict({tooth.number, implantFinding}) != Verdict::Present;
    });
    return reported;
}

std::string CaseDocument::predictorOf(std::string_view condition) const {
    for (const Analysis& layer : models_)
        if (std::ranges::any_of(layer.teeth, [&](const Tooth& tooth) { return tooth.prediction(condition); }))
            return layer.model;
    return {};
}

const ToothLabel* CaseDocument::label(const Finding& finding, LabelSource source) const {
    if (labels_.contains(source))
        for (const ToothLabel& candidate : labels_.at(source))
            if (candidate.tooth == finding.tooth && candidate.condition == finding.condition)
                return &candidate;
    return nullptr;
}

void CaseDocument::setUnaided(bool unaided) {
    if (std::exchange(unaided_, unaided) != unaided)
        derive();
}

bool CaseDocument::hidesPredictions() const {
    return unaided_ && !review_.fields.contains(field::committed) && !isSigned() && stage_ != ReportStage::Submitted;
}

Review CaseDocument::withOwnTeeth() const {
    Review own = review_;
    if (const auto start = getBlindStart(project_);
        start && mode_ == Mode::Edit && !own.fields.contains(field::ownTeeth))
        own.fields[field::outlinedBlind] = getBlindStartId(*start);
    if (own.fields.emplace(field::ownTeeth, "1").second)
        for (const Tooth& tooth : teeth_.teeth)
            own.teeth[tooth.number] = tooth.mask;
    return own;
}

void CaseDocument::requireUnlocked() const {
    if (stage_ == ReportStage::Signed)
        throw EditError("This report is signed and locked. Choose Amend to change it.");
    if (stage_ == ReportStage::Submitted)
        throw EditError("This draft awaits a countersignature. Withdraw it to change it.");
}

bool CaseDocument::isResident() const {
    const auto account = AccountStore(project_).findAccount(person_);
    return account && account->role == ReaderRole::Resident;
}

bool CaseDocument::hasPatient() const {
    return !record_.patient.empty() || !record_.patientName.empty() || project_.isSynthetic();
}

void CaseDocument::edit(const ReviewAction& action, const std::function<void(Review&)>& change) {
    requireUnlocked();
    const Review before = withOwnTeeth();
    Review changed = before;
    change(changed);
    edits::dropOrphanedEntries(changed);
    // Taking "no teeth" as the person's own would hide those that are about to arrive.
    if (!analysed_ && before.teeth.empty() && changed.teeth.empty() && changed != before)
        throw EditError("Wait until the teeth have been found.");
    if (changed != before)
        perform(action, changed);
}

void CaseDocument::editFields(const ReviewAction& action, const std::function<void(Review&)>& change) {
    Review changed = review_;
    change(changed);
    perform(action, changed);
}

void CaseDocument::setField(const ReviewAction& action, const char* key, const std::string& value) {
    editFields(action, [&](Review& review) {
        applyPatch(review, {.fields = {{key, value.empty() ? std::nullopt : std::optional(value)}}});
    });
}

void CaseDocument::restore(Id revision) {
    const ReviewStore reviews(project_);
    for (const Revision& later : reviews.history(record_.id))
        if (isSigned() && later.id > revision && decodeEvent(later.action).id == reorientEventId)
            throw EditError(
                "That step precedes a flip or rotation of the image, so its tooth numbers no longer apply.");
    Review earlier = reviews.load(record_.id, person_, revision);
    for (const char* key : {field::committed, field::signedOff, field::signedFor, field::submitted, field::draftedBy,
                            field::amending, field::amendmentReason, field::reoriented})
        copyField(review_, earlier, key);
    perform(makeEvent("restore"), earlier);
}

void CaseDocument::commitReading() {
    if (review_.fields.contains(field::committed))
        return;
    requireUnlocked();
    Review committed = teeth_.teeth.empty() ? review_ : withOwnTeeth(); // an analysis may still be on its way
    committed.fields[field::committed] = "1";
    saveIrreversibly(makeEvent("commit"), committed);
}

void CaseDocument::signOff(const std::string& amendmentReason) {
    requireUnlocked();
    if (!hasPatient())
        throw EditError("This radiograph has no patient. Enter the patient's id or name before signing.");
    const AccountStore accounts(project_);
    if (accounts.hasAccounts() && !accounts.findAccount(person_))
        throw EditError("The project has no account named '%1'.", person_);
    if (isSigned() && isResident())
        throw EditError("Only a consultant can amend a signed report.");
    Review sealed = teeth_.teeth.empty() ? review_ : withOwnTeeth();
    if (isResident()) {
        sealed.fields[field::submitted] = "1";
        saveIrreversibly(makeEvent("submit"), sealed);
        return;
    }
    for (const char* key : {field::amending, field::amendmentReason, field::reoriented, field::unreviewedImplants})
        sealed.fields.erase(key);
    if (!findUnreviewedImplants(sealed).empty())
        sealed.fields[field::unreviewedImplants] = "1";
    if (isSigned() && !amendmentReason.empty())
        sealed.fields[field::amendmentReason] = amendmentReason;
    // A revision is a signature if it writes this field, so each signature needs a new value.
    sealed.fields[field::signedOff] = std::to_string(state_.signatures.size() + 1);
    sealed.fields[field::signedFor] = encodeIdentity(record_);
    saveIrreversibly(makeEvent(isSigned() ? "sign_addendum" : "sign"), sealed);
}

void CaseDocument::amend() {
    Review unlocked = review_;
    if (stage_ == ReportStage::Submitted) {
        unlocked.fields.erase(field::submitted);
        saveIrreversibly(makeEvent("withdraw"), unlocked);
    } else if (stage_ == ReportStage::Signed) {
        if (isResident())
            throw EditError("Only a consultant can amend a signed report.");
        copyField(storedReview_, unlocked, field::signedOff); // copying a colleague's value would count as a signature
        unlocked.fields[field::amending] = std::to_string(state_.signatures.back().id);
        saveIrreversibly(makeEvent("amend"), unlocked);
    }
}

void CaseDocument::discardAmendment() {
    if (stage_ != ReportStage::Amending)
        return;
    if (review_.fields.contains(field::reoriented))
        throw EditError("The image was flipped or rotated during this amendment, so it needs a signed addendum.");
    Review signedReview = loadSignedReview(project_, record_.id, state_.signatures.back());
    copyField(storedReview_, signedReview, field::signedOff);
    saveIrreversibly(makeEvent("discard_amendment"), signedReview);
}

void CaseDocument::saveIrreversibly(const LogEvent& event, const Review& changed) {
    save(encodeEvent(event), changed);
    done_.clear();
    undone_.clear();
}

void CaseDocument::perform(const ReviewAction& action, const Review& changed) {
    requireUnlocked();
    if (changed == review_)
        return;
    done_.push_back({action.encoded, save(action.encoded, changed)});
    undone_.clear();
}

std::string CaseDocument::undoAction() const {
    return done_.empty() ? "" : describeReviewAction(done_.back().action);
}

std::string CaseDocument::redoAction() const {
    return undone_.empty() ? "" : describeReviewAction(undone_.back().action);
}

void CaseDocument::undo() {
    replayStep("undo", done_, undone_);
}

void CaseDocument::redo() {
    replayStep("redo", undone_, done_);
}

void CaseDocument::replayStep(const char* eventId, std::vector<Step>& source, std::vector<Step>& destination) {
    if (source.empty())
        return;
    Review changed = review_;
    applyPatch(changed, source.back().patch);
    const std::string action = source.back().action;
    destination.push_back({action, save(encodeEvent(makeEvent(eventId, decodeEvent(action))), changed)});
    source.pop_back();
}

ReviewPatch CaseDocument::save(const std::string& action, const Review& changed) {
    if (mode_ == Mode::Export)
        throw Error("The radiograph was opened for export and cannot be changed.");
    ReviewStore reviews(project_);
    Transaction transaction(project_.database());
    const bool isUpToDate = getContentVersion() == version_;
    if (!isUpToDate) {
        if (reviews.load(record_.id, person_) != storedReview_)
            throw Error("%1 has just changed this radiograph in another window, so this step was not saved", person_);
        const RadiographRecord record = CaseStore(project_).radiograph(record_.id);
        if (const ReportState state = loadReportState(project_, record);
            state.signatures.size() != state_.signatures.size())
            throw Error("%1 has just signed this report, so this step was not saved", state.signatures.back().person);
        if (record.digest != record_.digest || encodeIdentity(record) != encodeIdentity(record_))
            throw Error("The patient or the image has just been changed elsewhere, so this step was not saved");
    }
    reviews.append(record_.id, person_, action, difference(storedReview_, changed));
    const std::string version = isUpToDate ? getContentVersion() : "";
    const ReportState state = loadReportState(project_, record_);
    transaction.commit();

    version_ = version;
    state_ = state;
    ReviewPatch inversePatch = difference(changed, review_);
    review_ = storedReview_ = changed;
    if (state_.isSigned())
        stage_ = std::ranges::contains(state_.amenders, person_) ? ReportStage::Amending : ReportStage::Signed;
    else if (review_.fields.contains(field::submitted))
        stage_ = ReportStage::Submitted;
    else if (stage_ == ReportStage::Submitted)
        stage_ = ReportStage::Draft;
    derive();
    return inversePatch;
}

} // namespace pantomo
