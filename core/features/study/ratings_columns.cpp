#include "core/features/study/ratings_columns.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"
#include "core/domain/condition_catalog.h"
#include "core/formats/tables/ratings_cells.h"

#include <algorithm>
#include <numeric>
#include <regex>

namespace pantomo {
namespace {

bool containsColumnName(const std::vector<std::string>& names, std::string_view heading) {
    return std::ranges::contains(names, plainName(heading), plainName);
}

/// Remarks, and the columns that REDCap, Google Forms, Microsoft Forms, Qualtrics, LimeSurvey and KoboToolbox add.
bool isBookkeepingColumn(const std::string& heading) {
    static const std::regex pattern(
        "(notes?|comments?|remarks?|date|time|id|index|name|recordid|redcap.*|.*complete|.*timestamp|"
        "e?mail(address)?|username|carimbodedatahora|marcatemporal|zeitstempel|タイムスタンプ|"
        "(start|end|completion|submission|lastmodified|recorded|submit)(date|time)|progress|finished|duration.*|"
        "ipaddr(ess)?|responseid|recipient.*|externalreference|location(latitude|longitude)|distributionchannel|"
        "userlanguage|lastpage|startlanguage|seed|datestamp|start|end|today|deviceid|totalscore)");
    constexpr std::size_t maxLength = 200;
    return heading.starts_with('_') || (heading.size() < maxLength && std::regex_match(plainName(heading), pattern));
}

/// Describes the patient or the image, and is never a reader's name.
bool isCovariateColumn(std::string_view heading) {
    static const std::vector<std::string> names = {
        "sex",      "gender",   "sexo",     "male",    "female", "age",    "idade",  "edad",    "smoker", "smoking",
        "diabetes", "diabetic", "site",     "centre",  "center", "clinic", "side",   "jaw",     "upper",  "lower",
        "quadrant", "split",    "included", "include", "test",   "train",  "repeat", "quality", "valid",  "flag"};
    return std::ranges::contains(names, plainName(heading));
}

/// The optimal string alignment distance, in which swapping two adjacent characters is one edit.
std::size_t getEditDistance(std::string_view first, std::string_view second) {
    std::vector<std::size_t> beforePrevious(second.size() + 1);
    std::vector<std::size_t> previous = beforePrevious;
    std::vector<std::size_t> current = beforePrevious;
    std::ranges::iota(current, 0);
    for (std::size_t i = 1; i <= first.size(); ++i) {
        std::swap(beforePrevious, previous);
        std::swap(previous, current);
        current[0] = i;
        for (std::size_t j = 1; j <= second.size(); ++j) {
            current[j] = std::min(
                {previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (first[i - 1] == second[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1])
                current[j] = std::min(current[j], beforePrevious[j - 2] + 1);
        }
    }
    return current.back();
}

/// The text before the first space, separator or digit: "reader" for "Reader A" and for "reader_2".
std::string getNameStem(std::string_view heading) {
    const std::size_t end = heading.find_first_of(" _-.0123456789");
    return end == std::string_view::npos ? std::string() : plainName(heading.substr(0, end));
}

class ColumnClassifier {
public:
    ColumnClassifier(const Path& file, const TableReader& table, const RatingsDefaults& defaults,
                     ImportSummary& summary)
        : file_(file), table_(table), defaults_(defaults), summary_(summary), unclaimed_(table.header().size()) {
        std::ranges::iota(unclaimed_, 0);
        std::erase_if(unclaimed_, [&](std::size_t column) { return getHeading(column).empty(); });
        for (const std::string& name : defaults.ignoredColumns)
            if (!containsColumnName(table.header(), name))
                throw Error("%1: the table has no column '%2'", file, name);
        skipColumns(message("ignored on request"),
                    [&](const std::string& heading) { return containsColumnName(defaults.ignoredColumns, heading); });
    }

    RatingsColumns::Column claim(const ColumnNames& names) {
        for (const std::string_view name : names)
            if (!containsColumnName(defaults_.confirmedNames, name))
                if (const auto column = table_.column({name}); column && std::erase(unclaimed_, *column) > 0)
                    return column;
        absentNames_.emplace_back(names.front());
        return std::nullopt;
    }

    template <class Predicate>
    void skipColumns(const std::string& reason, const Predicate& isSkipped) {
        std::erase_if(unclaimed_, [&](std::size_t column) {
            const std::string& heading = getHeading(column);
            if (containsColumnName(defaults_.confirmedNames, heading) || !isSkipped(heading))
                return false;
            summary_.add(ImportSummary::Unit::Column, ImportSummary::Outcome::Skipped, reason, heading);
            return true;
        });
    }

    bool isKnownCondition(const std::string& heading) const {
        return ConditionCatalog::getBuiltIn().findByName(heading) != nullptr ||
               containsColumnName(defaults_.knownConditions, heading) ||
               containsColumnName(defaults_.confirmedNames, heading) ||
               plainName(heading) == plainName(defaults_.condition);
    }
    bool hasConditionColumn() const {
        return std::ranges::any_of(unclaimed_,
                                   [&](std::size_t column) { return isKnownCondition(getHeading(column)); });
    }

    /// Refuses an unclaimed heading that is within a typing error of an absent column's name or of a condition.
    void refuseMisspellings(bool includesConditions) const {
        std::vector<std::string> names = absentNames_;
        if (includesConditions)
            for (const Condition& condition : ConditionCatalog::getBuiltIn().getConditions())
                names.push_back(condition.id);
        for (const std::size_t column : unclaimed_) {
            const std::string heading = plainName(getHeading(column));
            if (isKnownCondition(getHeading(column)) || heading.size() > 40)
                continue;
            for (const std::string& name : names)
                if (name.size() > 3 && getEditDistance(heading, plainName(name)) <= (name.size() > 8 ? 2U : 1U))
                    throw Error("%1: the column '%2' looks like a misspelling of '%3'; rename it, or use "
                                "--ignore-column or --confirm",
                                file_, getHeading(column), name);
        }
    }

    std::vector<std::size_t> selectConditionColumns() {
        skipColumns(message("describes the patient or the image"), isCovariateColumn);
        if (hasConditionColumn()) {
            skipColumns(message("not a known condition; use --confirm if it is one"),
                        [&](const std::string& heading) { return !isKnownCondition(heading); });
        } else if (unclaimed_.size() > 1) {
            throw Error("%1: none of the columns %2 is a known condition; name each condition with --confirm", file_,
                        joined(getHeadings()));
        } else {
            warnOfColumns(message("taken as a condition of this name"));
        }
        return unclaimed_;
    }

    std::vector<std::size_t> selectReaderColumns() {
        skipColumns(message("describes the patient or the image"), isCovariateColumn);
        skipColumns(message("summarises other readers; use --confirm if it is a reader"),
                    [&](const std::string& heading) { return isDerivedReader(heading, defaults_); });
        // Where most headings follow one pattern, such as "Reader A" and "Reader B", the others are not readers.
        std::vector<std::string> stems = getHeadings();
        std::erase_if(stems, [](const std::string& heading) { return spelling::groupInName(heading).has_value(); });
        std::ranges::transform(stems, stems.begin(), getNameStem);
        const auto common = std::ranges::find_if(stems, [&](const std::string& stem) {
            const auto count = std::ranges::count(stems, stem);
            return !stem.empty() && count >= 2 && 2 * count >= std::ssize(stems);
        });
        if (common != stems.end())
            skipColumns(message("not named like the readers; use --confirm if it is one"),
                        [&](const std::string& heading) {
                            return getNameStem(heading) != *common && !spelling::groupInName(heading);
                        });
        else if (!stems.empty())
            warnOfColumns(message("taken as a reader; use --ignore-column if it is not one"));
        return unclaimed_;
    }

private:
    const std::string& getHeading(std::size_t column) const { return table_.header()[column]; }
    std::vector<std::string> getHeadings() const {
        std::vector<std::string> headings(unclaimed_.size());
        std::ranges::transform(unclaimed_, headings.begin(), [&](std::size_t column) { return getHeading(column); });
        return headings;
    }
    void warnOfColumns(const std::string& reason) const {
        for (const std::string& heading : getHeadings())
            if (!containsColumnName(defaults_.confirmedNames, heading))
                summary_.add(ImportSummary::Unit::Column, ImportSummary::Outcome::Warning, reason, heading);
    }

    const Path& file_;
    const TableReader& table_;
    const RatingsDefaults& defaults_;
    ImportSummary& summary_;
    std::vector<std::size_t> unclaimed_;
    std::vector<std::string> absentNames_;
};

} // namespace

const ColumnNames& RatingsColumns::getCaseNames() {
    static const ColumnNames names = {"case",    "case id", "case no",  "case number", "item",
                                      "item id", "image",   "image id", "radiograph"};
    return names;
}

RatingsColumns::RatingsColumns(const Path& file, const TableReader& table, const RatingsDefaults& defaults,
                               ImportSummary& summary) {
    ColumnClassifier classifier(file, table, defaults, summary);
    item = classifier.claim(getCaseNames());
    tooth = classifier.claim({"tooth", "tooth number", "tooth no", "tooth id", "fdi", "dente", "diente"});
    surface = classifier.claim({"surface", "tooth surface"});
    patient = classifier.claim({"patient", "patient id"});
    reader = classifier.claim({"reader", "reader id", "reader name", "rater", "observer", "annotator", "examiner"});
    group = classifier.claim({"group", "reader group", "role"});
    arm = classifier.claim({"arm", "modality id"});
    condition = classifier.claim({"condition", "finding"});
    round = classifier.claim({"round", "reading"});
    status = classifier.claim({"status"});
    simulated = classifier.claim({"simulated"});
    excluded = classifier.claim({"excluded"});
    answer = classifier.claim({"answer", "rating", "response", "value"});
    grade = classifier.claim({"grade"});
    confidence = classifier.claim({"confidence"});
    probability = classifier.claim({"probability"});
    seconds = classifier.claim({"seconds"});
    truth = classifier.claim({"truth", "ground truth", "gold standard", "reference standard", "reference"});
    adjudicatedBy = classifier.claim({"adjudicated_by"});
    classifier.skipColumns(message("a remark or a form tool's own column"), isBookkeepingColumn);

    const bool hasRating = grade || confidence || probability;
    const bool isLong = answer || (reader && hasRating && (condition || !classifier.hasConditionColumn()));
    if (reader || isLong) // otherwise the headings are people's names
        classifier.refuseMisspellings(!isLong);
    if (!item)
        throw Error("%1: the table has no column '%2'", file, "case");
    if (reader && condition && !isLong)
        throw Error("%1: the table has no column 'answer'", file);
    if (isLong && !reader)
        throw Error("%1: the table has no column 'reader'", file);
    if (!condition && defaults.condition.empty() && !truth && (isLong || !reader))
        throw Error("%1: the table has no column 'condition'; add one, or say which condition it is about", file);
    if (isLong)
        classifier.skipColumns(message("not a column of a ratings table"), [](const std::string&) { return true; });
    else
        wideAnswers = reader ? classifier.selectConditionColumns() : classifier.selectReaderColumns();
    if (!isLong && wideAnswers.empty())
        throw Error("%1: the table holds no answers", file);
    if (wideAnswers.size() > 1 && (hasRating || (reader && truth)))
        throw Error("%1: a table with a grade, confidence, probability or truth column needs one answer in each row",
                    file);
}

bool isDerivedReader(std::string_view name, const RatingsDefaults& defaults) {
    static const std::regex pattern(".*(consens|konsens|majorit|maioria|mayor(i|í)a|合意).*|final.*|"
                                    "(sum|total|mean|average|median|mode|votes?|agree(ment|d)?|disagree(ment)?|panel)");
    constexpr std::size_t maxLength = 200;
    return name.size() < maxLength && std::regex_match(plainName(name), pattern) &&
           !containsColumnName(defaults.confirmedNames, name);
}

} // namespace pantomo
