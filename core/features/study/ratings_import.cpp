#include "core/features/study/ratings_import.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/study/neutral_codes.h"
#include "core/features/study/session.h"

#include <QDateTime>
#include <QTimeZone>
#include <cmath>
#include <unordered_map>

namespace pantomo {
namespace {

class Import {
public:
    Import(Study& study, const Ratings& ratings, OnConflict rule);
    MergeResult run();

private:
    Id readerFor(const Rater& rater);
    std::vector<std::string> resolveArms(const Rater& rater) const;
    std::optional<Response> readResponse(std::size_t rater, std::size_t item, bool repeat) const;
    void logAdjudications(const Response& response, std::size_t rater, std::size_t item);
    void importRater(std::size_t index, Id reader, const std::string& arm);
    void requirePossibleWashout(const StudyReader& reader) const;
    bool combine(Response& incoming, const Response& known, const std::string& reader, const std::string& code);

    Study& study_;
    const Ratings& ratings_;
    OnConflict rule_;
    Protocol protocol_ = study_.protocol();
    std::unordered_map<Id, std::string> caseCodes_;
    std::size_t conditionCount_ = 0;
    std::vector<std::size_t> conditions_; ///< the study's for each of the table's
    std::vector<Id> cases_;
    std::vector<Response> pending_;
    MergeResult result_;
};

Import::Import(Study& study, const Ratings& ratings, OnConflict rule) : study_(study), ratings_(ratings), rule_(rule) {
    const std::vector<StudyCondition>& conditions = protocol_.conditions;
    conditionCount_ = conditions.size();
    for (const std::string& id : ratings.conditions()) {
        const auto found = std::ranges::find_if(conditions, [&](const Condition& one) {
            return caseFolded(one.id) == caseFolded(id) || caseFolded(storedCondition(one).name) == caseFolded(id);
        });
        if (found == conditions.end())
            throw Error("the study has no condition '%1'", id);
        conditions_.push_back(found - conditions.begin());
    }
    // A name that cases came under goes before a code that happens to be spelled like it.
    std::unordered_multimap<std::string, Id> sources;
    std::unordered_map<std::string, Id> codes;
    for (const StudyCase& item : study.store().cases()) {
        sources.emplace(caseFolded(item.source), item.id);
        caseCodes_[item.id] = item.code;
        codes.emplace(caseFolded(item.code), item.id);
    }
    for (const RatedCase& item : ratings.cases()) {
        const std::string name = caseFolded(item.name);
        if (sources.count(name) > 1)
            throw Error("several cases came under the name '%1'; use their codes", item.name);
        if (!sources.contains(name) && !codes.contains(name))
            throw Error("the study has no case '%1'", item.name);
        cases_.push_back(sources.contains(name) ? sources.find(name)->second : codes[name]);
    }
}

Id Import::readerFor(const Rater& rater) {
    for (const StudyReader& known : study_.store().readers()) {
        const bool same = caseFolded(known.name) == caseFolded(rater.name);
        if (same && known.group != rater.group)
            throw Error("'%1' is in the group '%2' in the study", rater.name, idOf(known.group, groupIds()));
        if (same && rater.simulated && !known.simulated)
            StudyStore(study_.store()).markSimulated(known.id);
        if (same || (!isScored(rater.group) && known.group == rater.group))
            return known.id;
    }
    if (isPerson(rater.group))
        return study_.addReader(rater);
    study_.requireOpen();
    study_.logChange(makeEvent("source_added", rater.name, idOf(rater.group, groupIds())));
    return StudyStore(study_.store()).addReader(rater);
}

/// The arms of the study to which a rater's responses belong.
std::vector<std::string> Import::resolveArms(const Rater& rater) const {
    if (protocol_.sampling.method == SamplingMethod::Imported)
        return {rater.arm};
    std::vector<std::string> arms;
    if (protocol_.readsArms(rater.group))
        for (const Arm& arm : protocol_.arms)
            if (rater.arm.empty() || caseFolded(rater.arm) == caseFolded(arm.name))
                arms.push_back(arm.name);
    if (arms.empty() && !rater.arm.empty())
        throw Error("'%1' does not read an arm '%2' in the study", rater.name, rater.arm);
    return arms.empty() ? std::vector<std::string>(1) : arms;
}

/// A response's value for one condition, or `missing` if it has none.
template <class Value>
Value getResponseValue(const std::vector<Value>& values, std::size_t condition, Value missing) {
    return condition < values.size() ? values[condition] : missing;
}

template <class Value>
void setResponseValue(std::vector<Value>& values, std::size_t count, std::size_t condition, std::optional<Value> value,
                      Value missing) {
    if (value)
        values.resize(count, missing);
    if (!values.empty())
        values[condition] = value.value_or(missing);
}

/// Everything that a response says about one condition.
struct ConditionResponse {
    static constexpr double noConfidence = std::numeric_limits<double>::quiet_NaN();

