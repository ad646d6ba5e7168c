#include "core/features/study/ratings_table.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"
#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/study/ratings_columns.h"
#include "core/formats/tables/ratings_cells.h"
#include "core/stats/reference.h"

#include <cmath>
#include <deque>
#include <unordered_map>

namespace pantomo {
namespace {

/// Numbers names as they first appear, ignoring the case of their letters and how their accents are encoded.
class Numbering {
public:
    explicit Numbering(std::string (*canonical)(std::string_view) = nullptr) : canonical_(canonical) {}

    std::uint32_t operator()(std::string_view name) {
        if (const auto found = spellings_.find(name); found != spellings_.end())
            return found->second;
        const std::string proper = canonical_ != nullptr ? canonical_(name) : std::string(name);
        const auto [entry, added] = keys_.try_emplace(caseFolded(proper), static_cast<std::uint32_t>(names_.size()));
        if (added)
            names_.push_back(proper);
        return spellings_[std::string(name)] = entry->second;
    }
    const std::vector<std::string>& names() const { return names_; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    std::string (*canonical_)(std::string_view);
    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> spellings_;
    std::unordered_map<std::string, std::uint32_t> keys_;
    std::vector<std::string> names_;
};

/// The optional values of a row; NaN where it has none.
struct RatingValues {
    double grade, confidence, probability, seconds;
};

struct RatingEntry {
    static constexpr std::uint32_t noValues = UINT32_MAX;

    std::uint32_t caseKey;
    std::uint32_t condition;
    std::uint32_t values; ///< an index of RatingValues
    int line;
    std::uint8_t person;
    std::uint8_t arm; ///< 0 for none
    Answer answer;
    bool isRepeat;
};

/// A value of the `case` column with one tooth and surface.
struct CaseKey {
    std::uint32_t image;
    std::string part; ///< empty if the row names no tooth
    int line;
};

class RatingsReader {
public:
    RatingsReader(const Path& file, const RatingsDefaults& defaults, ImportSummary& summary)
        : file_(file), defaults_(defaults), summary_(summary), table_(file, {RatingsColumns::getCaseNames()}),
          columns_(file, table_, defaults, summary) {
        armNumbers_("");
    }
    Ratings read();

private:
    using Column = RatingsColumns::Column;
    /// Keeps the entries below 1 GB.
    static constexpr std::size_t maxEntryCount = 30'000'000;
    /// A case takes about 600 bytes.
    static constexpr std::size_t maxCaseCount = 2'000'000;

    struct Person {
        Rater rater;
        std::string groupCell; ///< as last spelled
        bool hasArms = false;
        std::vector<std::size_t> raterIndices; ///< by arm; one element if !hasArms
    };

    std::string_view getRequiredCell(Column column) const;
    std::uint32_t readCaseKey();
    std::optional<std::uint8_t> readPerson(std::string_view name);
    std::uint8_t addPerson(std::string_view name, Group group);
    Group readGroup(std::string_view name) const;
    Answer readAnswer(Column column) const;
    std::uint32_t readValues();
    bool readEntry(std::uint32_t caseKey, Column answerColumn);
    std::uint32_t readCondition(Column answerColumn);
    std::vector<RatedCase> resolveCases();
    std::vector<Rater> resolveRaters();
    void store(const RatingEntry& entry, std::size_t rater, Ratings& ratings) const;
    Error makeConflictError(const RatingEntry& entry, const Ratings& ratings) const;

