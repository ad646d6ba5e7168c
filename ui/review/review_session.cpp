#include "ui/review/review_session.h"

#include "core/base/qt/convert.h"
#include "core/domain/annotation.h"
#include "core/domain/charting.h"
#include "core/domain/condition_catalog.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/stored_text.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/tooth_edits.h"
#include "core/project/storage/case_worklist.h"
#include "ui/common/app_context.h"

#include <QSettings>

namespace pantomo {
namespace {

constexpr const char* readerKey = "review/reader";
constexpr const char* notationKey = "review/notation";
constexpr const char* unaidedKey = "review/unaided";

QString loginName() {
    return qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME", "unnamed"));
}

} // namespace

ReviewSession::ReviewSession(AppContext& context, QObject* parent)
    : QObject(parent), context_(context), conditions_(context.project().conditions()),
      reliabilityIndex_(context.project().folder()), reader_(QSettings().value(readerKey, loginName()).toString()),
      hasAccounts_(AccountStore(context.project()).hasAccounts()),
      notation_(static_cast<Notation>(std::clamp(QSettings().value(notationKey).toInt(), 0, 2))),
      unaided_(QSettings().value(unaidedKey).toBool()) {
    connect(&images_, &ImageCache::loaded, this, [this](const Radiograph& image) {
        image_ = image;
        emit imageChanged();
    });
    connect(&images_, &ImageCache::failed, this, [this](const QString& cause) {
        emit imageFailed(tr("The project's copy of this radiograph cannot be shown. Importing the original again "
                            "restores a missing copy.\n\n%1")
                             .arg(cause));
    });
    connect(&context_, &AppContext::projectChanged, this, &ReviewSession::reload);
    connect(&context_.analysis(), &AnalysisQueue::analysed, this, &ReviewSession::reload);
}

std::string ReviewSession::conditionName(std::string_view id) const {
    if (id == missingTooth)
        return message("Missing tooth");
    return id == implantFinding ? message("Implant") : nameOf(id, conditions_);
}

void ReviewSession::load(Id radiograph) {
    document_ = std::make_unique<CaseDocument>(context_.project(), radiograph, reader_.toStdString());
    document_->setUnaided(unaided_);
}

void ReviewSession::open(Id radiograph, const std::vector<Id>& likelyNext) {
    if (document_ && document_->record().id == radiograph)
        return;
    context_.attempt([&] {
        std::vector<Path> files;
        files.reserve(likelyNext.size());
        for (const Id next : likelyNext)
            files.push_back(CaseStore(context_.project()).radiograph(next).file);
        load(radiograph);
        showOpenedCase(files);
    });
}

void ReviewSession::showOpenedCase(const std::vector<Path>& likelyNext) {
    if (document_ && !document_->isAnalysed())
        context_.analysis().addFirst(document_->record().id);
    imageFile_ = document_ ? document_->record().file : Path();
    image_ = {};
    selection_ = {};
    isSelectionExplicit_ = false;
    selectedAnnotation_ = 0;
    emit opened();
    if (document_)
        images_.request(imageFile_, likelyNext);
    else
        images_.clear();
    announce();
}

void ReviewSession::reload() {
    context_.attempt([this] {
        Project& project = context_.project();
        const AccountStore accounts(project);
        conditions_ = project.conditions();
        bool hasChanged = std::exchange(hasAccounts_, accounts.hasAccounts()) != hasAccounts_;
        if (account_)
            account_ = accounts.findAccount(account_->name);
        if (document_ && !WorklistStore(project).contains(document_->record().id))
            document_.reset();
        hasChanged = (document_ && document_->reload()) || hasChanged;
        if ((document_ ? document_->record().file : Path()) != imageFile_)
            showOpenedCase({});
        else if (hasChanged)
            announce();
    });
}

void ReviewSession::announce() {
    if (selectedAnnotation_ != 0 && (!document_ || !readAnnotations(document_->review()).contains(selectedAnnotation_)))
        selectedAnnotation_ = 0;
    emit changed();
    const std::vector<Finding> waiting = unreviewed();
    if (selection_.tooth == 0 && !waiting.empty())
        selection_ = waiting.front();
    updateSelection(selection_.tooth, selection_.condition);
}

const Tooth* ReviewSession::selectedTooth() const {
    return document_ ? findTooth(document_->teeth(), selection_.tooth) : nullptr;
}

std::vector<std::string> ReviewSession::selectableConditions() const {
    const Tooth* tooth = selectedTooth();
    if (tooth == nullptr)
        return document_ && fdi::isValid(selection_.tooth) ? std::vector<std::string>{missingTooth}
                                                           : std::vector<std::string>();
    std::vector<std::string> ids;
    ids.reserve(conditions_.size());
    for (const Condition& condition : conditions_)
        ids.push_back(condition.id);
    if (kindOf(tooth->number) == ToothKind::Implant) {
        std::erase_if(ids, [&](const std::string& id) {
            return id != charted::crown && id != charted::boneLoss &&
                   ConditionCatalog::getBuiltIn().findById(id) != nullptr &&
                   !document_->review().verdict({tooth->number, id});
        });
        ids.insert(ids.begin(), implantFinding);
        return ids;
    }
    std::set<std::string> unlistedIds; // from all teeth, so that the rows are the same on each
    for (const Tooth& each : document_->teeth().teeth)
        for (const Prediction& prediction : each.predictions)
            if (!std::ranges::contains(ids, prediction.condition))
                unlistedIds.insert(prediction.condition);
    ids.append_range(unlistedIds);
    return ids;
}

std::string ReviewSession::getPredictorId(const Prediction& prediction) const {
    return prediction.model.empty() ? document_->predictorOf(prediction.condition) : prediction.model;
}

std::optional<ConditionReliability> ReviewSession::findReliability(const Prediction& prediction) {
    return reliabilityIndex_.findReliability(getPredictorId(prediction), prediction.condition);
}

void ReviewSession::select(int tooth, std::string condition) {
    isSelectionExplicit_ = true;
    selectedAnnotation_ = 0;
    updateSelection(tooth, std::move(condition));
}

void ReviewSession::selectAnnotation(int number) {
    selectedAnnotation_ = number;
    emit selectionChanged();
}

void ReviewSession::updateSelection(int tooth, std::string condition) {
    const std::string before = std::exchange(selection_, {isToothId(tooth) ? tooth : 0}).condition;
    const std::vector<Finding> waiting = unreviewed();
    if (condition.empty()) {
        const auto first = std::ranges::find(waiting, tooth, &Finding::tooth);
        condition = first != waiting.end() ? first->condition : before;
    }
    if (const auto ids = selectableConditions(); std::ranges::contains(ids, condition)) {
        selection_.condition = condition;
    } else if (!ids.empty()) {
        const auto reported = std::ranges::find_if(ids, [&](const std::string& id) {
            return document_->review().verdict({tooth, id}).value_or(Verdict::Absent) != Verdict::Absent;
        });
        selection_.condition = reported != ids.end() ? *reported : ids.front();
    }
    emit selectionChanged();
}

std::vector<int> ReviewSession::teethInSite(int site) const {
    const auto has = [&](ToothKind kind) { return document_ && findTooth(document_->teeth(), toothId(site, kind)); };
    std::vector<int> teeth;
    if (has(ToothKind::Implant))
        teeth.push_back(toothId(site, ToothKind::Implant));
    if (has(ToothKind::Natural) || teeth.empty())
        teeth.push_back(site);
    if (has(ToothKind::Supernumerary))
        teeth.push_back(toothId(site, ToothKind::Supernumerary));
    return teeth;
}

void ReviewSession::selectSite(int site) {
    const std::vector<int> teeth = teethInSite(site);
    const auto current = isSelectionExplicit_ ? std::ranges::find(teeth, selection_.tooth) : teeth.end();
    select(teeth.end() - current > 1 ? *std::next(current) : teeth.front());
}

void ReviewSession::stepAlongArch(int direction) {
    if (selection_.tooth == 0)
        selectSite(direction > 0 ? 18 : 28);
    else if (const auto site = siteBeside(siteOf(selection_.tooth), direction))
        selectSite(*site);
}

void ReviewSession::stepToJaw(bool upper) {
    const int site = selection_.tooth == 0 ? 11 : siteOf(selection_.tooth);
    const int firstQuadrant = fdi::isPermanent(site) ? 1 : 5;
    const int quadrant = upper ? (fdi::isPatientRight(site) ? 0 : 1) : (fdi::isPatientRight(site) ? 3 : 2);
    selectSite((firstQuadrant + quadrant) * 10 + fdi::position(site));
}

std::vector<Finding> ReviewSession::unreviewed() const {
    if (!document_)
        return {};
    std::vector<Finding> findings = proposedFindings(document_->teeth());
    std::erase_if(findings, [this](const Finding& finding) { return document_->review().verdict(finding); });
    return findings;
}

bool ReviewSession::selectNextUnreviewed() {
    if (!document_)
        return false;
    std::vector<Finding> findings = proposedFindings(document_->teeth());
    if (const auto current = std::ranges::find(findings, selection_); current != findings.end())
        std::ranges::rotate(findings, std::next(current));
    const auto next = std::ranges::find_if(
        findings, [this](const Finding& finding) { return !document_->review().verdict(finding); });
    if (next != findings.end())
        select(next->tooth, next->condition);
    return next != findings.end();
}

bool ReviewSession::change(const std::function<void(CaseDocument&)>& action) {
    if (!document_)
        return false;
    if (needsLogin()) {
        emit loginRequired();
        return false;
    }
    bool isDone = false;
    context_.attempt([&] {
        try {
            action(*document_);
            isDone = true;
        } catch (const EditError& refusal) {
            context_.showStatus(toQt(refusal.what()));
        }
    });
    announce();
    context_.notifyChanged();
    return isDone;
}

void ReviewSession::changeOrThrow(const std::function<void(CaseDocument&)>& action) {
    if (!document_ || needsLogin())
        throw Error("Log in to change or sign a report.");
    action(*document_);
    announce();
    context_.notifyChanged();
}

void ReviewSession::setVerdict(std::optional<Verdict> verdict) {
    const Finding finding = selection_;
    const bool isSaved = change([&](CaseDocument& document) {
        if (selection_.condition.empty())
            throw EditError("Select a tooth first.");
        const std::array words = {storedText("present"), storedText("absent"), storedText("unsure")};
        const std::string name =
            selection_.condition == missingTooth ? storedText("Missing tooth")
            : selection_.condition == implantFinding
                ? storedText("Implant")
                : storedCondition({selection_.condition, conditionName(selection_.condition)}).name;
        document.edit(
            makeEvent("verdict", makeTerm(name), toothLabel(selection_.tooth),
                      makeTerm(verdict ? words.at(static_cast<std::size_t>(*verdict)) : storedText("not reviewed"))),
            [&](Review& review) { edits::setVerdict(review, selection_, verdict); });
    });
    if (isSaved && finding.condition == implantFinding && verdict == Verdict::Absent) {
        select(siteOf(finding.tooth));
        context_.showStatus(
            tr("The implant's outline was deleted. If it is a natural tooth, press Ctrl+Z and then F2."));
    }
}

void ReviewSession::confirmEmptySites() {
    change([](CaseDocument& document) {
        document.edit(makeEvent("confirm_missing"), [&](Review& review) {
            for (const int site : emptySites(document.teeth()))
                review.verdicts.try_emplace({site, missingTooth}, Verdict::Present);
        });
    });
}

bool ReviewSession::hasNamedReader() {
    return QSettings().contains(readerKey);
}

void ReviewSession::setReader(const QString& name, bool samePerson) {
    if (name.simplified().isEmpty())
        return;
    if (name.simplified() == reader_)
        return QSettings().setValue(readerKey, reader_); // the login name is now their own choice
    const auto rename = [&] {
        ReviewStore(context_.project()).rename(reader_.toStdString(), name.simplified().toStdString());
    };
    if (samePerson && !context_.attempt(rename))
        return;
    switchReader(name.simplified());
}

void ReviewSession::switchReader(const QString& name) {
    QSettings().setValue(readerKey, reader_ = name);
    if (document_)
        context_.attempt([this] { load(document_->record().id); });
    announce();
}

void ReviewSession::logIn(const QString& name, const QString& passphrase) {
    account_ = AccountStore(context_.project()).authenticate(name.simplified().toStdString(), passphrase.toStdString());
    hasAccounts_ = true;
    switchReader(toQt(account_->name));
}

void ReviewSession::logOut() {
    account_.reset();
    announce();
}

void ReviewSession::setNotation(Notation notation) {
    QSettings().setValue(notationKey, static_cast<int>(notation_ = notation));
    announce();
}

void ReviewSession::setUnaided(bool unaided) {
    QSettings().setValue(unaidedKey, unaided_ = unaided);
    if (document_)
        context_.attempt([this] { document_->setUnaided(unaided_); });
    selection_ = {};
    announce();
}

} // namespace pantomo
