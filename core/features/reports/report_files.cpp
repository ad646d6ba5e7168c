#include "core/features/reports/report_files.h"

#include "core/features/reports/tokens.h"
#include "core/formats/documents/text/document_text.h"
#include "core/formats/tables/table_reader.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <unordered_map>

namespace pantomo::reports {
namespace {

using Outcome = ImportSummary::Outcome;
using Unit = ImportSummary::Unit;

const ColumnNames radiographColumn = {"radiograph", "image", "image file", "radiografia", "imagem", "imagen"};
constexpr std::array<std::string_view, 7> documentExtensions = {".txt", ".docx", ".odt", ".rtf",
                                                                ".pdf", ".html", ".htm"};

std::string getRowName(const Path& file, const TableReader& table) {
    const std::string sheet = table.getSheetName();
    return toUtf8(file.filename()) + ':' + (sheet.empty() ? "" : sheet + ':') + std::to_string(table.line());
}

void countIgnoredSheets(const TableReader& table, ImportSummary& summary) {
    for (const std::string& sheet : table.getIgnoredSheets())
        summary.add(Unit::File, Outcome::Warning, message("a sheet with other columns was not read"), sheet);
}

std::vector<ReportText> readTable(const Path& file, ImportSummary& summary) {
    const ColumnNames textNames = {"text", "report text", "texto", "report", "laudo", "informe", "findings"};
    ColumnNames nameNames = radiographColumn;
    nameNames.insert(nameNames.end(),
                     {"file", "file name", "arquivo", "archivo", "id", "report id", "case", "exam", "name", "report"});
    TableReader table(file, {textNames}, maxReportTableSize);
    const auto textColumn = table.column(textNames);
    const auto nameColumn = table.column(nameNames) == textColumn ? std::nullopt : table.column(nameNames);
    std::vector<ReportText> reports;
    std::unordered_map<std::string, std::size_t> indexByName;
    std::uintmax_t totalSize = 0; // a workbook stores repeated text once, so its file size is no bound
    while (table.next()) {
        const std::string name = nameColumn ? std::string(table.cell(nameColumn)) : getRowName(file, table);
        if (table.cell(textColumn).empty()) {
            summary.add(Unit::Row, Outcome::Skipped, message("the report text is empty"), getRowName(file, table));
            continue;
        }
        if (name.empty())
            throw table.rowError(message("the column '%1' is empty", table.header()[*nameColumn]));
        const auto [entry, isNew] = indexByName.try_emplace(name, reports.size());
        if (isNew)
            reports.push_back({name, {}, true});
        std::string& text = reports[entry->second].text;
        (text += isNew ? "" : "\n\n") += decodeMarkup(table.cell(textColumn));
        if (text.size() > maxDocumentTextSize)
            throw table.rowError(message("a report may have %1 MiB of text", maxDocumentTextSize / mebibyte));
        totalSize += name.size() + table.cell(textColumn).size();
        if (totalSize > maxReportTableSize || reports.size() > maxReportCount)
            throw table.rowError(message("a batch may have %1 reports and %2 MiB of text", maxReportCount,
                                         maxReportTableSize / mebibyte));
    }
    if (reports.empty())
        throw Error("%1: there are no reports in this table", file);
    countIgnoredSheets(table, summary);
    return reports;
}

/// Excel saves "Unicode Text" and "Text (Tab delimited)" tables with the extension .txt.
bool isTabDelimitedReportTable(const Path& file) {
    std::string start(512, '\0');
    if (std::error_code error; fold(toUtf8(file.extension())) == ".txt" && is_regular_file(file, error))
        start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    if (!start.contains('\t'))
        return false;
    try {
        const TableReader table(file,
                                {radiographColumn, {"text", "report text", "texto", "report", "laudo", "informe"}},
                                maxReportTableSize);
        return table.line() == 1;
    } catch (const Error&) {
        return false;
    }
}

/// Appends the documents under `directory` to `files`, and counts all other entries.
void collectDocuments(const Path& directory, std::vector<Path>& files, ImportSummary& summary) {
    std::error_code error;
    std::vector<Path> entries;
    for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error))
        entries.push_back(entry->path());
    if (error)
        summary.add(Unit::File, Outcome::Failed, message("cannot be read: %1", error.message()), toUtf8(directory));
    std::ranges::sort(entries);
    for (const Path& entry : entries) {
        const std::string name = toUtf8(entry.filename());
        const std::string extension = fold(toUtf8(entry.extension()));
        const auto skip = [&](const std::string& reason) {
            summary.add(Unit::File, Outcome::Skipped, reason, toUtf8(entry));
        };
        if (name.starts_with('.') || name.starts_with("~$"))
            skip(message("hidden or temporary file"));
        else if (is_directory(entry, error) && is_symlink(entry, error))
            skip(message("link to a folder"));
        else if (is_directory(entry, error))
            collectDocuments(entry, files, summary);
        else if (std::ranges::contains(documentExtensions, extension) || extension == ".doc")
            files.push_back(entry);
        else if (TableReader::isTableFile(entry))
            skip(message("a table is read only when it is given as a file"));
        else
            skip(message("not a report format"));
    }
}

} // namespace