    std::optional<Answer> answer;
    std::optional<double> probability;
    std::optional<int> grade;
    std::optional<double> confidence;

    bool operator==(const ConditionResponse&) const = default;

    static ConditionResponse make(Answer answer, double probability, int grade, double confidence) {
        const auto keepIf = [](bool isPresent, auto value) { return isPresent ? std::optional(value) : std::nullopt; };
        return {keepIf(answer != Answer::None, answer), keepIf(probability >= 0, probability),
                keepIf(grade >= 0, grade), keepIf(!std::isnan(confidence), confidence)};
    }
    static ConditionResponse read(const Response& response, std::size_t condition) {
        return make(response.answers[condition], getResponseValue(response.probabilities, condition, -1.0),
                    getResponseValue(response.grades, condition, -1),
                    getResponseValue(response.confidences, condition, noConfidence));
    }
    void write(Response& response, std::size_t condition) const {
        const std::size_t count = response.answers.size();
        response.answers[condition] = answer.value_or(Answer::None);
        setResponseValue(response.probabilities, count, condition, probability, -1.0);
        setResponseValue(response.grades, count, condition, grade, -1);
        setResponseValue(response.confidences, count, condition, confidence, noConfidence);
    }
    /// Takes each missing value from `other`.
    ConditionResponse fillFrom(const ConditionResponse& other) const {
        return {answer ? answer : other.answer, probability ? probability : other.probability,
                grade ? grade : other.grade, confidence ? confidence : other.confidence};
    }
};

/// Empty if the table says nothing about this reading.
std::optional<Response> Import::readResponse(std::size_t rater, std::size_t item, bool repeat) const {
    Response response{0, cases_[item], repeat, Answers(conditionCount_)};
    bool hasContent = false;
    for (std::size_t condition = 0; condition < conditions_.size(); ++condition) {
        const auto getValue = [&]<class Value>(std::span<const Value> column, Value missing) {
            return column.empty() ? missing : column[item];
        };
        const ConditionResponse value =
            repeat ? ConditionResponse::make(getValue(ratings_.repeats(rater, condition), Answer::None), -1, -1,
                                             ConditionResponse::noConfidence)
                   : ConditionResponse::make(
                         ratings_.answers(rater, condition)[item],
                         getValue(ratings_.probabilities(rater, condition), -1.0),
                         getValue(ratings_.getGrades(rater, condition), Ratings::noGrade),
                         getValue(ratings_.getConfidences(rater, condition), ConditionResponse::noConfidence));
        value.write(response, conditions_[condition]);
        hasContent = hasContent || value != ConditionResponse();
    }
    if (const std::span<const double> seconds = ratings_.getSeconds(rater); !seconds.empty() && !repeat)
        response.milliseconds = static_cast<int>(std::lround(std::min(1000 * seconds[item], 2e9)));
    return hasContent ? std::optional(std::move(response)) : std::nullopt;
}

/// Fills the incoming response up from the known one, and says whether anything is new.
bool Import::combine(Response& incoming, const Response& known, const std::string& reader, const std::string& code) {
    bool hasConflict = false;
    bool isChanged = false;
    for (std::size_t condition = 0; condition < conditionCount_; ++condition) {
        const ConditionResponse before = ConditionResponse::read(known, condition);
        const ConditionResponse offered = ConditionResponse::read(incoming, condition);
        ConditionResponse merged = offered.fillFrom(before);
        if (merged != before.fillFrom(offered)) {
            hasConflict = true;
            if (rule_ == OnConflict::KeepProject)
                merged = before;
            else if (merged.answer != before.answer) // the old scores belong to the old answer
                merged = offered;
        }
        merged.write(incoming, condition);
        isChanged = isChanged || merged != before;
    }
    if (known.milliseconds > 0)
        incoming.milliseconds = known.milliseconds;
    if (hasConflict)
        result_.addConflict(reader, code, rule_);
    else
        ++(isChanged ? result_.revised : result_.known);
    return isChanged;
}

/// The study attributes an adjudication by its log entry, and keeps it out of that expert's own reference.
void Import::logAdjudications(const Response& response, std::size_t rater, std::size_t item) {
    for (std::size_t condition = 0; condition < conditions_.size(); ++condition) {
        const Answer decision = ratings_.answers(rater, condition)[item];
        const auto expert = ratings_.getAdjudicatingExpert(condition, item);
        if (!expert || !isDecided(decision) || response.answers[conditions_[condition]] != decision)
            continue;
        study_.log(LogKind::Import,
                   makeEvent("adjudicated", ratings_.raters()[*expert].name,
                             protocol_.conditions[conditions_[condition]].id, caseCodes_.at(cases_[item]),
                             makeTerm(decision == Answer::Present ? storedText("present") : storedText("absent"))));
    }
}

void Import::importRater(std::size_t index, Id reader, const std::string& arm) {
    const Rater& rater = ratings_.raters()[index];
    const auto known = newestResponses(study_.store().responses(reader), arm);
    for (const bool repeat : {false, true}) {
        for (std::size_t item = 0; item < cases_.size(); ++item) {
            std::optional<Response> response =
                repeat || ratings_.hasCase(index, item) ? readResponse(index, item, repeat) : std::nullopt;
            if (!response)
                continue;
            response->reader = reader;
            response->arm = arm;
            response->token = StudyStore::importedToken;
            const auto found = known.find({cases_[item], repeat});
            result_.added += found == known.end() ? 1 : 0;
            if (found != known.end() && !combine(*response, found->second, rater.name, ratings_.cases()[item].name))
                continue;
            if (rater.group == Group::Adjudicator)
                logAdjudications(*response, index, item);
            pending_.push_back(std::move(*response));
        }
    }
}

/// A table has no dates, so this refuses only a further arm that the study's own record proves to be too early: within
/// the washout after a session that was read in Pantomo, or after the cases were drawn.
void Import::requirePossibleWashout(const StudyReader& reader) const {
    const StudyStore& store = study_.store();
    int storedArmCount = 0;
    int newArmCount = 0;
    std::int64_t lastResponseTime = 0;
    for (const Arm& arm : protocol_.arms) {
        if (const auto period = store.getResponsePeriod(reader.id, arm.name)) {
            ++storedArmCount;
            lastResponseTime = std::max(lastResponseTime, period->second);
        } else if (std::ranges::any_of(pending_, [&](const Response& response) {
                       return response.reader == reader.id && response.arm == arm.name;
                   })) {
            ++newArmCount;
        }
    }
    if (newArmCount == 0 || storedArmCount + newArmCount < 2)
        return;
    const auto washoutDays = static_cast<qint64>(protocol_.washoutDays);
    QDateTime earliestTime;
    if (store.hasDirectResponses(reader.id))
        earliestTime =
            QDateTime::fromSecsSinceEpoch(lastResponseTime, QTimeZone::UTC).addDays(newArmCount * washoutDays);
    else if (protocol_.isEnriched() || protocol_.sampling.method == SamplingMethod::Random)
        earliestTime = QDateTime::fromString(toQt(store.history().at(0).time), Qt::ISODate)
                           .addDays((storedArmCount + newArmCount - 1) * washoutDays);
    if (earliestTime.isValid() && earliestTime > QDateTime::currentDateTimeUtc())
        throw Error("the table has answers of '%1' in a further arm, but the washout cannot end before %2. To analyse "
                    "ratings that were collected without the washout, import them as a new study",
                    reader.name, formatUtcTime(earliestTime.toString(Qt::ISODate).toStdString()));
}

MergeResult Import::run() {
    for (std::size_t index = 0; index < ratings_.raters().size(); ++index) {
        const Rater& rater = ratings_.raters()[index];
        const Id reader = readerFor({rater.name, rater.group, rater.simulated});
        for (const std::string& arm : resolveArms(rater))
            importRater(index, reader, arm);
        if (rater.excluded && !study_.reader(reader).exclusionReason)
            study_.setExcluded(reader, true, storedText("The imported table marks this reader as excluded."));
    }
    for (const StudyReader& reader : study_.people())
        if (!reader.simulated && protocol_.sampling.method != SamplingMethod::Imported)
            requirePossibleWashout(reader);
    study_.record(pending_);
    return result_;
}

} // namespace

RatingsDefaults withKnownConditions(RatingsDefaults defaults, const Project& project) {
    for (const Condition& condition : project.conditions())
        defaults.knownConditions.insert(defaults.knownConditions.end(), {condition.id, condition.name});
    return defaults;
}

MergeResult importAsStudy(Project& project, const Ratings& ratings, std::string_view name) {
    Protocol protocol = protocolFor(ratings, project.conditions());
    protocol.name = name;
    validate(protocol);
    Transaction transaction(project.database());
    Study study(project, StudyStore::create(project, {0, protocol.name, protocolJson(protocol)}));
    StudyStore store = study.store();
    const std::vector<RatedCase> coded = withNeutralCodes(ratings.cases());
    for (std::size_t index = 0; index < coded.size(); ++index)
        store.addCase({0, coded[index].name, coded[index].patient, {}, false, {}, 0, ratings.cases()[index].name});
    MergeResult result = importIntoStudy(study, ratings);
    transaction.commit();
    return result;
}

MergeResult importIntoStudy(Study& study, const Ratings& ratings, OnConflict rule) {
    Transaction transaction(study.project().database());
    MergeResult result = Import(study, ratings, rule).run();
    if (result.changesAnything(rule))
        study.log(LogKind::Import, makeEvent("ratings_imported", result.getEvent()));
    transaction.commit();
    return result;
}

} // namespace pantomo
