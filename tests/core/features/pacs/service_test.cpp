#include "core/features/housekeeping/corrections.h"
#include "core/features/pacs/pacs_service.h"
#include "core/features/pacs/send_queue.h"
#include "core/features/review/export/dicom_objects.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "tests/support/dicom/dicom_fixture.h"
#include "tests/support/dicom/free_port.h"
#include "tests/support/project/used_project.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTcpSocket>
#include <future>
#include <latch>

using namespace pantomo;

namespace {

/// An empty project whose receiver listens on loopback for the peer UNIT.
struct ReceivingProject {
    explicit ReceivingProject(const std::function<void(PacsSettings&)>& adjust = [](PacsSettings&) {}) {
        settings.peers = {{"unit", "UNIT", "127.0.0.1"}};
        settings.receiver.port = test::findFreePort();
        adjust(settings);
        savePacsSettings(sample.project, settings);
        start();
    }

    void start() {
        std::latch started(1);
        service.emplace(sample.project.folder(), settings,
                        PacsService::Callbacks{.onError = [this](const std::string&) { ++errorCount; },
                                               .onStarted = [&](bool) { started.count_down(); }});
        started.wait();
    }
    DicomClient connect(const LocalNode& local = {"UNIT"}, bool usesTls = false) const {
        return {local, {"pantomo", "PANTOMO", "127.0.0.1", settings.receiver.port, usesTls}};
    }
    std::string createImage(int seed, const test::DicomTags& tags = {}, cv::Size size = {96, 48}) const {
        return readFile(test::writeDicom(sample.scratch / std::to_string(seed), test::createNoise(seed, size), tags),
                        8 * mebibyte);
    }
    std::size_t getRadiographCount() const { return sample.cases.radiographs().size(); }

    test::SampleProject sample{0};
    PacsSettings settings;
    std::atomic<int> errorCount = 0;
    std::optional<PacsService> service;
};

} // namespace

class PacsServiceTest : public QObject {
    Q_OBJECT

private slots:
    void nothingRunsUntilConfiguredHere() {
        ReceivingProject configured;
        QVERIFY(loadPacsSettings(configured.sample.project).isActive());
        test::SampleProject other(0);
        QVERIFY(!loadPacsSettings(other.project).isActive());
        for (const char* key : {"pacs", "pacs_location"})
            other.project.setSetting(key, *configured.sample.project.setting(key));
        QVERIFY(loadPacsSettings(other.project).isSuspended && !loadPacsSettings(other.project).isActive());
    }

    void concurrentSendersAreAllStoredOnce() {
        const ReceivingProject receiver([](PacsSettings& settings) { settings.receiver.maxConnectionCount = 2; });
        std::vector<std::future<void>> senders;
        senders.reserve(8);
        for (int index = 0; index < 8; ++index)
            senders.push_back(std::async(std::launch::async, [&, image = receiver.createImage(index % 6)] {
                receiver.connect().storeObject(image);
            }));
        for (auto& sender : senders)
            sender.get();
        QTRY_COMPARE(test::namesIn(receiver.sample.project.folder() / "inbox"), QStringList());
        QCOMPARE(receiver.getRadiographCount(), 6U);
        QCOMPARE(receiver.errorCount, 0);
    }

