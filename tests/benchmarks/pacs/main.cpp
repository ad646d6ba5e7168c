// Sends radiographs to the real window's receiver on loopback, for bench.py: bench-pacs IMAGES SCRATCH BURST_SIZE.
// Prints a name and a value on each line.
#include "core/base/qt/convert.h"
#include "core/features/pacs/pacs_settings.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/process_settings.h"
#include "core/imaging/radiograph_files.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTcpServer>
#include <QTimer>
#include <dcmtk/dcmdata/dcdatset.h>
#include <future>
#include <iostream>

using namespace pantomo;

namespace {

/// A study of its own for each `index`, made from `capture` by changing its UIDs, patient and last pixels.
std::string createStudy(const std::string& capture, int index) {
    const auto file = dicom::parse(capture);
    dicom::put(*file->getDataset(), {{DCM_PatientID, "BENCH-" + std::to_string(index)},
                                     {DCM_StudyInstanceUID, dicom::newUid()},
                                     {DCM_SeriesInstanceUID, dicom::newUid()},
                                     {DCM_SOPInstanceUID, dicom::newUid()}});
    std::string bytes = dicom::serialise(*file);
    const std::string marker = std::to_string(index);
    return bytes.replace(bytes.size() - marker.size(), marker.size(), marker);
}

void waitUntil(const std::function<bool()>& isDone) {
    for (const QDeadlineTimer deadline(std::chrono::minutes(10)); !isDone();) {
        if (deadline.hasExpired())
            throw std::runtime_error("timeout");
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

int runBenchmark(const Path& imageDirectory, const Path& scratch, int burstSize) {
    std::vector<std::string> captures;
    for (const Path& image : findRadiographs({imageDirectory}))
        captures.push_back(DicomSource(image, {}, toUtf8(image), "synthetic").capture());
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    const int port = probe.serverPort();
    probe.close();
    Project project = Project::openOrCreate(scratch / "project");
    savePacsSettings(project, {.peers = {{"unit", "UNIT", "127.0.0.1"}}, .receiver = {port}});
    const DicomClient unit({"UNIT"}, {"pantomo", "PANTOMO", "127.0.0.1", port});
    const auto countRadiographs = [&] {
        return project.database().integer("SELECT count(*) FROM radiographs").value_or(0);
    };

    MainWindow window;
    window.resize(1920, 1080);
    window.show();
    window.open({project.folder()});
    QTimer pulse;
    QElapsedTimer sincePulse;
    qint64 longestFreeze = 0;
    QObject::connect(&pulse, &QTimer::timeout, [&] { longestFreeze = std::max(longestFreeze, sincePulse.restart()); });
    sincePulse.start();
    pulse.start(2);
    waitUntil([&] { return window.context().analysis().model().has_value(); });

    // The clock starts before the first byte is sent, so the transfer counts too.
    const ReviewSession& session = *window.findChild<ReviewSession*>();
    QElapsedTimer timer;
    int studyCount = 0;
    for (const std::string& capture : captures) {
        const std::string study = createStudy(capture, ++studyCount);
        timer.start();
        unit.storeObject(study);
        waitUntil([&] { return countRadiographs() == studyCount; });
        emit window.context().reviewRequested(studyCount, 0);
        waitUntil([&] { return session.document()->isAnalysed() && !session.image().pixels.empty(); });
        window.repaint();
        std::cout << "teeth_on_screen_ms\t" << timer.elapsed() << '\n';
    }

    longestFreeze = 0;
    timer.start();
    auto sender = std::async(std::launch::async, [&] {
        for (int index = 1; index <= burstSize; ++index)
            unit.storeObject(createStudy(captures[index % captures.size()], studyCount + index));
    });
    waitUntil([&] { return countRadiographs() == studyCount + burstSize || !window.errors().isEmpty(); });
    sender.get();
    std::cout << "burst_stored\t" << countRadiographs() - studyCount << "\nburst_ms\t" << timer.elapsed()
              << "\nlongest_freeze_ms\t" << longestFreeze << '\n';
    std::cerr << window.errors().join('\n').toStdString();
    return window.errors().isEmpty() ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    pantomo::configureProcess();
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    theme::apply();
    try {
        return runBenchmark(pathFromQt(arguments.value(1)), pathFromQt(arguments.value(2)), arguments.value(3).toInt());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
