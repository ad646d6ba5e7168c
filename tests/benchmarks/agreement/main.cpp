#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/base/random.h"
#include "core/features/agreement/precision.h"
#include "core/features/study/creation.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/reading.h"
#include "core/imaging/process_settings.h"
#include "core/imaging/synthetic/panoramic.h"
#include "tests/core/stats/coverage.h"
#include "ui/agreement/agreement_workspace.h"
#include "ui/agreement/live_results.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/study/reading_screen.h"

#include <QApplication>

#include <QKeyEvent>
#include <QTabWidget>
#include <ctime>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

// Prints JSON for bench.py, with times in milliseconds. The arguments are one of:
// live DIRECTORY READERS CASES ANSWERS | scale CASES [CSV] | coverage STUDIES | errors STUDIES
namespace {

using namespace pantomo;
using Json = nlohmann::json;

/// Time on the wall and on the processor. The second says more on a busy machine, but leaves out waiting for the disk.
using Times = std::array<double, 2>;

Times now(clockid_t processor) {
    const auto read = [](clockid_t clock) {
        timespec time{};
        clock_gettime(clock, &time);
        return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    };
    return {read(CLOCK_MONOTONIC), read(processor)};
}

Times timeOf(const std::function<void()>& action, clockid_t processor = CLOCK_THREAD_CPUTIME_ID) {
    const Times start = now(processor);
    action();
    const Times end = now(processor);
    return {end[0] - start[0], end[1] - start[1]};
}

/// Crops of 380 pixels, 13 conditions, and the answers of simulated readers, a model and labels.
Study createSimulatedStudy(Project& project, const Path& folder, const SimulatedDesign& size) {
    StudyDesign design{{"Benchmark", withKeys(project.conditions()), {SamplingMethod::CropFolder}}};
    design.protocol.conditions.resize(13);
    design.protocol.plan.primary.emplace();
    std::filesystem::create_directories(design.cropFolder = folder);
    cv::Mat crop;
    cv::resize(synth::drawExample("caries"), crop, {380, 380});
    const Ratings simulated = simulateRatings(size, 1);
    std::vector<RatedCase> cases;
    for (const RatedCase& item : simulated.cases())
        cv::imwrite(toUtf8(folder / cases.emplace_back(RatedCase{item.name + ".png"}).name), crop);
    Study study = createStudy(project, design);
    std::vector<std::string> conditions;
    conditions.reserve(design.protocol.conditions.size());
    for (const Condition& condition : design.protocol.conditions)
        conditions.push_back(condition.id);
    Ratings ratings(cases, simulated.raters(), conditions);
    for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater) {
        for (std::size_t condition = 0; condition < conditions.size(); ++condition) {
            for (std::size_t item = 0; item < cases.size(); ++item) {
                ratings.setAnswer(rater, condition, item, simulated.answers(rater, condition)[item]);
                if (simulated.hasScores(rater, condition))
                    ratings.setProbability(rater, condition, item, simulated.getScore(rater, condition, item));
            }
        }
    }
    importIntoStudy(study, ratings);
    return study;
}

