#include "core/features/study/teaching/grade_sheet.h"

#include "core/base/output.h"
#include "core/features/study/teaching/feedback_page.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/html_package.h"
#include "core/formats/tables/csv.h"
#include "core/formats/tables/workbook.h"
#include "core/project/storage/output_log.h"

namespace pantomo {
namespace {

using SheetRows = std::vector<std::vector<SheetCell>>;

SheetCell makeSheetCell(std::optional<double> value) {
    return value ? SheetCell(*value) : SheetCell();
}

/// With the arm, if there is one, so that it identifies a row.
std::string getStudentLabel(const Rater& student) {
    return student.arm.empty() ? student.name : student.name + " (" + student.arm + ')';
}

std::string describeStudentStatus(const ClassResults& results, std::size_t rater) {
    if (results.ratings.raters()[rater].simulated)
        return message("Simulated");
    if (results.countAnsweredCases(rater) < results.cases.size())
        return message("Incomplete");
    return results.isExcluded[rater] ? message("Excluded from the analysis") : std::string();
}

SheetRows makeSummaryRows(const ClassResults& results) {
    SheetRows rows;
    for (const ReaderScores& student : results.students)
        rows.push_back({getStudentLabel(results.ratings.raters()[student.rater]),
                        static_cast<double>(results.countAnsweredCases(student.rater)),
                        static_cast<double>(results.cases.size()), makeSheetCell(student.mean.value),
                        static_cast<double>(student.conditionsScored), makeSheetCell(student.table.sensitivity()),
                        makeSheetCell(student.table.specificity()), describeStudentStatus(results, student.rater)});
    return rows;
}

SheetRows makeConditionRows(const ClassResults& results, std::string Condition::* label) {
    SheetRows rows;
    for (const ReaderScores& student : results.students) {
        for (std::size_t condition = 0; condition < student.byCondition.size(); ++condition) {
            const ConditionScore& score = student.byCondition[condition];
            const Confusion& table = score.table;
            rows.push_back({getStudentLabel(results.ratings.raters()[student.rater]),
                            results.protocol.conditions[condition].*label, makeSheetCell(score.mcc.value),
                            makeSheetCell(table.sensitivity()), makeSheetCell(table.specificity()), table.truePositives,
                            table.falsePositives, table.falseNegatives, table.trueNegatives});
        }
    }
    return rows;
}

std::string formatGradeCsv(const std::vector<std::string>& header, const SheetRows& rows) {
    CsvWriter writer(header);
    for (const std::vector<SheetCell>& row : rows) {
        for (const SheetCell& cell : row) {
            if (const auto* number = std::get_if<double>(&cell))
                writer.add(*number);
            else if (const auto* text = std::get_if<std::string>(&cell))
                writer.add(*text);
            else
                writer.add("");
        }
        writer.endRow();
    }
    return writer.text();
}

void addMetricSheet(Workbook& workbook, const std::string& name, const ClassResults& results,
                    std::optional<double> (*getMetric)(const ConditionScore&)) {
    std::vector<std::string> header{message("Student")};
    for (const Condition& condition : results.protocol.conditions)
        header.push_back(condition.name);
    Worksheet& sheet = workbook.addSheet(name, header);
    for (const ReaderScores& student : results.students) {
        std::vector<SheetCell> row{getStudentLabel(results.ratings.raters()[student.rater])};
        for (const ConditionScore& score : student.byCondition)
            row.push_back(makeSheetCell(getMetric(score)));
        sheet.addRow(std::move(row));
    }
}

Workbook makeGradeWorkbook(const ClassResults& results, const std::vector<std::string>& notes) {
    Workbook workbook;
    workbook
        .addSheet(message("Students"),
                  {message("Student"), message("Answered"), message("Cases"), message("Mean MCC"),
                   message("Conditions scored"), message("Sensitivity"), message("Specificity"), message("Note")})
        .rows = makeSummaryRows(results);
    addMetricSheet(workbook, message("MCC"), results, [](const ConditionScore& score) { return score.mcc.value; });
    addMetricSheet(workbook, message("Sensitivity"), results,
                   [](const ConditionScore& score) { return score.table.sensitivity(); });
    addMetricSheet(workbook, message("Specificity"), results,
                   [](const ConditionScore& score) { return score.table.specificity(); });
    workbook
        .addSheet(message("By condition"),
                  {message("Student"), message("Condition"), message("MCC"), message("Sensitivity"),
                   message("Specificity"), message("True positives"), message("False positives"),
                   message("False negatives"), message("True negatives")})
        .rows = makeConditionRows(results, &Condition::name);
    Worksheet& noteSheet = workbook.addSheet(message("Notes"), {results.protocol.name});
    for (const std::string& note : notes)
        noteSheet.addRow({note});
    return workbook;
}

} // namespace

ResultTable makeGradeTable(const ClassResults& results) {
    ResultTable table(message("Students"), {message("Student"), message("Answered"), message("Mean MCC"),
                                            message("Sensitivity"), message("Specificity"), message("Note")});
    for (const ReaderScores& student : results.students)
        table.addRow(getStudentLabel(results.ratings.raters()[student.rater]))
            .text(message("%1 of %2", results.countAnsweredCases(student.rater), results.cases.size()))
            .text(figureText(student.mean.value))
            .text(formatPercentage(student.table.sensitivity()))
            .text(formatPercentage(student.table.specificity()))
            .text(describeStudentStatus(results, student.rater));
    return table;
}

ResultTable writeGradeSheet(Study& study, const Path& directory) {
    const ClassResults results(study);
    if (results.students.empty())
        throw Error("the study has no students");
    std::vector<std::string> notes{describeScoring()};
    if (!study.isClosed())
        notes.push_back(message("Provisional: the study is still open."));
    if (results.protocol.synthetic)
        notes.push_back(message("Synthetic images"));
    OutputDirectory output(directory, {"grade-sheet", getOutputSource(study), Privacy::DeIdentified});
    makeGradeWorkbook(results, notes).write(output.stage("grades.xlsx"));
    {
        const InLanguage english;
        output.write("grades.csv", formatGradeCsv({"student", "answered", "cases", "mean_mcc", "conditions_scored",
                                                   "sensitivity", "specificity", "note"},
                                                  makeSummaryRows(results)));
    }
    output.write("grades-by-condition.csv",
                 formatGradeCsv({"student", "condition", "mcc", "sensitivity", "specificity", "true_positives",
                                 "false_positives", "false_negatives", "true_negatives"},
                                makeConditionRows(results, &Condition::id)));
    std::string hardestCases;
    try {
        hardestCases = FeedbackRenderer(study, results).renderHardestCases();
    } catch (const Error& error) { // a withheld or damaged image must not prevent grading
        notes.emplace_back(error.what());
        hardestCases =
            makeHtmlDocument(message("The class's hardest cases"), makeHtmlElement("p", error.what(), "notice"));
    }
    output.write("hardest-cases.html", hardestCases);
    recordOutput(study.project(), "grade-sheet", directory);
    study.logResultsAccess(ResultsAccess::Export);
    output.commit();
    ResultTable table = makeGradeTable(results);
    for (std::string& note : notes)
        table.addNote(std::move(note));
    return table;
}

} // namespace pantomo
