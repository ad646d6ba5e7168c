#include "tests/core/features/study/web/browser/page_tests.h"

#include "core/base/installation.h"
#include "core/base/language.h"
#include "core/features/study/study_crop.h"
#include "core/features/study/teaching/practice.h"
#include "core/features/study/web/html_package.h"
#include "core/imaging/display.h"
#include "core/stats/figures.h"

#include <QUrl>
#include <csignal>
#include <format>
#include <nlohmann/json.hpp>

namespace pantomo::test {
namespace {

constexpr QSize phoneViewport(390, 750);
constexpr QSize laptopViewport(1366, 700);
const std::vector<std::string> expertAnswers{"100", "010", "001", "000", "110", "000"};

std::string toFileUrl(const Path& file) {
    return QUrl::fromLocalFile(pathToQt(file)).toEncoded().toStdString();
}

std::string getCaseHeading(std::size_t position) {
    return std::format("Case {} of {}", position + 1, WebFixture::caseCount);
}

/// Every reader's counts and MCC, and each condition's kappa.
std::vector<std::optional<double>> computeMetrics(const Study& study) {
    const Figures metrics = computeFigures(study.ratings(), {.resamples = 0});
    std::vector<std::optional<double>> values;
    for (const ReaderScores& reader : metrics.against(Standard::Majority).readers)
        for (const ConditionScore& score : reader.byCondition)
            values.insert(values.end(), {score.mcc.value, score.table.truePositives, score.table.falsePositives,
                                         score.table.falseNegatives, score.table.trueNegatives});
    for (const ConditionFigures& condition : metrics.conditions)
        values.push_back(condition.reliability.fleissKappa.value);
    return values;
}

} // namespace

void PageTests::initTestCase() {
    std::signal(SIGPIPE, SIG_IGN); // a browser may close its control socket first
    if (!Browser::isInstalled(engine_)) {
        markSkipped();
        QSKIP("Skipped: this browser is not installed. The packages are in .ci/packages/browser.txt.");
    }
    browser_ = std::make_unique<Browser>(engine_);
}

void PageTests::init() {
    fixture_ = std::make_unique<WebFixture>();
}

void PageTests::cleanup() {
    QCOMPARE(browser_->takeScriptErrors(), QStringList());
}

void PageTests::cleanupTestCase() {
    browser_.reset();
}

std::string PageTests::writePackageUrl(Study& study, const std::string& readerName) {
    const Path file = fixture_->scratch / "João 歯.html";
    writeHtmlPackage(study, study.readerNamed(readerName).id, file);
    return toFileUrl(file);
}

void PageTests::waitForCase(const std::string& heading) {
    browser_->waitUntil("heading.textContent === '" + heading + "' && !document.getElementById('confirm').disabled");
}

void PageTests::enterAnswers(const std::string& answers, bool usesTouch) {
    std::vector<std::pair<std::string, std::string>> controls; // element id and key
    for (std::size_t index = 0; index < answers.size(); ++index)
        if (answers[index] == '1')
            controls.emplace_back("condition-" + builtInConditions()[index].id, std::to_string(index + 1));
    if (controls.empty())
        controls.emplace_back(answers.front() == '?' ? "cannotAssess" : "none", answers.front() == '?' ? "x" : "n");
    controls.emplace_back("confirm", Browser::enterKey);
    for (const auto& [id, key] : controls)
        usesTouch ? browser_->tap(id) : browser_->pressKeys(key);
}

Path PageTests::downloadAnswers(const std::string& readerName) {
    Path file = fixture_->scratch / "answers.json";
    browser_->tap("export");
    browser_->takeDownload(readerName + "-answers.json", file);
    return file;
}

void PageTests::givesSameMetricsAsDesktop_data() {
    QTest::addColumn<bool>("usesServer");
    QTest::addColumn<bool>("usesTouch");
    QTest::newRow("file, keyboard") << false << false;
    QTest::newRow("file, touch") << false << true;
    QTest::newRow("server, keyboard") << true << false;
    QTest::newRow("server, touch") << true << true;
}

void PageTests::givesSameMetricsAsDesktop() {
    QFETCH(bool, usesServer);
    QFETCH(bool, usesTouch);
    StudyDesign design = fixture_->makeDesign();
    Study study = fixture_->create(design);
    design.protocol.name = "Desktop";
    const Study desktopStudy = fixture_->create(design);
    for (const char* expert : {"Ana", "Bo"}) {
        WebFixture::answerCases(study, expert, expertAnswers);
        WebFixture::answerCases(desktopStudy, expert, expertAnswers);
    }
    const std::vector<std::string> answers{"100", "000", "011", "???", "110", "001"};
    ProjectReading desktopReading(desktopStudy, desktopStudy.readerNamed("Cy").id);
    for (std::size_t position = 0; position < answers.size(); ++position)
        desktopReading.answer(position, decodeAnswers(answers[position]), 1000);

    const std::unique_ptr<StudyServer> server = usesServer ? fixture_->startServer(study) : nullptr;
    const std::string url = server ? WebFixture::getLink(study, *server, "Cy") : writePackageUrl(study, "Cy");
    const auto activate = [&](const char* id, const char* key) {
        usesTouch ? browser_->tap(id) : browser_->pressKeys(key);
    };
    for (std::size_t position = 0; position < answers.size(); ++position) {
        if (position == 0 || position == 3) { // the second time, after closing the tab
            browser_->openTab(url, usesTouch ? phoneViewport : laptopViewport);
            QCOMPARE(browser_->getText("summary"), std::format("Cases answered: {} of 6.", position));
            activate("start", Browser::enterKey);
        }
        waitForCase(getCaseHeading(position));
        if (position == 1) { // an empty answer is refused, and a wrong one is revised
            activate("confirm", Browser::enterKey);
            QVERIFY(browser_->getText("message").starts_with("Nothing is marked."));
            enterAnswers("010", usesTouch);
            waitForCase(getCaseHeading(2));
            activate("back", Browser::backspaceKey);
            waitForCase(getCaseHeading(1));
            QCOMPARE(browser_->evaluate("choices.querySelector('[aria-pressed=true]').id"),
                     "condition-coronal_destruction");
        }
        enterAnswers(answers[position], usesTouch);
    }
    if (usesServer)
        browser_->waitUntil("summary.textContent.includes('All your answers are saved')");
    else
        QCOMPARE(mergeAnswersFile(fixture_->project, downloadAnswers("Cy")).added, 6);

    const ProjectReading stored(study, study.readerNamed("Cy").id);
    for (std::size_t position = 0; position < answers.size(); ++position) {
        QCOMPARE(encodeAnswers(stored.tasks()[position].answers), answers[position]);
        QCOMPARE_GT(stored.tasks()[position].milliseconds, 0);
    }
    QVERIFY(computeMetrics(study) == computeMetrics(desktopStudy));
}

void PageTests::keepsAnswersWhileServerIsDown() {
    Study study = fixture_->create(fixture_->makeDesign());
    auto server = fixture_->startServer(study);
    const std::string link = WebFixture::getLink(study, *server, "Di");
    browser_->openTab(link);
    QCOMPARE(browser_->getText("encryption"), "This connection is not encrypted.");
    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(0));
    server.reset();
    enterAnswers("101", false);
    browser_->waitUntil("warning.textContent.includes('cannot be reached')");
    QCOMPARE(browser_->getText("saveState"), "Not yet sent: 1");