std::string getReportFilePatterns() {
    std::string patterns = TableReader::getFilePatterns();
    for (const std::string_view extension : documentExtensions)
        if (!patterns.contains(extension))
            (patterns += " *") += extension;
    return patterns;
}

std::vector<ReportText> readReports(const Path& file, ImportSummary& summary) {
    if (TableReader::isTableFile(file) || isTabDelimitedReportTable(file))
        return readTable(file, summary);
    std::string text = readDocumentText(file);
    if (text.find_first_not_of(" \t\n") == std::string::npos)
        throw Error("%1: this report is empty", file);
    return {{toUtf8(file.filename()), std::move(text)}};
}

std::vector<ReportText> readReports(const Path& file) {
    ImportSummary summary;
    return readReports(file, summary);
}

std::vector<ReportFile> readReportFiles(const std::vector<Path>& paths, ImportSummary& summary,
                                        const Progress& progress) {
    std::vector<Path> files;
    for (const Path& path : paths) {
        const std::size_t previousCount = files.size();
        if (std::error_code error; is_directory(path, error))
            collectDocuments(path, files, summary);
        else
            files.push_back(path);
        if (files.size() == previousCount)
            summary.add(Unit::File, Outcome::Failed, message("the folder has no report files"), toUtf8(path));
    }
    std::vector<ReportFile> result;
    std::uintmax_t totalSize = 0;
    std::size_t reportCount = 0;
    for (std::size_t index = 0; const Path& file : files) {
        progress(index++, files.size());
        try {
            result.push_back({file, readReports(file, summary)});
        } catch (const Error& error) {
            // Without the file name in front, equal causes share one entry.
            std::string_view cause = error.what();
            if (cause.starts_with(toUtf8(file)))
                cause.remove_prefix(std::min(cause.find_first_not_of(":, ", toUtf8(file).size()), cause.size()));
            summary.add(Unit::File, Outcome::Failed, std::string(cause), toUtf8(file));
            continue;
        }
        reportCount += result.back().reports.size();
        for (const ReportText& report : result.back().reports)
            totalSize += report.text.size();
        if (totalSize > maxReportTableSize || reportCount > maxReportCount)
            throw Error("a batch may have %1 reports and %2 MiB of text", maxReportCount,
                        maxReportTableSize / mebibyte);
    }
    progress(files.size(), files.size());
    return result;
}

std::vector<std::pair<std::string, std::string>> readPairTable(const Path& file, ImportSummary& summary) {
    const ColumnNames reportColumn = {"report", "report file", "laudo", "informe"};
    constexpr std::size_t maxNameSize = 1000;
    TableReader table(file, {reportColumn, radiographColumn}, maxReportTableSize);
    const auto report = table.column(reportColumn);
    const auto radiograph = table.column(radiographColumn);
    std::vector<std::pair<std::string, std::string>> pairs;
    std::unordered_map<std::string, std::string> seen;
    while (table.next()) {
        if (table.cell(report).empty() || table.cell(radiograph).empty()) {
            summary.add(Unit::Row, Outcome::Skipped, message("the row lacks a report or a radiograph"),
                        getRowName(file, table));
            continue;
        }
        if (pairs.size() >= maxReportCount || table.cell(report).size() + table.cell(radiograph).size() > maxNameSize)
            throw table.rowError(
                message("a table of pairs may have %1 rows of %2 characters", maxReportCount, maxNameSize));
        pairs.emplace_back(table.cell(report), table.cell(radiograph));
        if (seen.insert(pairs.back()).first->second != pairs.back().second)
            throw table.rowError(message("an earlier row gives '%1' another radiograph", pairs.back().first));
    }
    if (pairs.empty())
        throw Error("%1: no row names both a report and a radiograph", file);
    countIgnoredSheets(table, summary);
    return pairs;
}

std::vector<std::pair<std::string, std::string>> readPairTable(const Path& file) {
    ImportSummary summary;
    return readPairTable(file, summary);
}

} // namespace pantomo::reports
