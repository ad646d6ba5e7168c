#include "app/cli/study_commands.h"
#include "app/commands/command.h"
#include "core/domain/stored_text.h"
#include "core/features/agreement/case_query.h"
#include "core/features/agreement/study_export.h"
#include "core/formats/tables/csv.h"

#include <iostream>

namespace pantomo {
namespace {

/// In the order of CaseQuery::Kind.
const std::vector<std::string> kindIds = {"scored",    "errors", "tp",       "fp",      "fn",      "tn",       "ties",
                                          "positives", "found",  "disputed", "repeats", "missing", "contested"};

struct StudyResultOptions {
    bool json = false;
    Path folder;
    CaseQuery query{CaseQuery::Kind::Disputed};
    std::vector<std::string> readers;
    std::string condition;
};

Results lookAt(Study& study, ResultsAccess access) {
    study.logResultsAccess(access);
    return Results::of(study);
}

void exportAll(Study& study, const StudyResultOptions& options) {
    exportStudy(study, options.folder, cli::progressLine(message("Exporting")));
}

CaseQuery queryFrom(const StudyResultOptions& options, const Ratings& ratings) {
    CaseQuery query = options.query;
    for (const std::string& name : options.readers) {
        const auto found = std::ranges::find(ratings.raters(), name, &Rater::name);
        if (found == ratings.raters().end())
            throw Error("the study has no reader '%1'", name);
        query.raters.push_back(found - ratings.raters().begin());
    }
    if (options.readers.empty() && query.kind != CaseQuery::Kind::Ties) // those are the whole panel's
        query.raters = ratings.members(Group::Expert);
    if (!options.condition.empty())
        query.condition = static_cast<std::size_t>(fromId<int>(options.condition, ratings.conditions()));
    return query;
}

void listCases(Study& study, const StudyResultOptions& options) {
    const Results results = lookAt(study, ResultsAccess::CommandCases);
    const Ratings& ratings = results.ratings;
    std::vector<std::string> header = {"case", "condition"};
    for (const Rater& rater : ratings.raters())
        header.push_back(rater.name);
    CsvWriter csv(header);
    for (const auto [item, condition] : findCases(results, queryFrom(options, ratings))) {
        csv.add(ratings.cases()[item].name).add(ratings.conditions()[condition]);
        for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
            const Answer answer = ratings.answers(rater, condition)[item];
            csv.add(isDecided(answer) ? std::optional(answer == Answer::Present) : std::nullopt);
        }
        csv.endRow();
    }
    std::cout << csv.text();
}

} // namespace

void cli::addStudyResultCommands(CLI::App& study) {
    const auto options = std::make_shared<StudyResultOptions>();
    addStudyAction<StudyResultOptions>(study, "results", "Print the study's results", options,
                                       [](Study& chosen, const StudyResultOptions& given) {
                                           Results results = lookAt(chosen, ResultsAccess::CommandResults);
                                           printResults(results, given.json);
                                       })
        .add_flag("--json", options->json, "Print every result as JSON");

    CLI::App& cases =
        addStudyAction(study, "cases", "List the cases behind a result, with every answer", options, listCases);
    addChoice<CaseQuery::Kind>(cases, "--show", options->query.kind, kindIds, "The kind of cases to list [disputed]");
    cases.add_option("--reader", options->readers, "The readers whose answers select the cases [the experts]")
        ->allow_extra_args(false);
    cases.add_option("--condition", options->condition, "Only this condition");
    addChoice<Standard>(cases, "--against", options->query.standard, standardIds(), "The reference [majority]");

    addStudyAction(study, "export", "Write the report, the charts, the ratings and the protocol", options, exportAll)
        .add_option("folder", options->folder, "The output directory, which is created if it does not exist")
        ->required();
}

} // namespace pantomo