    browser_->openTab("about:blank");
    server = fixture_->startServer(study, QUrl(toQt(link)).port());
    browser_->openTab(link);
    browser_->waitUntil("saveState.textContent === 'Saved'");
    QCOMPARE(encodeAnswers(ProjectReading(study, study.readerNamed("Di").id).tasks()[0].answers), "101");

    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(1));
    study.setClosed(true);
    enterAnswers("000", false);
    browser_->waitUntil("warning.textContent.includes('The study is closed')");
    study.setClosed(false);
    QCOMPARE(mergeAnswersFile(fixture_->project, downloadAnswers("Di")).added, 1);
}

void PageTests::warnsWithoutStorageAndResumesFromFile() {
    Study study = fixture_->create(fixture_->makeDesign());
    const std::string url = writePackageUrl(study, "Di");
    browser_->openTab(url, laptopViewport, "Storage.prototype.setItem = () => { throw new Error('quota'); };");
    QVERIFY(browser_->getText("warning").starts_with("This browser cannot store your answers"));
    QCOMPARE(browser_->evaluate("reading.hidden"), "true");
    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(0));
    enterAnswers("010", false);
    browser_->pressKeys(Browser::escapeKey);
    const Path file = downloadAnswers("Di");

    browser_->openTab(url);
    QCOMPARE(browser_->getText("summary"), "Cases answered: 0 of 6.");
    writeFile(fixture_->scratch / "foreign.json",
              makeAnswersFile(nlohmann::json::array({makePageResponse("ab", "100", 1)})));
    browser_->selectFile("importFile", fixture_->scratch / "foreign.json");
    browser_->waitUntil("!importError.hidden");
    browser_->selectFile("importFile", file);
    browser_->waitUntil("summary.textContent === 'Cases answered: 1 of 6.' && importError.hidden");
}

