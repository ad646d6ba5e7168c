#include "core/formats/annotations/class_names.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"

#include <QRegularExpression>
#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

struct ParsedClass {
    std::optional<int> number;
    std::string words;   ///< folded, without numbers and ordinals
    std::string pattern; ///< the name with "NN" in place of `number`
    bool namesTooth = false;
};

/// False for the words of "missing 36", "crown 46" and "class11".
bool areToothWords(const std::string& words) {
    static const QRegularExpression vocabulary(QRegularExpression::anchoredPattern(
        "(t|d|tooth|teeth|dent(es?)?|dientes?|pieza|elemento|zahn|dis|歯|fdi|id|no|nr|num|number|numero|implante?|"
        "supernumerary|upper|lower|maxillary|mandibular|superior|inferior|left|right|direito|esquerdo|derecho|"
        "izquierdo|central|lateral|first|second|third|primeiro|primero?|segundo|terceiro|tercero?|incis(or|iv[eo])|"
        "canin[eo]|(bi)?cuspid|(pr[ae])?mola(r|ire)|wisdom|permanente?|deciduo(us)?|primary|lat|cent|inc|max|mand|"
        "milk|temporal|siso|cordal|schneidezahn|eckzahn|weisheitszahn|[上下顎左右側中切犬小大臼乳智第一二三])*"));
    constexpr std::size_t maxLength = 80;
    return words.size() <= maxLength && vocabulary.match(toQt(words)).hasMatch();
}

ParsedClass parseClassName(std::string_view name, Notation numbering) {
    static const QRegularExpression ordinal(
        R"((?<!\d)[123](st|nd|rd|er|[eè]?re|[eè]?me|[eoaºª°])(?!(?-i)[a-z])|\b[ul][rl][1-8]\b(?=.*\d\d)|(?<=\d\d \()[ul][rl][1-8]\b)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression dotted(R"(^(\D*)([1-8])[._ -]([1-8])(\D*)$)"); // "3.6"
    static const QRegularExpression digits(R"(\d+)");
    QString text = toQt(std::string(name)).remove(ordinal);
    if (numbering == Notation::Fdi)
        text.replace(dotted, R"(\1\2\3\4)");
    ParsedClass parsed{.words = foldClassName(QString(text).remove(digits).toStdString())};
    parsed.namesTooth = areToothWords(parsed.words);

    QList<QRegularExpressionMatch> numbers;
    for (const QRegularExpressionMatch& match : digits.globalMatch(text))
        numbers << match;
    if (numbers.size() > 1) // a class code beside the tooth number, as in "1-çürük-36"
        numbers.removeIf([&](const auto& match) {
            return numbering == Notation::Fdi ? !fdi::isValid(match.captured().toInt()) : match.capturedStart() == 0;
        });
    if (numbers.size() == 1 && numbers.front().capturedLength() <= 2) {
        parsed.number = numbers.front().captured().toInt();
        parsed.pattern =
            text.replace(numbers.front().capturedStart(), numbers.front().capturedLength(), "NN").toStdString();
    }
    return parsed;
}

std::optional<int> convertToSite(std::optional<int> number, Notation numbering) {
    if (!number || numbering == Notation::Fdi)
        return number && fdi::isValid(*number) ? number : std::nullopt;
    for (const int site : fdi::permanent())
        if (toothLabel(site, numbering) == std::to_string(*number))
            return site;
    return std::nullopt;
}

int getToothIdAt(int site, const std::string& words) {
    for (const ToothKind kind : {ToothKind::Supernumerary, ToothKind::Implant})
        if (words.contains(kindWords.at(static_cast<std::size_t>(kind))))
            return toothId(site, kind);
    return site;
}

/// Decides for each group of equally worded classes whether its numbers are tooth numbers. Teeth form one group.
class NumberingEvidence {
public:
    NumberingEvidence(const std::map<std::string, ParsedClass>& classes, Notation numbering) : numbering_(numbering) {
        for (const ParsedClass& parsed : std::views::values(classes))
            if (parsed.number && !(parsed.words.starts_with("implant") && !fdi::isValid(*parsed.number)))
                numbers_[parsed.namesTooth ? "" : parsed.words].insert(*parsed.number);
    }

    bool isConsistent(const std::string& words) const {
        const auto found = numbers_.find(words);
        return found == numbers_.end() ||
               (numbering_ == Notation::Fdi ? areFdiNumbers(found->second) : *found->second.rbegin() <= 32);
    }

    std::optional<int> getSite(const ParsedClass& parsed) const {
        static const std::set<std::string> indexWords = {"class", "classe", "clase", "category", "label", "object"};
        if (!isConsistent("") ||
            (!parsed.namesTooth && (!isConsistent(parsed.words) || indexWords.contains(parsed.words))))
            return std::nullopt;
        return convertToSite(parsed.number, numbering_);
    }

private:
    Notation numbering_;
    std::map<std::string, std::set<int>> numbers_;
};

} // namespace

