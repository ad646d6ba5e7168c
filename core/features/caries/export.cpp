#include "core/features/caries/export.h"

#include "core/base/language.h"
#include "core/base/loose_text.h"
#include "core/base/output.h"
#include "core/features/caries/charts.h"
#include "core/features/caries/summary_json.h"
#include "core/features/caries/tables.h"
#include "core/formats/documents/figures_process.h"
#include "core/formats/tables/csv.h"

namespace pantomo::caries {
namespace {

std::string tableCsv(const ResultTable& table) {
    CsvWriter csv(table.columns());
    for (const ResultTable::Row& row : table.rows()) {
        for (const TableCell& cell : row.cells) {
            if (const auto number = parseNumber(cell.text))
                csv.add(*number); // as text, a negative one would get an apostrophe
            else
                csv.add(cell.text.starts_with("–") ? std::string() : cell.text);
        }
        csv.endRow();
    }
    return csv.text();
}

std::string predictionsCsv(const Evaluation& evaluation) {
    CsvWriter csv({"item", "patient", "radiograph", "tooth", "fold", "carious", "method", "probability", "call"});
    for (const Method& method : evaluation.methods) {
        const std::string name =
            method.role == Method::Role::Fused ? message("%1 with texture", method.name) : describe(method);
        for (std::size_t index = 0; index < evaluation.teeth.size(); ++index) {
            const TestedTooth& tooth = evaluation.teeth[index];
            const auto ifKnown = [](std::int64_t id) { return id != 0 ? std::optional(id) : std::nullopt; };
            csv.row(tooth.item, tooth.patient + 1, ifKnown(tooth.radiograph), ifKnown(tooth.number), tooth.fold + 1,
                    tooth.carious, name, method.probabilities[index], static_cast<bool>(method.calls[index]));
        }
    }
    return csv.text();
}

void writeData(const Summary& summary, const Path& folder) {
    const InLanguage english;
    writeFile(folder / summaryFile, summaryJson(summary));
    writeFile(folder / "predictions.csv", predictionsCsv(summary.evaluation));
    create_directories(folder / "tables");
    for (const auto& [name, table] : tables::all(summary))
        writeFile(folder / "tables" / (name + ".csv"), tableCsv(table));
}

OutputOrigin getExportOrigin() {
    return {"caries-export", {}, Privacy::DeIdentified};
}

} // namespace

void prepareExport(const Path& folder) {
    OutputDirectory(folder, getExportOrigin()).requireReplaceable({summaryFile, "report.html", "predictions.csv"});
}

void exportSummary(const Summary& summary, const Path& folder, const Progress& progress) {
    OutputDirectory output(folder, getExportOrigin());
    writeData(summary, output.getStagingDirectory());
    drawFigures(output.getStagingDirectory() / summaryFile, progress);
    output.commit();
}

std::string reportHtml(const Summary& summary, const ChartImages& images) {
    ReportPage page(message("Caries detection by feature fusion"), summary.caveats(), images);
    page.element("p", tables::headline(summary), "summary");
    page.element("p",
                 message("Texture: %1 grey levels, and symmetric co-occurrences at distance %2 in four directions. "
                         "The intervals are from resampling patients, with the fitted classifiers held fixed.",
                         summary.evaluation.levels, summary.evaluation.distance));
    for (const auto& [name, table] : tables::all(summary))
        page.add(table);
    for (const Chart& chart : charts::all(summary))
        page.add(chart);
    return page.finish();
}

} // namespace pantomo::caries