void PageTests::showsNamesAsTextInEveryLanguage() {
    const std::string markup = R"(</script><!--<img src=x onerror="window.isInjected=1"> %1 & $&)";
    StudyDesign design = fixture_->makeDesign();
    design.protocol.name = design.protocol.conditions[0].name = design.protocol.conditions[0].definition = markup;
    Study study = fixture_->create(design);
    study.addReader({markup, Group::Student});
    browser_->openTab(writePackageUrl(study, markup));
    QCOMPARE(browser_->getText("title"), markup);
    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(0));
    QCOMPARE(browser_->getText("guideDefinition"), markup);
    browser_->waitUntil("guideExample.naturalWidth > 100");
    QCOMPARE(browser_->evaluate("[window.isInjected, document.images.length]"), ",1");
    QCOMPARE(browser_->evaluate("[...document.querySelectorAll('button, select, progress, canvas')].filter(element => "
                                "element.checkVisibility() && !element.ariaLabel && !element.innerText).length"),
             "0");
    for (const std::string tag : {"es", "pt-BR", "ja", "en"}) {
        browser_->evaluate("(language.value = '" + tag + "', language.dispatchEvent(new Event('change')))");
        const InLanguage scope(closestLanguage({tag}));
        QCOMPARE(browser_->evaluate("document.documentElement.lang"), tag);
        QCOMPARE(browser_->getText("heading"), message("Case %1 of %2", 1, 6));
        const std::string name = browser_->evaluate("choices.querySelectorAll('.name')[1].textContent");
        QCOMPARE(name == "Coronal destruction", tag == "en");
    }
}

void PageTests::decodes16BitImageAndAdjustsView() {
    cv::Mat pixels(40, 60, CV_16U);
    cv::randu(pixels, 30000, 30255); // a window of about one grey level per value shows the low byte
    pixels.at<std::uint16_t>(7, 9) = 65535;
    pixels.at<std::uint16_t>(7, 10) = 0;
    StudyDesign design = fixture_->makeDesign();
    design.protocol.sampling.method = SamplingMethod::CropFolder;
    design.cropFolder = fixture_->scratch / "crops";
    create_directories(design.cropFolder);
    cv::imwrite(toUtf8(design.cropFolder / "crop.png"), pixels);
    Study study = fixture_->create(design);
    browser_->openTab(writePackageUrl(study, "Di"), laptopViewport, R"(
        const prototype = CanvasRenderingContext2D.prototype, {putImageData} = prototype;
        prototype.putImageData = function (image, x, y) {
            window.levels = image.data.filter((_, index) => index % 4 === 0);
            putImageData.call(this, image, x, y);
        };)");
    browser_->pressKeys(Browser::enterKey);
    waitForCase("Case 1 of 1");
    const auto getMaxDifference = [&](const cv::Mat& expected) {
        const auto levels =
            nlohmann::json::parse('[' + browser_->evaluate("levels") + ']').get<std::vector<std::uint8_t>>();
        return cv::norm(cv::Mat(levels).reshape(1, expected.rows), expected, cv::NORM_INF);
    };
    const Window window = automaticWindow(pixels);
    QCOMPARE_LT(window.width(), 256);
    QCOMPARE_LE(getMaxDifference(applyWindow(pixels, window)), 1);
    browser_->pressKeys("i");
    QCOMPARE_LE(getMaxDifference(applyWindow(pixels, window, true)), 1);
    browser_->pressKeys(std::string("f") + Browser::rightKey);
    const double halfWidth = window.width() * std::exp(-0.1) / 2;
    QCOMPARE_LE(getMaxDifference(applyWindow(pixels, {window.centre() - halfWidth, window.centre() + halfWidth})), 1);
    browser_->pressKeys("fh");
    QCOMPARE_GT(getMaxDifference(applyWindow(pixels, window)), 1);

    const std::string scale = "image.getContext('2d').getTransform().a";
    const double fittedScale = nlohmann::json::parse(browser_->evaluate(scale));
    browser_->pressKeys("-");
    browser_->waitUntil(std::format("Math.abs({} - {}) < 0.01", scale, 0.8 * fittedScale));
    browser_->pinchOpen("image");
    browser_->waitUntil(std::format("{} > {}", scale, 1.5 * fittedScale));
}

