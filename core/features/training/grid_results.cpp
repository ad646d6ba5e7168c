#include "core/features/training/grid_results.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"
#include "core/formats/documents/table.h"
#include "core/formats/models/model_manifest.h"
#include "core/formats/tables/csv.h"
#include "core/stats/confusion.h"
#include "core/stats/regression.h"

#include <sstream>

namespace pantomo::training {
namespace {

using nlohmann::json;

std::string wordFor(const std::string& id) {
    const std::map<std::string, std::string> words = {
        {"less", message("Less context")}, {"more", message("More context")},  {"none", message("no pretraining")},
        {"imagenet", "ImageNet"},          {"crops", message("own crops")},    {"autoencoder", message("Autoencoder")},
        {"test", message("Test")},         {"segmenter", message("Segmenter")}};
    return words.contains(id) ? words.at(id) : message("condition %1", id);
}

std::string cellId(const json& cell) {
    return cell.at("crop").get<std::string>() + '-' + cell.at("start").get<std::string>();
}

/// With a condition's name and frequency, then a column for each crop and start.
ResultTable blankTable(const json& manifest, const std::string& title, const std::vector<std::string>& more) {
    std::vector<std::string> columns = {message("Condition"), message("Positives")};
    for (const json& cell : manifest.at("cells")) {
        const std::string start = cell.at("start") == "none"    ? message("none")
                                  : cell.at("start") == "crops" ? message("crops")
                                                                : "ImageNet";
        columns.push_back(cell.at("crop") == "less" ? message("Less: %1", start) : message("More: %1", start));
    }
    columns.insert(columns.end(), more.begin(), more.end());
    ResultTable table(title, columns);
    table.addNote(message("Each validation column names the crop's context, then the pretraining."));
    if (manifest.at("data").value("synthetic", false))
        table.addNote(message("The radiographs are synthetic."));
    return table;
}

std::string nameOf(const json& condition) {
    return shownCondition({condition.at("id"), condition.at("name")}).name;
}

void addRow(ResultTable& table, const json& condition) {
    table.addRow(condition.at("number").dump() + ' ' + nameOf(condition)).count(condition.at("frequency"));
}

double bestValidation(const json& condition) {
    return condition.at("validation").at(condition.at("cell").get<std::size_t>());
}

/// Over the conditions for which it is defined.
std::optional<double> meanOf(const json& manifest, const std::function<std::optional<double>(const json&)>& figure) {
    double sum = 0;
    double count = 0;
    for (const json& condition : manifest.at("conditions")) {
        sum += figure(condition).value_or(0);
        count += figure(condition) ? 1 : 0;
    }
    return ifDefined(sum / count);
}

} // namespace

Estimate testFigure(const json& condition) {
    Estimate estimate;
    estimate.value = figureIn(condition, "mcc");
    estimate.gap = Gap::OneClass;
    if (const json ends = condition.value("mcc_interval", json()); ends.size() == 2 && ends[0].is_number())
        estimate.interval = Interval{ends[0], ends[1]};
    return estimate;
}

ResultTable mccTable(const json& manifest) {
    ResultTable table = blankTable(manifest, message("Table 5. MCC on the validation and the test split"),
                                   {message("Best"), message("Test")});
    for (const json& condition : manifest.at("conditions")) {
        addRow(table, condition);
        for (const json& mcc : condition.at("validation"))
            table.text(figureText(mcc.get<double>()));
        table.text(figureText(bestValidation(condition))).figure(testFigure(condition));
    }
    table.addRow(message("Mean"), {}, true).text({});
    for (std::size_t cell = 0; cell < manifest.at("cells").size(); ++cell)
        table.text(
            figureText(meanOf(manifest, [&](const json& one) { return one.at("validation").at(cell).get<double>(); })));
    table.text(figureText(meanOf(manifest, bestValidation)));
    table.figure(meanOf(manifest, [](const json& one) { return figureIn(one, "mcc"); }), describe(Gap::OneClass));
    table.addNote(message("Validation is at a probability of 0.5. Each condition's best network was calibrated there "
                          "and then tested once; the 95% intervals resample patients."));
    return table;
}

ResultTable epochTable(const json& manifest) {
    ResultTable table = blankTable(manifest, message("Table 6. The epoch of the highest validation MCC"), {});
    for (const json& condition : manifest.at("conditions")) {
        addRow(table, condition);
        for (const json& epoch : condition.at("best_epochs"))
            table.count(epoch);
    }
    table.addRow(message("Mean"), {}, true).text({});
    for (std::size_t cell = 0; cell < manifest.at("cells").size(); ++cell)
        table.text(figureText(
            meanOf(manifest, [&](const json& one) { return one.at("best_epochs").at(cell).get<double>(); }), 1));
    if (manifest.at("recipe").at("classifier").value("shared_trunk", false))
        table.addNote(
            message("A shared trunk keeps the one epoch with the best mean MCC, and Table 5 reports that epoch."));
    return table;
}

Chart trendChart(const json& manifest) {
    ChartSeries dots{ChartSeries::Style::Dots, {}, 2};
    std::vector<double> frequencies;
    std::vector<double> figures;
    for (const json& condition : manifest.at("conditions")) {
        if (const Estimate mcc = testFigure(condition); mcc.value)
            dots.points.push_back({frequencies.emplace_back(condition.at("frequency").get<double>()),
                                   figures.emplace_back(*mcc.value), mcc.interval, condition.at("number").dump(),
                                   nameOf(condition) + ": " + figureText(mcc)});
    }
    const std::optional<LinearFit> fit = fitLine({frequencies}, figures);
    Chart chart{"figure10",
                fit ? message("R² = %1", figureText(fit->rSquared)) : message("Too few conditions for a fit"),
                {message("Positive teeth")},
                {message("MCC on the test split"), {}, Interval{0, 1}},
                {dots}};
    if (manifest.at("data").value("synthetic", false))
        chart.caveats.push_back(message("The radiographs are synthetic."));
    if (fit) {
        const auto [left, right] = std::ranges::minmax(frequencies);
        chart.series.push_back(
            {ChartSeries::Style::Guide, {}, {}, {{left, fit->predict({left})}, {right, fit->predict({right})}}});
    }
    return chart;
}

void writeGridTables(const json& manifest, const OutputDirectory& output) {
    std::vector<std::string> header = {"condition", "positives"};
    for (const json& cell : manifest.at("cells"))
        header.push_back(cellId(cell));
    CsvWriter epochs(header);
    header.insert(header.end(), {"best_validation", "test", "test_low", "test_high"});
    CsvWriter mccs(header);
    for (const json& condition : manifest.at("conditions")) {
        for (const auto& [table, key] : {std::pair(&mccs, "validation"), {&epochs, "best_epochs"}}) {
            table->add(condition.at("id").get<std::string>()).add(condition.at("frequency").get<int>());
            for (const json& value : condition.at(key))
                table->add(value.get<double>());
        }
        const Estimate test = testFigure(condition);
        mccs.row(bestValidation(condition), test.value,
                 test.interval ? std::optional(test.interval->low) : std::nullopt,
                 test.interval ? std::optional(test.interval->high) : std::nullopt);
        epochs.endRow();
    }
    output.write("table5.csv", mccs.text());
    output.write("table6.csv", epochs.text());
}

std::string stageTitle(const std::string& stage) {
    std::vector<std::string> words;
    std::istringstream parts(stage);
    for (std::string part; std::getline(parts, part, '-');)
        words.push_back(wordFor(part));
    if (stage.starts_with("autoencoder-"))
        return message("%1, autoencoder", words.back());
    return joined(words);
}

} // namespace pantomo::training