    void onlyListedPeersAreServed() {
        const ReceivingProject receiver;
        receiver.connect().sendEcho();
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { receiver.connect({"STRANGER"}).sendEcho(); }), "rejected");
        const ReceivingProject otherHost([](PacsSettings& settings) { settings.peers[0].host = "127.0.0.2"; });
        QVERIFY(!test::errorOf([&] { otherHost.connect().sendEcho(); }).isEmpty());
        QTRY_COMPARE(otherHost.errorCount, 1);
    }

    void oversizedAndForeignObjectsAreRefused() {
        const ReceivingProject receiver([](PacsSettings& settings) { settings.local.maxObjectMebibytes = 1; });
        QVERIFY(!test::errorOf([&] {
                     receiver.connect().storeObject(receiver.createImage(1, {}, {2000, 1000}));
                 }).isEmpty());
        QVERIFY_THROWS_EXCEPTION(ObjectRefusedError, receiver.connect().storeObject(receiver.createImage(
                                                         2, {{DCM_SOPClassUID, "1.2.840.10008.5.1.4.1.1.2"}})));
        QTRY_COMPARE(test::namesIn(receiver.sample.project.folder() / "inbox"), QStringList());
        QCOMPARE(receiver.getRadiographCount(), 0U);
    }

    void aSilentConnectionDelaysNeitherOthersNorShutdown() {
        ReceivingProject receiver;
        QTcpSocket silent;
        silent.connectToHost(QHostAddress::LocalHost, receiver.settings.receiver.port);
        silent.write("\1");
        QVERIFY(silent.waitForBytesWritten());
        QElapsedTimer timer;
        timer.start();
        receiver.connect().sendEcho();
        receiver.service.reset();
        QCOMPARE_LT(timer.elapsed(), 1000 * receiver.settings.local.timeoutSeconds / 2);
    }

    void aConflictIsKeptWithItsCause() {
        const ReceivingProject receiver;
        receiver.connect().storeObject(receiver.createImage(1));
        QTRY_COMPARE(receiver.getRadiographCount(), 1U);
        receiver.connect().storeObject(receiver.createImage(1, {{DCM_PatientID, "EX-2002"}}));
        QTRY_COMPARE(listRejectedFiles(receiver.sample.project).size(), 1U);
        PANTOMO_VERIFY_CONTAINS(toQt(listRejectedFiles(receiver.sample.project)[0].cause), "EX-2002");
    }

    void tlsNeedsATrustedCertificate() {
        const test::Scratch scratch;
        for (const std::string name : {"pantomo", "unit", "stranger"})
            if (QProcess::execute(
                    "openssl",
                    {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", toQt("/CN=" + name), "-addext",
                     name == "pantomo" ? "subjectAltName=IP:127.0.0.1" : toQt("subjectAltName=DNS:" + name), "-keyout",
                     pathToQt(scratch / (name + ".key")), "-out", pathToQt(scratch / (name + ".pem"))}) != 0)
                QSKIP("Skipped: openssl is not installed.");
        const auto getFiles = [&](const std::string& own, const std::string& trusted) {
            return TlsSettings{scratch / (own + ".pem"), scratch / (own + ".key"), scratch / (trusted + ".pem")};
        };
        const ReceivingProject receiver([&](PacsSettings& settings) {
            settings.local.tls = getFiles("pantomo", "unit");
            settings.peers[0].usesTls = true;
            settings.peers[0].certificateName = "unit";
        });
        receiver.connect({"UNIT", getFiles("unit", "pantomo")}, true).storeObject(receiver.createImage(1));
        QTRY_COMPARE(receiver.getRadiographCount(), 1U);
        for (const DicomClient& client :
             {receiver.connect(), receiver.connect({"UNIT", getFiles("stranger", "pantomo")}, true),
              receiver.connect({"UNIT", getFiles("unit", "stranger")}, true)})
            QVERIFY(!test::errorOf([&] { client.sendEcho(); }).isEmpty());

        // A trusted certificate that is issued to another host is refused in both directions.
        const ReceivingProject misnamed([&](PacsSettings& settings) {
            settings.local.tls = getFiles("stranger", "pantomo");
            settings.peers[0].usesTls = true;
        });
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { misnamed.connect({"UNIT", getFiles("pantomo", "stranger")}, true).sendEcho(); }),
            "is not issued to '127.0.0.1'");
        const ReceivingProject trusting([&](PacsSettings& settings) {
            settings.local.tls = getFiles("pantomo", "stranger");
            settings.peers[0].usesTls = true;
        });
        QVERIFY(!test::errorOf([&] {
                     trusting.connect({"UNIT", getFiles("stranger", "pantomo")}, true).sendEcho();
                 }).isEmpty());
    }

    void watchedFilesAreImportedOnceWhenComplete() {
        test::SampleProject sample(0);
        create_directories(sample.scratch / "watched/today");
        const Path file = test::writeDicom(sample.scratch / "watched/today/IM1", test::createNoise(1));
        const std::string bytes = readFile(file, mebibyte);
        writeFile(file, bytes.substr(0, 1000));
        DirectoryWatcher watcher(sample.scratch / "watched");
        QVERIFY(watcher.importNewFiles(sample.project, noProgress, {}).getEntries().empty());
        writeFile(file, bytes);
        QVERIFY(watcher.importNewFiles(sample.project, noProgress, {}).getEntries().empty());
        QVERIFY(watcher.importNewFiles(sample.project, noProgress, {}).has(ImportSummary::Outcome::Imported));
        DirectoryWatcher restarted(sample.scratch / "watched");
        for (int scan = 0; scan < 2; ++scan)
            QVERIFY(restarted.importNewFiles(sample.project, noProgress, {}).getEntries().empty());
        QVERIFY(exists(file));
    }

    void aFailedSendStaysQueuedUntilThePatientChanges() {
        test::SampleProject sample;
        const PacsSettings settings{.peers = {{"archive", "ARCHIVE", "127.0.0.1", test::findFreePort()}}};
        SendQueue queue(sample.project);
        const auto addReport = [&] { return queue.addReport(1, settings.peers[0], Notation::Fdi); };
        reassignRadiograph(sample.project, 1, {"7", "", "Alves^Maria"});
        PANTOMO_VERIFY_CONTAINS(test::errorOf(addReport), "signed");
        CaseDocument(sample.project, 1, "Ana").signOff();
        QCOMPARE(addReport(), 4);
        QCOMPARE(addReport(), 4);
        int errorCount = 0;
        for (int round = 0; round < 2; ++round) // the second round is too early for a retry
            QCOMPARE(queue.sendDueEntries(settings, [&](const std::string&) { ++errorCount; }), 0);
        QCOMPARE(errorCount, 1);
        QCOMPARE(queue.getFailedCount(), 4);
        PANTOMO_VERIFY_CONTAINS(toQt(queue.getEntries().front().lastError), "cannot be reached");

        reassignRadiograph(sample.project, 1, {"8", "", "Silva^Bo"});
        QCOMPARE(queue.getWaitingCount(), 0);
        PANTOMO_VERIFY_CONTAINS(test::errorOf(addReport), "signed");
        const CaseDocument document(sample.project, 1, {}, CaseDocument::Mode::Export);
        const std::string object =
            createDicomObjects(sample.project, document, DicomKind::Pdf, Notation::Fdi).front().bytes;
        QCOMPARE(test::findDicomText(object, DCM_PatientID), "8");
        QCOMPARE(test::findDicomText(object, DCM_VerificationFlag), "UNVERIFIED");
    }
};

PANTOMO_TEST(PacsServiceTest)
#include "service_test.moc"