void PageTests::recordsGradesAndConfidenceWithAid() {
    Study study = fixture_->create(fixture_->makeCrossoverDesign(0));
    const std::string student = WebFixture::findStudentInArm(study, "aided");
    const auto server = fixture_->startServer(study);
    browser_->openTab(WebFixture::getLink(study, *server, student));
    QCOMPARE(browser_->getText("instruction"), "Use the model.");
    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(0));
    const AidOutput aid = ProjectReading(study, study.readerNamed(student).id).tasks()[0].aid[0];
    QCOMPARE(browser_->evaluate("choices.querySelector('.aid').innerText"),
             std::format("Model: {} {}%", aid.answer == Answer::Present ? "present" : "absent",
                         std::lround(100 * aid.probability)));
    enterAnswers("100", false);
    QCOMPARE(browser_->getText("message"), "Choose a grade for Endodontic treatment.");
    browser_->pressKeys(std::string("]]") + Browser::enterKey);
    QCOMPARE(browser_->getText("message"), "Rate your confidence for Endodontic treatment.");
    browser_->tap("confidences-endodontic_treatment-4");
    browser_->pressKeys(std::string("22.") + Browser::enterKey); // an absent finding with confidence 2
    browser_->waitUntil("saveState.textContent === 'Saved'");
    const ReadingTask task = ProjectReading(study, study.readerNamed(student).id).tasks()[0];
    QCOMPARE(encodeAnswers(task.answers), "100");
    QCOMPARE(task.grades[0], 2);
    QCOMPARE(task.confidences, (std::vector<double>{4, 2, 1}));
}

void PageTests::recordsWholeRadiograph() {
    StudyDesign design = fixture_->makeDesign();
    design.protocol.caseUnit = CaseUnit::Radiograph;
    design.protocol.sampling.randomCases = 1;
    const Study study = fixture_->create(design);
    const auto server = fixture_->startServer(study);
    browser_->openTab(WebFixture::getLink(study, *server, "Di"));
    browser_->pressKeys(Browser::enterKey);
    waitForCase("Case 1 of 1");
    browser_->pressKeys(std::string(Browser::pageDownKey) + Browser::pageDownKey);
    browser_->tap("previousTooth");
    QCOMPARE(browser_->getText("toothName"), "Tooth 2 of 32");
    browser_->pressKeys(std::string("3") + Browser::enterKey);
    browser_->waitUntil("summary.textContent.includes('All your answers are saved')");
    const ProjectReading stored(study, study.readerNamed("Di").id);
    QCOMPARE_GT(stored.tasks().size(), 2);
    for (std::size_t position = 0; position < stored.tasks().size(); ++position)
        QCOMPARE(encodeAnswers(stored.tasks()[position].answers), position == 1 ? "001" : "000");
}

void PageTests::readsOverTls() {
    const Study study = fixture_->create(fixture_->makeDesign());
    const StudyServer server(
        fixture_->project.folder(), study.id(),
        {.http = {.tlsIdentity = loadOrCreateTlsIdentity(fixture_->scratch / "tls", "127.0.0.1")}});
    browser_->openTab(WebFixture::getLink(study, server, "Di"));
    QCOMPARE(browser_->getText("encryption"), "This connection is encrypted.");
    browser_->pressKeys(Browser::enterKey);
    waitForCase(getCaseHeading(0));
    enterAnswers("101", false);
    browser_->waitUntil("saveState.textContent === 'Saved' && !document.getElementById('confirm').disabled");
    QCOMPARE(encodeAnswers(ProjectReading(study, study.readerNamed("Di").id).tasks()[0].answers), "101");
}