std::string foldClassName(std::string_view name) {
    QString text = toQt(std::string(name)).normalized(QString::NormalizationForm_KD).toCaseFolded();
    return text.removeIf([](QChar character) { return !character.isLetterOrNumber(); }).toStdString();
}

std::optional<int> toothOfClass(std::string_view name) {
    const ParsedClass parsed = parseClassName(name, Notation::Fdi);
    const auto site = parsed.namesTooth ? convertToSite(parsed.number, Notation::Fdi) : std::nullopt;
    return site.transform([&](int number) { return getToothIdAt(number, parsed.words); });
}

bool areFdiNumbers(const std::set<int>& numbers) {
    const auto countIf = [&](auto predicate) { return std::ranges::count_if(numbers, predicate); };
    const auto foreignCount = countIf([](int number) { return number >= 1 && number <= 32 && !fdi::isValid(number); });
    const auto exclusiveCount = countIf([](int number) { return number > 32 && fdi::isValid(number); });
    // Numbers that only FDI has outweigh a few mistyped ones. Without them, one stray needs a nearly complete jaw.
    return foreignCount == 0 || (foreignCount <= 3 && exclusiveCount >= 3 * foreignCount) ||
           (foreignCount == 1 && countIf(fdi::isValid) >= 12 && !numbers.contains(1) && !numbers.contains(10));
}

ClassInterpreter::ClassInterpreter(const LabelledSet& set, const ConditionCatalog& catalog,
                                   const ClassMapping& mapping) {
    std::map<std::string, ParsedClass> classes;
    for (const std::string& name : std::views::keys(set.classCounts))
        classes[name] = parseClassName(name, mapping.numbering);
    const NumberingEvidence evidence(classes, mapping.numbering);

    std::map<std::string, std::string> keysByFoldedName;
    for (const std::string& key : std::views::keys(mapping.meanings))
        if (!classes.contains(key))
            keysByFoldedName[foldClassName(key)] = key;
    auto unusedKeys = std::views::keys(mapping.meanings) | std::ranges::to<std::set>();
    const auto findChoice = [&](const std::vector<std::string>& names) -> const ClassMeaning* {
        for (const std::string& name : names) {
            const auto folded = keysByFoldedName.find(foldClassName(name));
            const std::string& key =
                mapping.meanings.contains(name) || folded == keysByFoldedName.end() ? name : folded->second;
            if (mapping.meanings.contains(key)) {
                unusedKeys.erase(key);
                return &mapping.meanings.at(key);
            }
        }
        return nullptr;
    };

    std::map<std::string, ClassRow> rows;
    std::string invalidClass;
    bool hasUnmappedTooth = false;
    bool hasMappedClass = false;
    for (const auto& [name, parsed] : classes) {
        const Condition* namedCondition = catalog.findByName(name, foldClassName);
        const auto site = namedCondition != nullptr ? std::nullopt : evidence.getSite(parsed);
        const bool isGroup = site && !parsed.namesTooth;
        if (isGroup)
            namedCondition = catalog.findByName(parsed.words, foldClassName);

        ClassMeaning meaning;
        const ClassMeaning* choice =
            findChoice(isGroup ? std::vector{name, parsed.pattern, parsed.words} : std::vector{name});
        if (choice != nullptr)
            meaning = *choice;
        else if (namedCondition != nullptr)
            meaning.condition = namedCondition->id;
        else if (site && parsed.namesTooth)
            meaning.tooth = getToothIdAt(*site, parsed.words);

        ClassRow& row = rows[isGroup ? parsed.pattern : name];
        row = {isGroup ? parsed.pattern : name, row.count + set.classCounts.at(name), meaning, isGroup};
        if (isGroup && meaning.condition && !meaning.tooth)
            meaning.tooth = site;
        meanings_[name] = meaning;

        hasUnmappedTooth |= choice == nullptr && parsed.namesTooth && parsed.number > 0 && set.classCounts.at(name) > 0;
        hasMappedClass |= choice != nullptr;
        if (parsed.namesTooth && parsed.number > 0 && !convertToSite(parsed.number, mapping.numbering))
            invalidClass = invalidClass.empty() ? name : invalidClass;
    }
    if (!evidence.isConsistent("") && (hasUnmappedTooth || !hasMappedClass))
        numberingError_ = mapping.numbering == Notation::Fdi
                              ? message("the class '%1' is not an FDI tooth number, so the other numbers cannot be "
                                        "trusted either. Choose Universal numbering, or map each class to a tooth",
                                        invalidClass)
                              : message("the class '%1' is not a Universal tooth number", invalidClass);
    if (!unusedKeys.empty())
        throw Error("the class mapping lists '%1', which is not a class of these labels", *unusedKeys.begin());
    rows_ = std::views::values(rows) | std::ranges::to<std::vector>();
}

const ClassMeaning& ClassInterpreter::getMeaning(const std::string& name) const {
    static const ClassMeaning unknown;
    const auto found = meanings_.find(name);
    return found == meanings_.end() ? unknown : found->second;
}

} // namespace pantomo