    const Path& file_;
    const RatingsDefaults& defaults_;
    ImportSummary& summary_;
    TableReader table_;
    RatingsColumns columns_;
    Numbering imageNumbers_;
    Numbering readerNumbers_;
    Numbering armNumbers_;
    Numbering conditionNumbers_{spelling::condition};
    std::vector<RatedCase> images_;
    std::vector<CaseKey> caseKeys_;
    std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> caseKeyIndices_;
    std::vector<std::size_t> caseIndices_; ///< by case key
    std::vector<Person> people_;
    std::vector<std::optional<std::uint8_t>> personIndices_; ///< by reader number; empty for a skipped reader
    std::optional<std::uint8_t> truthPerson_;
    std::optional<std::uint8_t> adjudicatorPerson_;
    std::deque<RatingEntry> entries_;
    std::deque<RatingValues> values_;
    std::vector<std::pair<std::size_t, std::string>> adjudicators_; ///< an index of entries_, and who decided
};

std::string_view RatingsReader::getRequiredCell(Column column) const {
    if (table_.cell(column).empty())
        throw table_.rowError(message("the column '%1' is empty", table_.header()[*column]));
    return table_.cell(column);
}

std::uint32_t RatingsReader::readCaseKey() {
    const std::uint32_t image = imageNumbers_(getRequiredCell(columns_.item));
    const bool isNew = image == images_.size();
    if (isNew)
        images_.push_back({imageNumbers_.names().back()});
    const std::string_view patient = table_.cell(columns_.patient);
    if (images_[image].patient.empty())
        images_[image].patient = patient;
    else if (!patient.empty() && patient != images_[image].patient)
        throw table_.rowError(message("case '%1' had another patient on an earlier line", images_[image].name));
    if (!columns_.tooth && !columns_.surface) {
        if (isNew)
            caseKeys_.push_back({image});
        return image;
    }
    std::string part(table_.cell(columns_.tooth));
    if (const auto number = parseNumber(part)) // "36.0" and "36" are one tooth
        part = detail::numberText(*number);
    else if (spelling::answer(part) == Answer::CannotAssess) // "n/a" names no tooth
        part.clear();
    part += plainName(table_.cell(columns_.surface));
    const auto [entry, isAdded] =
        caseKeyIndices_.try_emplace({image, part}, static_cast<std::uint32_t>(caseKeys_.size()));
    if (isAdded)
        caseKeys_.push_back({image, part, table_.line()});
    return entry->second;
}

Group RatingsReader::readGroup(std::string_view name) const {
    const std::string_view cell = table_.cell(columns_.group);
    std::optional<Group> group = cell.empty() ? spelling::groupInName(name) : spelling::group(cell);
    if (!group && !cell.empty())
        throw table_.rowError(message("the group '%1' is none of: %2", cell, joined(groupIds())));
    if (!group && !defaults_.group && !columns_.truth)
        throw table_.rowError(message("the group of reader '%1' is unknown; add a column 'group', write the name as "
                                      "'%1 (expert)', or say which group such readers are in",
                                      name));
    return group.value_or(defaults_.group.value_or(Group::Expert));
}

std::uint8_t RatingsReader::addPerson(std::string_view name, Group group) {
    if (people_.size() == Ratings::raterLimit)
        throw table_.rowError(message("there are more readers than the limit of %1", Ratings::raterLimit));
    if (group == Group::Report &&
        std::ranges::contains(people_, group, [](const Person& one) { return one.rater.group; }))
        throw table_.rowError(message("only one reader can be in the group '%1'", idOf(group, groupIds())));
    const auto isTrue = [&](Column column) { return spelling::answer(table_.cell(column)) == Answer::Present; };
    people_.push_back(
        {{std::string(name), group, isTrue(columns_.simulated), isPerson(group) && isTrue(columns_.excluded)}});
    return static_cast<std::uint8_t>(people_.size() - 1);
}

std::optional<std::uint8_t> RatingsReader::readPerson(std::string_view name) {
    const std::string_view cell = table_.cell(columns_.group);
    const std::uint32_t number = readerNumbers_(name);
    personIndices_.resize(readerNumbers_.names().size());
    std::optional<std::uint8_t>& index = personIndices_[number];
    if (index && (cell.empty() || cell == people_[*index].groupCell))
        return index;
    const Group group = readGroup(name);
    if (group == Group::Adjudicator) { // all adjudicators share one rater, and an expert may be one of them
        if (!adjudicatorPerson_)
            adjudicatorPerson_ = addPerson(storedText("(adjudication)"), group);
        return adjudicatorPerson_;
    }
    if (!index && isPerson(group) && isDerivedReader(name, defaults_))
        return std::nullopt;
    if (!index)
        index = addPerson(name, group);
    if (people_[*index].rater.group != group)
        throw table_.rowError(message("reader '%1' was in another group on an earlier line", name));
    people_[*index].groupCell = cell;
    return index;
}

Answer RatingsReader::readAnswer(Column column) const {
    const std::optional<Answer> answer = spelling::answer(table_.cell(column));
    if (!answer)
        throw table_.rowError(
            message("'%1' in the column '%2' is no answer; write 1, 0, or nothing for \"cannot assess\"",
                    table_.cell(column), table_.header()[*column]));
    return *answer;
}

std::uint32_t RatingsReader::readValues() {
    // `describeError` is a function, since translating a message for every row would be slow.
    const auto readNumber = [&](Column column, const auto& isValid, const auto& describeError) {
        const std::string_view cell = table_.cell(column);
        if (cell.empty())
            return std::numeric_limits<double>::quiet_NaN();
        const bool isPercent = cell.ends_with('%');
        const bool isStage = column == columns_.grade && (cell.front() == 'C' || cell.front() == 'c'); // C1 to C4
        std::optional<double> number =
            parseNumber(isPercent ? cell.substr(0, cell.find_last_not_of("% ") + 1) : cell.substr(isStage ? 1 : 0));
        if (!number && spelling::answer(cell) == Answer::CannotAssess)
            return std::numeric_limits<double>::quiet_NaN();
        if (number && isPercent)
            *number /= 100;
        if (!number || !std::isfinite(*number) || !isValid(*number))
            throw table_.rowError(describeError(cell));
        return *number;
    };
    const RatingValues values{
        readNumber(
            columns_.grade, [](double x) { return x >= 0 && x <= Ratings::maxGrade && x == std::floor(x); },
            [](auto cell) {
                return message("the grade '%1' must be a whole number from 0 to %2", cell, Ratings::maxGrade);
            }),
        readNumber(
            columns_.confidence, [](double) { return true; },
            [](auto cell) { return message("the confidence '%1' must be a number", cell); }),
        readNumber(
            columns_.probability, [](double x) { return x >= 0 && x <= 1; },
            [](auto cell) { return message("the probability '%1' must be a number from 0 to 1", cell); }),
        readNumber(
            columns_.seconds, [](double x) { return x >= 0; },
            [](auto cell) { return message("the reading time '%1' must be a number of seconds", cell); })};
    if (std::isnan(values.grade) && std::isnan(values.confidence) && std::isnan(values.probability) &&
        std::isnan(values.seconds))
        return RatingEntry::noValues;
    values_.push_back(values);
    return static_cast<std::uint32_t>(values_.size() - 1);
}

std::uint32_t RatingsReader::readCondition(Column answerColumn) {
    if (columns_.condition)
        return conditionNumbers_(getRequiredCell(columns_.condition));
    if (columns_.reader && !columns_.wideAnswers.empty())
        return conditionNumbers_(table_.header()[*answerColumn]);
    return conditionNumbers_(defaults_.condition.empty() ? std::string_view("finding") : defaults_.condition);
}

/// Returns false if the reader is skipped.
bool RatingsReader::readEntry(std::uint32_t caseKey, Column answerColumn) {
    const std::uint32_t condition = readCondition(answerColumn);
    const std::string_view name = columns_.reader ? getRequiredCell(columns_.reader) : table_.header()[*answerColumn];
    const std::optional<std::uint8_t> person = readPerson(name);
    if (!person)
        return false;
    if (entries_.size() >= maxEntryCount)
        throw table_.rowError(message("the table has more than the limit of %1 answers", maxEntryCount));

    RatingEntry entry{caseKey, condition, readValues(), table_.line(), *person, 0, readAnswer(answerColumn)};
    if (entry.answer == Answer::CannotAssess) {
        const RatingValues* const values = entry.values == RatingEntry::noValues ? nullptr : &values_[entry.values];
        const std::string status = plainName(table_.cell(columns_.status));
        const bool isBlank = table_.cell(answerColumn).empty() && status != "cannotassess";
        const bool hasValues = isBlank && values != nullptr;
        if (hasValues && status != "unanswered" && !std::isnan(values->grade))
            entry.answer = toAnswer(values->grade > 0);
        else if (status == "unanswered" ||
                 (hasValues && !(std::isnan(values->confidence) && std::isnan(values->probability))))
            entry.answer = Answer::None;
    }
    const std::string_view round = table_.cell(columns_.round);
    entry.isRepeat = !round.empty() && round != "1" && parseNumber(round) != 1;
    if (entry.isRepeat && parseNumber(round) != 2)
        throw table_.rowError(message("the round '%1' must be 1, or 2 for a repeated reading", round));
    if (const std::string_view arm = table_.cell(columns_.arm);
        !arm.empty() && isScored(people_[*person].rater.group)) {
        constexpr std::uint32_t maxArmCount = 20;
        if (armNumbers_(arm) > maxArmCount)
            throw table_.rowError(message("there are more arms than the limit of %1", maxArmCount));
        entry.arm = static_cast<std::uint8_t>(armNumbers_(arm));
        people_[*person].hasArms = true;
    }
    if (person == adjudicatorPerson_)
        adjudicators_.emplace_back(
            entries_.size(), table_.cell(columns_.adjudicatedBy).empty() ? name : table_.cell(columns_.adjudicatedBy));
    entries_.push_back(entry);

    if (const Answer truth = readAnswer(columns_.truth); isDecided(truth)) {
        if (!truthPerson_)
            truthPerson_ = addPerson(truthRaterName, Group::Report);
        entries_.push_back({caseKey, condition, RatingEntry::noValues, table_.line(), *truthPerson_, 0, truth});
    }
    return true;
}

/// If any image has several teeth, each tooth is a case, and an image's teeth are resampled together.
std::vector<RatedCase> RatingsReader::resolveCases() {
    std::vector<int> partCounts(images_.size());
    for (const CaseKey& key : caseKeys_)
        partCounts[key.image] += key.part.empty() ? 0 : 1;
    const bool hasParts = std::ranges::any_of(partCounts, [](int count) { return count > 1; });
    std::vector<RatedCase> cases;
    std::vector<std::optional<std::size_t>> imageCases(images_.size());
    for (const CaseKey& key : caseKeys_) {
        const RatedCase& image = images_[key.image];
        if (key.part.empty() && partCounts[key.image] > 1)
            throw Error("%1: line %2: case '%3' has several teeth, but this row names none", file_, key.line,
                        image.name);
        if (partCounts[key.image] > 1 || !imageCases[key.image]) {
            imageCases[key.image] = cases.size();
            cases.push_back({image.name, hasParts && image.patient.empty() ? image.name : image.patient});
        }
        caseIndices_.push_back(*imageCases[key.image]);
        if (hasParts && !key.part.empty())
            cases[caseIndices_.back()].name = image.name + '-' + key.part;
    }
    return cases;
}

/// A row without an arm belongs to every arm, so it gives a person who reads in arms a rater in each.
std::vector<Rater> RatingsReader::resolveRaters() {
    const std::size_t armCount = armNumbers_.names().size();
    std::vector<std::vector<bool>> usedArms(people_.size(), std::vector<bool>(armCount));
    for (const RatingEntry& entry : entries_)
        usedArms[entry.person][entry.arm] = true;
    std::vector<Rater> raters;
    for (std::size_t index = 0; index < people_.size(); ++index) {
        Person& person = people_[index];
        person.raterIndices.resize(person.hasArms ? armCount : 1);
        for (std::size_t arm = person.hasArms ? 1 : 0; arm < person.raterIndices.size(); ++arm) {
            if (usedArms[index][arm] || usedArms[index][0]) {
                person.raterIndices[arm] = raters.size();
                raters.emplace_back(person.rater).arm = armNumbers_.names()[arm];
            }
        }
    }
    return raters;
}

Error RatingsReader::makeConflictError(const RatingEntry& entry, const Ratings& ratings) const {
    const auto first = std::ranges::find_if(entries_, [&](const RatingEntry& other) {
        return caseIndices_[other.caseKey] == caseIndices_[entry.caseKey] &&
               std::tie(other.condition, other.person, other.isRepeat) ==
                   std::tie(entry.condition, entry.person, entry.isRepeat) &&
               (other.arm == entry.arm || other.arm == 0 || entry.arm == 0) &&
               (other.answer != Answer::None || other.values != RatingEntry::noValues);
    });
    return Error("%1: line %2 and line %3 disagree about the answer of '%4' to case '%5' on '%6'", file_, first->line,
                 entry.line, people_[entry.person].rater.name, ratings.cases()[caseIndices_[entry.caseKey]].name,
                 ratings.conditions()[entry.condition]);
}

void RatingsReader::store(const RatingEntry& entry, std::size_t rater, Ratings& ratings) const {
    const std::size_t item = caseIndices_[entry.caseKey];
    const std::size_t condition = entry.condition;
    if (entry.answer != Answer::None) {
        const AnswerColumn known =
            entry.isRepeat ? ratings.repeats(rater, condition) : ratings.answers(rater, condition);
        if (!known.empty() && known[item] != Answer::None && known[item] != entry.answer)
            throw makeConflictError(entry, ratings);
        (ratings.*(entry.isRepeat ? &Ratings::setRepeat : &Ratings::setAnswer))(rater, condition, item, entry.answer);
    }
    if (entry.isRepeat || entry.values == RatingEntry::noValues)
        return;
    const RatingValues& values = values_[entry.values];
    const auto isNewValue = [&](double value, const auto& known, double minKnown) {
        if (!known.empty() && known[item] >= minKnown && !std::isnan(value) && known[item] != value)
            throw makeConflictError(entry, ratings);
        return !std::isnan(value);
    };
    if (isNewValue(values.grade, ratings.getGrades(rater, condition), 0))
        ratings.setGrade(rater, condition, item, static_cast<int>(values.grade));
    if (isNewValue(values.confidence, ratings.getConfidences(rater, condition), std::numeric_limits<double>::lowest()))
        ratings.setConfidence(rater, condition, item, values.confidence);
    if (isNewValue(values.probability, ratings.probabilities(rater, condition), 0))
        ratings.setProbability(rater, condition, item, values.probability);
    if (values.seconds > 0)
        ratings.setSeconds(rater, item, values.seconds);
}

Ratings RatingsReader::read() {
    std::vector<Column> answerColumns(columns_.wideAnswers.begin(), columns_.wideAnswers.end());
    if (answerColumns.empty())
        answerColumns.push_back(columns_.answer);
    std::size_t rowCount = 0;
    while (table_.next()) {
        const std::uint32_t caseKey = readCaseKey();
        if (caseKey >= maxCaseCount)
            throw table_.rowError(message("the table has more than the limit of %1 cases", maxCaseCount));
        bool isImported = false;
        for (const Column column : answerColumns)
            isImported = readEntry(caseKey, column) || isImported;
        if (isImported)
            ++rowCount;
        else
            summary_.add(
                ImportSummary::Unit::Row, ImportSummary::Outcome::Skipped,
                message("'%1' summarises other readers; use --confirm if it is a reader", table_.cell(columns_.reader)),
                std::to_string(table_.line()));
    }
    summary_.addImported(ImportSummary::Unit::Row, rowCount);
    for (const std::string& sheet : table_.getIgnoredSheets())
        summary_.add(ImportSummary::Unit::File, ImportSummary::Outcome::Warning,
                     message("the sheet '%1' has other columns and was not read", sheet));
    if (entries_.empty())
        throw Error("%1: the table holds no answers", file_);
    const auto occurs = [&](Answer answer) { return std::ranges::contains(entries_, answer, &RatingEntry::answer); };
    if (!columns_.wideAnswers.empty() && !occurs(Answer::Absent) && occurs(Answer::CannotAssess))
        throw Error("%1: the table has empty cells but no 0. An empty cell means \"cannot assess\"; write 0 where a "
                    "condition is absent",
                    file_);

    Ratings ratings(resolveCases(), resolveRaters(), conditionNumbers_.names());
    for (const RatingEntry& entry : entries_) {
        const Person& person = people_[entry.person];
        const std::span raters(person.raterIndices);
        for (const std::size_t rater :
             person.hasArms&& entry.arm == 0 ? raters.subspan(1) : raters.subspan(entry.arm, 1))
            store(entry, rater, ratings);
    }
    std::map<std::string, std::size_t> experts;
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater)
        if (ratings.raters()[rater].group == Group::Expert)
            experts.emplace(caseFolded(ratings.raters()[rater].name), rater);
    for (const auto& [index, name] : adjudicators_)
        if (const auto expert = experts.find(caseFolded(name)); expert != experts.end())
            ratings.setAdjudicatingExpert(entries_[index].condition, caseIndices_[entries_[index].caseKey],
                                          expert->second);
    return ratings;
}

} // namespace

Ratings readRatings(const Path& file, const RatingsDefaults& defaults, ImportSummary* summary) {
    ImportSummary discarded;
    return RatingsReader(file, defaults, summary != nullptr ? *summary : discarded).read();
}

} // namespace pantomo
