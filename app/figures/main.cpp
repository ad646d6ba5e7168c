#include "core/base/language.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/base/worker_events.h"
#include "core/features/agreement/charts.h"
#include "core/features/agreement/study_report.h"
#include "core/features/caries/charts.h"
#include "core/features/caries/export.h"
#include "core/features/caries/summary_json.h"
#include "core/features/study/ratings_table.h"
#include "core/features/training/grid_results.h"
#include "core/formats/models/model_manifest.h"
#include "core/imaging/process_settings.h"
#include "ui/charts/chart_files.h"

#include <QApplication>
#include <clocale>
#include <iostream>

namespace pantomo {
namespace {

/// Writes a grid's tables and figure beside its model, and prints the tables.
void writeGridResults(const Path& model) {
    const nlohmann::json manifest = readManifest(model);
    if (!manifest.contains("cells"))
        throw Error("%1: this model did not come from 'train grid'", model);
    OutputDirectory output(absolute(model).parent_path(), {"grid-results"});
    training::writeGridTables(manifest, output);
    const Chart trend = training::trendChart(manifest);
    for (const char* format : {".pdf", ".svg", ".png"})
        saveChart(trend, output.stage(trend.id + format));
    output.commit();
    std::cout << training::mccTable(manifest).plainText() << '\n' << training::epochTable(manifest).plainText();
}

} // namespace
} // namespace pantomo

// Adds the charts and the report to an export.
int main(int argc, char** argv) {
    using namespace pantomo;
    configureProcess();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() != 2 || arguments[1].startsWith('-')) {
        std::cerr << "Usage: pantomo-figures FOLDER|MODEL|caries.json\nDraws the figures of an export or of a trained "
                     "grid again.\n";
        return 2;
    }
    try {
        useLanguage(environmentLanguage());
        const Progress progress = worker::isEnabled() ? worker::createProgress({}) : noProgress;
        const Path exported = pathFromQt(arguments[1]);
        if (exported.extension() == ".safetensors") {
            writeGridResults(exported);
            return 0;
        }
        if (exported.filename() == caries::summaryFile) {
            const caries::Summary summary = caries::readSummary(exported);
            const ChartImages images = writeCharts(caries::charts::all(summary), exported.parent_path(), progress);
            writeFile(exported.parent_path() / "report.html", caries::reportHtml(summary, images));
            return 0;
        }
        Results results = Results::of(readRatings(exported / "ratings.csv"), readProtocol(exported / "protocol.json"));
        results.compute(Results::Intervals::With);
        results.runChecks();
        writeFile(exported / "report.html", reportHtml(results, writeCharts(charts::all(results), exported, progress)));
    } catch (const std::exception& error) {
        if (worker::isEnabled())
            worker::sendText(worker::Event::Error, error.what());
        else
            std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
