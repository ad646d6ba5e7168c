#include "core/features/agreement/study_export.h"

#include "core/base/ids.h"
#include "core/base/output.h"
#include "core/domain/condition_catalog.h"
#include "core/features/agreement/methods.h"
#include "core/features/agreement/outcome.h"
#include "core/features/agreement/results_json.h"
#include "core/features/agreement/table_files.h"
#include "core/features/agreement/tables.h"
#include "core/features/study/neutral_codes.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/study.h"
#include "core/formats/documents/figures_process.h"
#include "core/formats/tables/csv.h"
#include "core/project/storage/output_log.h"

#include <atomic>
#include <future>

namespace pantomo {
namespace {

void writeRecords(const Study& study, const OutputDirectory& output) {
    const std::vector<StudyCase> cases = study.store().cases();
    CsvWriter chosen({"case", "patient", "tooth", "stratum"});
    for (const StudyCase& item : cases)
        chosen.row(item.code, item.patient, item.tooth != 0 ? std::optional(item.tooth) : std::nullopt, item.stratum);
    output.write("cases.csv", chosen.text());

    CsvWriter times({"reader", "position", "case", "round", "seconds", "arm"});
    for (const StudyReader& reader : study.people()) {
        std::map<std::tuple<Id, bool, std::string>, int> milliseconds;
        for (const Response& response : study.store().responses(reader.id))
            milliseconds[{response.studyCase, response.repeat, response.arm}] = response.milliseconds;
        int position = 0;
        for (const StudyTask& task : study.store().tasks(reader.id)) {
            ++position;
            if (const int duration = milliseconds[{task.studyCase, task.repeat, task.arm}]; duration > 0)
                times.row(reader.name, position,
                          std::ranges::lower_bound(cases, task.studyCase, {}, &StudyCase::id)->code,
                          task.repeat ? 2 : 1, duration / 1000.0, task.arm);
        }
    }
    output.write("times.csv", times.text());
}

void writeTables(const Results& results, const OutputDirectory& output, const Progress& progress) {
    output.write("figures.json", resultsJson(results));
    output.write("methods.txt", methodsParagraph(results) + '\n');
    Workbook workbook;
    Worksheet& contents =
        workbook.addSheet(message("Contents"), {message("Sheet"), message("Title"), message("Notes")});
    for (const auto& [id, table] : tables::makeAllTables(results)) {
        progress(0, 1);
        Worksheet converted = toWorksheet(table);
        output.write(Path("tables") / (id + ".csv"), toCsv(converted));
        Worksheet& sheet = workbook.addSheet(id, std::move(converted.header));
        sheet.rows = std::move(converted.rows);
        contents.addRow({sheet.name, table.title(), joined(table.getExplanations(), " ")});
    }
    contents.addRow({});
    contents.addRow({SheetCell(), describeOutcome(results).getText()});
    for (const std::string& caveat : results.caveats())
        contents.addRow({SheetCell(), caveat});
    workbook.write(output.stage("results.xlsx"));

    for (std::size_t condition = 0; condition < results.ratings.conditions().size(); ++condition) {
        if (const auto mrmc = makeMrmcTables(results, condition)) {
            const std::string& id = results.ratings.conditions()[condition];
            const std::string stem =
                ConditionCatalog::isValidId(id) ? id : "condition-" + std::to_string(condition + 1);
            output.write(Path("mrmc") / (stem + ".mrmcaov.csv"), mrmc->mrmcAov);
            output.write(Path("mrmc") / (stem + ".imrmc.csv"), mrmc->iMrmc);
        }
    }
}

/// pantomo-figures draws the charts and the report from ratings.csv and protocol.json. Charts are widgets, so that
/// program keeps them out of the command line and off the window's thread. The tables are written while it runs.
void writeResults(Results& results, const OutputDirectory& output, const Progress& progress) {
    output.requireReplaceable({"ratings.csv", "protocol.json", "figures.json", "results.xlsx", "report.html"});
    output.write("protocol.json", protocolJson(results.protocol, results.history));
    output.write("ratings.csv", ratingsCsv(results.ratings));
    std::atomic<bool> isCancelled = false;
    const Progress checkCancellation = [&](std::size_t, std::size_t) {
        if (isCancelled)
            throw Cancelled();
    };
    std::future<void> tablesWritten = std::async(std::launch::async, [&] {
        if (results.checks.empty()) {
            results.compute(Results::Intervals::With, checkCancellation);
            results.runChecks(checkCancellation);
        }
        writeTables(results, output, checkCancellation);
    });
    try {
        drawFigures(output.getStagingDirectory(), progress);
    } catch (...) {
        isCancelled = true;
        throw; // the future's destructor joins the thread
    }
    tablesWritten.get();
}

} // namespace

void exportTable(Results results, const Path& outputDirectory, const Progress& progress) {
    OutputDirectory output(outputDirectory, {"ratings-export", {}, Privacy::DeIdentified});
    results.ratings.renameCases(withNeutralCodes(results.ratings.cases()));
    writeResults(results, output, progress);
    output.commit();
}

void exportStudy(Study& study, const Path& outputDirectory, const Progress& progress) {
    if (study.people().empty() && !study.ratings().firstMember(Group::Model))
        throw Error("the study has no readers yet, so there is nothing to export");
    // The study's id is part of the source, so that one study's export never replaces another's.
    OutputDirectory output(
        outputDirectory,
        {"study-export", study.project().getUuid() + '/' + std::to_string(study.id()), Privacy::DeIdentified});
    recordOutput(study.project(), "study-export", outputDirectory);
    study.logResultsAccess(ResultsAccess::Export);
    Results results = Results::of(study);
    writeRecords(study, output);
    writeResults(results, output, progress);
    output.commit();
}

} // namespace pantomo
