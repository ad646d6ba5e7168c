#include "app/cli/study_options.h"
#include "app/commands/command.h"
#include "core/features/agreement/precision.h"
#include "core/features/agreement/table_files.h"

#include <iostream>

namespace pantomo {
namespace {

struct PowerOptions {
    MrmcDesign design{.difference = 0.05};
    ComparisonKind comparison = ComparisonKind::Arms;
    AnalysisPlan plan{.primary = PrimaryComparison{.standard = Standard::Labels, .margin = 0, .metric = Metric::Auc}};
    std::vector<int> readerCounts = {4, 6, 10};
    std::vector<int> caseCounts = {50, 100, 200};
    int studyCount = 400;
    bool isCsv = false;
};

void printPower(const PowerOptions& options) {
    AnalysisPlan plan = options.plan;
    setComparisonKind(plan.primary.value(), options.comparison);
    const ResultTable table = makePowerTable(options.design, plan, options.readerCounts, options.caseCounts,
                                             options.studyCount, cli::progressLine(message("Simulating")));
    std::cout << (options.isCsv ? toCsv(toWorksheet(table)) : table.plainText());
}

const cli::Command powerCommand([](CLI::App& program) {
    const auto options = std::make_shared<PowerOptions>();
    MrmcDesign& design = options->design;
    PrimaryComparison& primary = options->plan.primary.value();
    CLI::App& power =
        *program.add_subcommand("power", "Estimate the power of a multi-reader multi-case study by simulation");
    cli::addChoice<ComparisonKind>(power, "--design", options->comparison,
                                   {"arms", "model-readers", "models", "groups"}, "What is compared [arms]");
    cli::addChoice<Metric>(power, "--metric", primary.metric, {"mcc", "auc", "sensitivity", "specificity"},
                           "The metric [auc]");
    power.add_option("--readers", options->readerCounts, "Numbers of readers to try [4,6,10]")->delimiter(',');
    power.add_option("--cases", options->caseCounts, "Numbers of cases to try [50,100,200]")->delimiter(',');
    power.add_option("--cases-per-patient", design.casesPerPatient, "Cases from each patient [1]");
    power.add_option("--prevalence", design.prevalence, "The fraction of positive cases [0.3]");
    power.add_option("--baseline", design.baseline, "The comparator's true value of the metric [0.8]");
    power.add_option("--difference", design.difference, "The true difference [0.05]");
    power.add_option("--margin", primary.margin, "The non-inferiority margin; 0 tests superiority [0]");
    power.add_option("--reader-variance", design.readerVariance,
                     "Between readers, relative to that between cases [0.011]");
    cli::addChoice<ReaderEffect>(power, "--reader-effect", options->plan.readers, getReaderEffectIds(),
                                 "Whether claims hold for readers in general or only for these [random]");
    power.add_option("--studies", options->studyCount, "Simulated studies for each size [400]")
        ->check(CLI::Range(1, 100'000));
    power.add_option("--seed", options->plan.seed, "The random seed for sampling and resampling [1]");
    power.add_flag("--csv", options->isCsv, "Print the table as CSV");
    power.callback([options] { printPower(*options); });
});

} // namespace
} // namespace pantomo