void settle(const LiveResults& live) {
    while (!live.isSettled())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

Json timeFigures(AppContext& context, const Study& study, std::size_t answerCount) {
    AgreementWorkspace workspace(context);
    workspace.resize(1366, 680);
    workspace.show();
    ProjectReading reading(study, study.people().front().id);
    Random random(1);
    Json times;
    auto* pages = workspace.findChild<QTabWidget*>();
    for (int page = 0; page < pages->count(); ++page) {
        pages->setCurrentIndex(page);
        for (std::size_t position = 0; position < answerCount; ++position) {
            settle(workspace.live());
            QApplication::processEvents();
            Answers answers(13, Answer::Absent);
            answers[random.below(answers.size())] = Answer::Present;
            reading.answer(position, answers, 1);
            const auto paint = [&] {
                context.notifyChanged();
                QApplication::processEvents();
            };
            const auto finish = [&] {
                times["pages"][pages->tabText(page).remove('&').toStdString()].push_back(timeOf(paint));
                settle(workspace.live());
            };
            const Times whole = timeOf(finish, CLOCK_PROCESS_CPUTIME_ID);
            times["intervals"].push_back(whole);
        }
    }
    return times;
}

Json timeReading(Study& study) {
    ReadingScreen screen(std::make_unique<ProjectReading>(study, study.addReader({"Timed", Group::Student, true})), {});
    screen.resize(1366, 700);
    screen.show();
    QThreadPool::globalInstance()->waitForDone();
    const auto press = [&](Qt::Key key) {
        QKeyEvent event(QEvent::KeyPress, key, {});
        QApplication::sendEvent(&screen, &event);
        QApplication::processEvents();
    };
    Json times;
    while (screen.position() + 1 < screen.reading().tasks().size()) {
        press(Qt::Key_N);
        times.push_back(timeOf([&] { press(Qt::Key_Return); }));
    }
    return times;
}

Json live(const Path& folder, int readerCount, int caseCount, std::size_t answerCount) {
    theme::apply();
    AppContext context;
    context.openProject(Project::openOrCreate(folder / "project"));
    Study study =
        createSimulatedStudy(context.project(), folder / "crops", {.cases = caseCount, .students = readerCount - 5});
    Json times = timeFigures(context, study, answerCount);
    times["next_case"] = timeReading(study);
    return times;
}

// Unlike getrusage(), this does not start from the peak of the process that started us.
long peakKibibytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    long peak = 0;
    status >> peak;
    return peak;
}

Json scale(int cases, const QString& csv) {
    const long idle = peakKibibytes();
    const Ratings ratings = simulateRatings({.cases = cases}, 1);
    Json result;
    for (int round = 0; round < 7; ++round)
        result["times"].push_back(timeOf([&] { computeFigures(ratings, {.resamples = 0}); }));
    result["kibibytes"] = peakKibibytes() - idle;
    if (!csv.isEmpty())
        writeFile(pathFromQt(csv), ratingsCsv(ratings));
    return result;
}

/// The type I error, and the coverage at a true difference of 0.05, of each Obuchowski-Rockette design and metric.
Json measureErrorRates(int studyCount) {
    const std::vector<std::string> designs = {"arms", "model-readers", "models", "groups"};
    Json rates;
    for (const std::string& name : designs) {
        for (const Metric metric : {Metric::Auc, Metric::Sensitivity, Metric::Specificity, Metric::Mcc}) {
            PrimaryComparison primary{.standard = Standard::Labels, .margin = 0, .metric = metric};
            setComparisonKind(primary, fromId<ComparisonKind>(name, designs));
            MrmcDesign design{.casesPerPatient = 2, .baseline = metric == Metric::Mcc ? 0.6 : 0.8};
            const double typeOneError = estimatePower(design, {.primary = primary}, studyCount).rejectionRate;
            design.difference = 0.05;
            rates[name + ", " + idOf(metric, getMetricIds())] = {
                typeOneError, estimatePower(design, {.primary = primary, .seed = 2}, studyCount).coverage};
        }
    }
    return rates;
}

} // namespace

int main(int argc, char** argv) {
    pantomo::configureProcess();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.value(1) == "live")
        std::cout << live(pathFromQt(arguments.value(2)), arguments.value(3).toInt(), arguments.value(4).toInt(),
                          arguments.value(5).toUInt());
    else if (arguments.value(1) == "scale")
        std::cout << scale(arguments.value(2).toInt(), arguments.value(3));
    else if (arguments.value(1) == "errors")
        std::cout << measureErrorRates(arguments.value(2).toInt());
    else
        std::cout << Json(test::measureCoverage(arguments.value(2).toInt(), AnalysisPlan().resamples));
}