void PageTests::embedsSharedWholeImageOnce() {
    StudyDesign design = fixture_->makeDesign();
    design.protocol.sampling.method = SamplingMethod::HandPicked;
    design.protocol.view.wholeImage = true;
    design.picks = {{2, 18}, {2, 38}};
    Study study = fixture_->create(design);
    browser_->openTab(writePackageUrl(study, "Di"), laptopViewport, R"(
        const prototype = CanvasRenderingContext2D.prototype, {drawImage, moveTo} = prototype;
        prototype.drawImage = function (source, x, y) { window.imageWidth = source.width; drawImage.call(this, source, x, y); };
        prototype.moveTo = function (x, y) { window.markerX = x; moveTo.call(this, x, y); };)");
    QCOMPARE(browser_->evaluate(
                 "[...document.querySelectorAll('[id^=\"whole/\"]')].map(e => 'pixels' in JSON.parse(e.text))"),
             "true,false");
    browser_->pressKeys(Browser::enterKey);
    std::set<std::string> markerPositions;
    for (const char* heading : {"Case 1 of 2", "Case 2 of 2"}) {
        waitForCase(heading);
        browser_->pressKeys("/");
        browser_->waitUntil("imageWidth === 480");
        markerPositions.insert(browser_->evaluate("markerX"));
        enterAnswers("000", false);
    }
    QCOMPARE(markerPositions.size(), 2U);
}

void PageTests::fitsEveryViewport() {
    StudyDesign design = fixture_->design(SamplingMethod::CropFolder);
    design.protocol.name = "Radiology II";
    design.protocol.conditions = withKeys(builtInConditions());
    design.cropFolder = resourcePath("examples");
    Study study = createStudy(fixture_->project, design, {{"Ana Silva", Group::Student}});
    const std::string url = writePackageUrl(study, "Ana Silva");
    const std::string countVisible = R"((selector => [...document.querySelectorAll(selector)].filter(element => {
        const {x, y, width, height} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).length))";
    for (const auto& [name, viewport, minConditionCount] : {std::tuple("phone", QSize(390, 664), 8),
                                                            {"phone-landscape", QSize(750, 340), 6},
                                                            {"tablet", QSize(820, 1100), 14},
                                                            {"laptop", QSize(1366, 650), 14}}) {
        browser_->openTab(url, viewport);
        browser_->pressKeys(Browser::enterKey);
        waitForCase("Case 1 of 14");
        browser_->pressKeys("1");
        browser_->waitUntil("guideExample.naturalWidth > 0");
        browser_->saveScreenshot(std::string("reading-") + name);
        QCOMPARE(browser_->evaluate(countVisible + "('#image, #none, #cannotAssess, #back, #confirm')"), "5");
        QCOMPARE_GE(std::stoi(browser_->evaluate(countVisible + "('#choices .choice')")), minConditionCount);
        QCOMPARE(browser_->evaluate("document.documentElement.scrollWidth <= innerWidth"), "true");
    }
}

void PageTests::practiceRepeatsMissedCase() {
    Study study = fixture_->create(fixture_->makeDesign());
    for (const char* expert : {"Ana", "Bo"})
        WebFixture::answerCases(study, expert, expertAnswers);
    study.setClosed(true);
    const Path file = fixture_->scratch / "practice.html";
    writePracticePage(study, file, 2);
    const nlohmann::json cases = parsePageData(readFile(file, 10 * mebibyte))["cases"];
    browser_->openTab(toFileUrl(file));
    browser_->pressKeys(Browser::enterKey);
    const auto answerCase = [&](int remainingCount, const std::string& answers) {
        waitForCase(std::format("Cases left to practise: {}", remainingCount));
        enterAnswers(answers, false);
        std::string feedback = browser_->evaluate("message.textContent[0] + getComputedStyle(message).color");
        browser_->pressKeys(Browser::enterKey);
        return feedback;
    };
    QCOMPARE(answerCase(2, "111"), "✗rgb(255, 138, 120)");
    QCOMPARE(answerCase(2, cases[1]["consensus"]), "✓rgb(63, 199, 154)");
    QVERIFY(answerCase(1, cases[0]["consensus"]).starts_with("✓"));
    QVERIFY(browser_->getText("summary").ends_with("Correct at the first attempt: 1 of 2."));
}

} // namespace pantomo::test
