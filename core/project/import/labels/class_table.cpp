#include "core/project/import/labels/class_table.h"

#include "core/base/qt/convert.h"
#include "core/formats/tables/csv.h"

#include <QRegularExpression>

namespace pantomo {
namespace {

std::optional<ClassMeaning> parseMeaning(const std::string& text, const ConditionCatalog& catalog) {
    if (plainName(text) == "skip" || plainName(text) == "ignore")
        return ClassMeaning{.isSkipped = true};
    LabelledSet set;
    set.countClass(text);
    ClassMeaning meaning = ClassInterpreter(set, catalog).getMeaning(text);
    return meaning.tooth || meaning.condition ? std::optional(std::move(meaning)) : std::nullopt;
}

} // namespace

ClassMapping readClassTable(const Path& file, const ConditionCatalog& catalog) {
    const ColumnNames classNames = {"class", "class name", "category", "label"};
    const ColumnNames meaningNames = {"meaning", "maps to", "map to", "target"};
    TableReader table(file, {classNames, meaningNames});
    const auto classColumn = table.column(classNames);
    const auto meaningColumn = table.column(meaningNames);
    ClassMapping mapping;
    std::map<std::string, std::string> textByClass;
    while (table.next()) {
        const std::string name(table.cell(classColumn));
        const std::string text(table.cell(meaningColumn));
        if (text.empty())
            continue;
        if (name.empty())
            throw table.rowError(message("the class is empty"));
        if (textByClass.try_emplace(name, text).first->second != text)
            throw table.rowError(message("the class '%1' already has another meaning", name));
        if (const std::size_t colon = text.find(':'); plainName(text.substr(0, colon)) == "new") {
            const std::string_view given =
                colon == std::string::npos ? "" : trimmed(std::string_view(text).substr(colon + 1));
            mapping.newConditions[name] = given.empty() ? suggestConditionName(name) : std::string(given);
        } else if (auto meaning = parseMeaning(text, catalog)) {
            mapping.meanings[name] = std::move(*meaning);
        } else {
            throw table.rowError(
                message("'%1' is not an FDI number, a condition of the project, 'new' or 'skip'", text));
        }
    }
    return mapping;
}

std::string formatClassTable(const std::vector<ClassRow>& rows) {
    CsvWriter table({"class", "count", "meaning"});
    for (const auto& [name, count, meaning, isGroup] : rows) {
        const std::string text =
            meaning.condition.value_or("") + ' ' + meaning.tooth.transform(toothClassName).value_or("");
        table.row(name, count, meaning.isSkipped ? "skip" : trimmed(text));
    }
    return table.text();
}

std::string suggestConditionName(const std::string& className) {
    static const QRegularExpression numbers(R"(^\d+[-_ .]+|[-_ (]*(?<![A-Z])NN(?![A-Z])\)?)");
    QString name = toQt(className).remove(numbers).replace('_', ' ').simplified();
    return (name.isEmpty() ? toQt(className) : name.replace(0, 1, name.front().toUpper())).toStdString();
}

} // namespace pantomo
