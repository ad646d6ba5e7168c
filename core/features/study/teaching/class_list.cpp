#include "core/features/study/teaching/class_list.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"
#include "core/base/qt/convert.h"
#include "core/base/text/text_decoding.h"
#include "core/formats/tables/table_reader.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <set>

namespace pantomo {
namespace {

constexpr std::uintmax_t maxClassListSize = 4 * mebibyte;

const ColumnNames fullNameColumns = {"full name", "student name", "nome completo", "nome do aluno", "nombre completo",
                                     "name",      "nome",         "nombre",        "氏名",          "名前",
                                     "student",   "students",     "names",         "reader",        "aluno",
                                     "alunos",    "estudante",    "alumno",        "estudiante",    "学生"};
const ColumnNames firstNameColumns = {"first name", "given name", "forename", "name",
                                      "nome",       "nombre",     "nombres",  "名"};
const ColumnNames lastNameColumns = {"last name", "surname", "family name", "sobrenome", "apellido", "apellidos", "姓"};
const ColumnNames studentIdColumns = {"student id",    "student number", "id number", "id",
                                      "matrícula",     "matricula",      "学籍番号",  "email",
                                      "email address", "correo"};

std::string normalizeName(std::string_view name) {
    return toQt(name).simplified().toStdString();
}

/// Cells with an "@" or without letters are ids or row numbers. The other cells are the parts of the name.
ClassListEntry parseCells(const QStringList& cells, int line) {
    static const QRegularExpression idPattern(R"(@|^\P{L}*$)");
    ClassListEntry entry{.line = line};
    for (const QString& cell : cells) {
        if (!cell.contains(idPattern))
            entry.name += cell.toStdString() + ' ';
        else if (!cell.trimmed().isEmpty())
            entry.studentId = cell.trimmed().toStdString();
    }
    entry.name = normalizeName(entry.name);
    if (entry.name.empty()) // a class may be listed by number or address alone
        entry.name = std::exchange(entry.studentId, {});
    return entry;
}

std::vector<ClassListEntry> readRowsWithoutHeader(const Path& file) {
    std::vector<ClassListEntry> entries;
    if (!TableReader::isTableFile(file)) {
        // Not split at commas, which belong to names such as "Silva, Ana".
        static const QRegularExpression lineBreak("\r\n|\r|\n");
        const QStringList lines = toQt(readTextFile(file, maxClassListSize)).split(lineBreak);
        for (int index = 0; index < lines.size(); ++index)
            if (!lines[index].trimmed().isEmpty())
                entries.push_back(parseCells(lines[index].split('\t'), index + 1));
        return entries;
    }
    TableReader table(file, {}, maxClassListSize);
    QStringList cells;
    for (const std::string& cell : table.header())
        cells << toQt(cell);
    entries.push_back(parseCells(cells, table.line()));
    constexpr std::size_t maxColumnCount = 20;
    while (table.next()) {
        cells.clear();
        for (std::size_t column = 0; column < maxColumnCount; ++column)
            cells << toQt(table.cell(column));
        entries.push_back(parseCells(cells, table.line()));
    }
    return entries;
}

/// The rows below a header, or std::nullopt if no row has one of the `required` columns each.
std::optional<std::vector<ClassListEntry>> readNameColumns(const Path& file, const std::vector<ColumnNames>& required) {
    std::optional<TableReader> table;
    try {
        table.emplace(file, required, maxClassListSize);
    } catch (const Error&) {
        return std::nullopt; // an unreadable file fails again in readRowsWithoutHeader()
    }
    if (table->header().size() == 1 && !TableReader::isTableFile(file)) { // plain lines, whose commas separate nothing
        std::vector<ClassListEntry> lines = readRowsWithoutHeader(file);
        std::erase_if(lines, [&](const ClassListEntry& entry) { return entry.line <= table->line(); });
        return lines;
    }
    std::vector<std::optional<std::size_t>> nameColumns;
    nameColumns.reserve(required.size());
    for (const ColumnNames& names : required)
        nameColumns.push_back(table->column(names));
    std::ranges::sort(nameColumns); // the table's own order: the family name comes first in Japanese
    const std::optional<std::size_t> idColumn = table->column(studentIdColumns);
    std::vector<ClassListEntry> entries;
    while (table->next()) {
        std::string name;
        for (const std::optional<std::size_t>& column : nameColumns)
            name.append(table->cell(column)).append(" ");
        entries.push_back({normalizeName(name), std::string(table->cell(idColumn)), table->line()});
    }
    return entries;
}

} // namespace

std::vector<ClassListEntry> readClassList(const Path& file) {
    std::optional<std::vector<ClassListEntry>> entries = readNameColumns(file, {firstNameColumns, lastNameColumns});
    if (!entries)
        entries = readNameColumns(file, {fullNameColumns});
    if (!entries)
        entries = readRowsWithoutHeader(file);
    if (entries->empty())
        throw Error("the class list has no names");
    return *entries;
}

std::vector<ClassListEntry> parseClassList(std::string_view text) {
    if (normalizeName(text).empty())
        throw Error("the class list has no names");
    const QTemporaryDir directory;
    if (!directory.isValid())
        throw Error("%1: %2", pathFromQt(directory.path()), directory.errorString().toStdString());
    const Path file = pathFromQt(directory.filePath("class-list.txt"));
    writeFile(file, text);
    return readClassList(file);
}

ImportSummary addClass(Study& study, const std::vector<ClassListEntry>& entries) {
    using Outcome = ImportSummary::Outcome;
    constexpr qsizetype maxNameLength = 100;
    Transaction transaction(study.project().database());
    study.requireOpen();
    std::map<std::string, Group> existingGroups;
    for (const StudyReader& reader : study.store().readers())
        existingGroups.emplace(caseFolded(reader.name), reader.group);
    std::map<std::string, std::set<std::string>> idsByName;
    for (const ClassListEntry& entry : entries)
        idsByName[caseFolded(entry.name)].insert(entry.studentId);

    ImportSummary summary;
    std::set<std::string> listedNames;
    for (const ClassListEntry& entry : entries) {
        const bool needsId = idsByName[caseFolded(entry.name)].size() > 1 && !entry.studentId.empty();
        const std::string name = needsId ? entry.name + " (" + entry.studentId + ')' : entry.name;
        const auto existing = existingGroups.find(caseFolded(name));
        const auto count = [&](Outcome outcome, const std::string& reason) {
            summary.add(ImportSummary::Unit::Row, outcome, reason,
                        message("line %1: %2", entry.line, toQt(name).left(maxNameLength).toStdString()));
        };
        if (entry.name.empty() || toQt(name).size() > maxNameLength) {
            count(Outcome::Failed, message("A name needs 1 to %1 characters.", maxNameLength));
        } else if (!listedNames.insert(caseFolded(name)).second) {
            count(Outcome::Failed, message("The list has this name twice. Give each student a different name."));
        } else if (existing == existingGroups.end()) {
            study.addReader({name, Group::Student});
            summary.addImported(ImportSummary::Unit::Row);
        } else if (existing->second == Group::Student) {
            count(Outcome::Skipped, message("The study already has this student."));
        } else {
            count(Outcome::Failed, message("The study already has a reader of this name who is not a student."));
        }
    }
    transaction.commit();
    return summary;
}

} // namespace pantomo
