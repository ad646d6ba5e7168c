// Drives the real window for bench.py. Prints "name milliseconds" lines, one for each measurement.
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/process_settings.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/project/import/import_radiograph.h"
#include "ui/common/theme.h"
#include "ui/review/case_view.h"
#include "ui/review/review_session.h"
#include "ui/review/review_workspace.h"
#include "ui/shell/main_window.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <iostream>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

using namespace pantomo;

namespace {

constexpr int projectSize = 17000;
constexpr int paged = 500;
constexpr int readPages = 20;

/// The first radiographs are analysed and are links to one DICOM file. The rest are only listed.
void makeProject(const Path& folder) {
    const cv::Size size(3000, 1500);
    synth::Drawing drawing = synth::drawPanoramic(1, size);
    cv::Mat pixels(size, CV_16U);
    cv::randu(pixels, 0, 16);
    cv::addWeighted(drawing.pixels, 16, pixels, 1, 0, pixels, CV_16U);
    cv::imwrite(toUtf8(folder / "image.png"), pixels);
    writeFile(folder / "image.dcm", DicomSource(folder / "image.png", {}, std::string(64, '1'), "synthetic").capture());
    for (Tooth& tooth : drawing.teeth)
        for (const char* condition : {"included_impacted", "periapical_rarefaction", "caries"})
            tooth.predictions.push_back({condition,
                                         tooth.number % 5 == 0 ? 0.9 : 0.1,
                                         0.5,
                                         {tooth.mask.box(), 14, 14, std::vector<std::uint8_t>(196, 128)}});

    Project project = Project::openOrCreate(folder / "project");
    CaseStore cases(project);
    Transaction transaction(project.database());
    const RadiographRecord first = cases.radiograph(importRadiograph(project, folder / "image.dcm").id);
    for (Id id = 1; id <= projectSize; ++id) {
        RadiographRecord record = first;
        record.name = record.digest = record.patient = "radiograph " + std::to_string(id);
        record.file += std::to_string(id);
        if (id > 1)
            cases.addRadiograph(record);
        if (id > paged + readPages + 3)
            continue;
        create_hard_link(first.file, record.file);
        // As with real cases, no outline is the same as on the page before.
        for (Tooth& tooth : drawing.teeth) {
            Box box = tooth.mask.box();
            box.x += id % 2 == 0 ? 1 : -1;
            tooth.mask = Mask(box, tooth.mask.pixels());
        }
        cases.saveAnalysis(id, {size.width, size.height, "benchmark", Caution::None, drawing.teeth});
    }
    transaction.commit();
}

void measure(const char* name, const std::function<void()>& action) {
    QElapsedTimer timer;
    timer.start();
    action();
    QApplication::processEvents(); // paints
    std::cout << name << ' ' << static_cast<double>(timer.nsecsElapsed()) / 1e6 << '\n';
}

void waitUntil(const std::function<bool()>& done) {
    while (!done())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void point(QWidget& view, QEvent::Type type, QPointF place) {
    QMouseEvent event(type, place, view.mapToGlobal(place), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(&view, &event);
}

void measureFrames(ReviewWorkspace& workspace, CaseView& view) {
    constexpr int frames = 60;
    const auto swing = [](int frame) { return frame % 20 < 10 ? 1.0 : -1.0; };
    for (const std::string suffix : {"", "-numbering"}) {
        workspace.findChild<QAction*>("numberingView")->setChecked(!suffix.empty());
        view.showDentition();
        for (int frame = 0; frame < frames; ++frame)
            measure(("pan" + suffix).c_str(), [&] { view.panBy({7 * swing(frame), 3 * swing(frame)}); });
        for (int frame = 0; frame < frames; ++frame)
            measure(("zoom" + suffix).c_str(), [&] { view.zoomBy(std::pow(1.1, swing(frame))); });
        for (int frame = 0; frame < frames; ++frame)
            measure(("window" + suffix).c_str(), [&] { view.adjustWindow(0.02 * swing(frame), 0.01 * swing(frame)); });
    }
    workspace.findChild<QAction*>("numberingView")->setChecked(false);
    workspace.session().select(workspace.session().document()->teeth().teeth.at(5).number);
    const Box box = workspace.session().selectedTooth()->mask.box();
    const QPointF start = view.imageToWidget().map(QPointF(box.x, box.y));
    view.setTool(ToolKind::Brush);
    point(view, QEvent::MouseButtonPress, start);
    QApplication::processEvents();
    for (int frame = 0; frame < frames; ++frame)
        measure("brush", [&] { point(view, QEvent::MouseMove, start + QPointF(frame % 20, 2 * frame)); });
    measure("save", [&] { point(view, QEvent::MouseButtonRelease, start); });
    workspace.session().change(&CaseDocument::undo);
    view.setTool(ToolKind::Select);
}

void measureProject(MainWindow& window, const Path& folder, int pages) {
    CaseView* view = nullptr;
    const auto waitForImage = [&] { waitUntil([&] { return !view->image().empty(); }); };
    measure("project", [&] {
        window.open({folder / "project"});
        view = window.findChild<CaseView*>();
        waitForImage();
    });
    auto& workspace = *window.findChild<ReviewWorkspace*>();
    for (const char* overlay : {"fill", "heatMap"})
        workspace.findChild<QAction*>(overlay)->setChecked(true);
    const auto turnPage = [&, next = workspace.findChild<QAction*>("nextCase")] {
        next->trigger();
        waitForImage();
    };
    for (int page = 0; page < readPages; ++page) {
        waitUntil([&] { return workspace.session().images().isIdle(); });
        measure("next", turnPage);
    }
    measureFrames(workspace, *view);
    for (int page = 0; page < pages; ++page)
        measure("flick", turnPage);
}

} // namespace

int main(int argc, char** argv) {
    pantomo::configureProcess();
    const QApplication application(argc, argv);
    const std::string mode = argc == 3 ? argv[1] : "";
    const Path folder = argv[argc - 1];
    if (mode == "make") {
        makeProject(folder);
        return 0;
    }
    if (mode == "decode") {
        for (int run = 0; run < 5; ++run)
            for (const char* name : {"image.dcm", "image.png"})
                measure(name, [&] { loadRadiograph(folder / name); });
        return 0;
    }
    theme::apply();
    MainWindow window;
    window.resize(1920, 1080);
    window.show();
    QApplication::processEvents();
    std::cout << "shown 0\n" << std::flush;
    if (mode == "page" || mode == "frames")
        measureProject(window, folder, mode == "page" ? paged : 0);
    if (mode == "page") {
        std::cout << "done 0\n" << std::flush;
        std::cin.get(); // while bench.py reads the peak memory
    }
    return window.errors().isEmpty() ? 0 : 1;
}
