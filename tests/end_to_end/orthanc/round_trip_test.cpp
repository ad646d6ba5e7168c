#include "core/base/folder_walk.h"
#include "core/base/installation.h"
#include "core/features/pacs/send_queue.h"
#include "core/features/review/case_document.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "tests/support/dicom/dicom_fixture.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTcpServer>
#include <QTcpSocket>
#include <nlohmann/json.hpp>

using namespace pantomo;

namespace {

// The test has a network of its own, so these ports are free.
constexpr int orthancPort = 4242;
constexpr int relayPort = 4243;
constexpr int receiverPort = 11112;

/// Forwards connections to Orthanc. It stops forwarding a connection after `byteLimit` bytes, which holds a transfer
/// in its middle for as long as the test needs.
class StallingRelay : public QTcpServer {
public:
    StallingRelay() {
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* client = nextPendingConnection();
            auto* server = new QTcpSocket(client);
            server->connectToHost(QHostAddress::LocalHost, orthancPort);
            connect(server, &QTcpSocket::errorOccurred, client, &QTcpSocket::disconnectFromHost);
            const auto byteCount = std::make_shared<qint64>(0);
            for (const auto& [source, target] : {std::pair(client, server), {server, client}}) {
                connect(source, &QTcpSocket::disconnected, target, &QTcpSocket::disconnectFromHost);
                connect(source, &QTcpSocket::readyRead, target, [=, this] {
                    const QByteArray bytes = source->readAll();
                    const qint64 allowedCount = std::clamp<qint64>(byteLimit - *byteCount, 0, bytes.size());
                    target->write(bytes.first(allowedCount));
                    *byteCount += bytes.size();
                    isStalled = isStalled || allowedCount < bytes.size();
                });
            }
        });
        listen(QHostAddress::LocalHost, relayPort);
    }

    static constexpr qint64 unlimited = std::numeric_limits<qint64>::max();
    qint64 byteLimit = unlimited;
    bool isStalled = false;
};

} // namespace

class RoundTripTest : public QObject {
    Q_OBJECT

    void launchOrthanc(const nlohmann::json& extraOptions = nlohmann::json::object()) {
        nlohmann::json configuration = {{"StorageDirectory", Path(projectDirectory_) += "-orthanc"},
                                        {"HttpServerEnabled", false},
                                        {"DicomAet", "ORTHANC"},
                                        {"DicomPort", orthancPort},
                                        {"DicomCheckCalledAet", true},
                                        {"DicomAlwaysAllowStore", false},
                                        {"DicomModalities", {{"pantomo", {"PANTOMO", "127.0.0.1", receiverPort}}}}};
        configuration.update(extraOptions);
        writeFile(scratch_ / "orthanc.json", configuration.dump());
        orthanc_.setStandardErrorFile(pathToQt(scratch_ / "orthanc.log"));
        orthanc_.setProcessEnvironment({}); // its DCMTK must not load the dictionary of another version
        orthanc_.start(orthancProgram_, {pathToQt(scratch_ / "orthanc.json")});
    }
    void startOrthanc() {
        launchOrthanc();
        QTRY_COMPARE_WITH_TIMEOUT(test::errorOf([this] { archive_.sendEcho(); }), "", 30000);
    }
    void killOrthanc() {
        orthanc_.kill();
        orthanc_.waitForFinished();
    }

    /// Runs `pantomo-cli pacs COMMAND PROJECT ARGUMENTS` while the relay goes on working. `onStall` runs once the
    /// relay holds the transfer.
    test::Outcome runPacs(const QString& command, const QStringList& arguments = {},
                          const std::function<void(QProcess&)>& onStall = {}) {
        relay_->byteLimit = onStall ? 30000 : StallingRelay::unlimited;
        relay_->isStalled = false;
        QProcess process;
        process.start(pathToQt(programPath("pantomo-cli")),
                      QStringList{"pacs", command, pathToQt(projectDirectory_)} + arguments);
        const auto hasFinished = [&] { return process.state() == QProcess::NotRunning; };
        if (onStall && QTest::qWaitFor([&] { return relay_->isStalled || hasFinished(); }, 120000) && relay_->isStalled)
            onStall(process);
        const bool hasExited = QTest::qWaitFor(hasFinished, 300000) && process.exitStatus() == QProcess::NormalExit;
        return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    /// The archive's objects of a patient, by modality.
    std::multimap<std::string, std::string> readBack(const std::string& patientId) const {
        const test::Scratch directory;
        for (const RemoteStudy& study : archive_.findStudies({patientId}))
            for (const RemoteSeries& series : archive_.findSeries(study.uid))
                archive_.retrieveSeries(study.uid, series.uid, directory / "");
        std::multimap<std::string, std::string> objects;
        for (const Path& file : filesUnder(directory / "", [](const Path&) { return true; })) {
            const std::string bytes = readFile(file, 64 * mebibyte);
            objects.emplace(test::findDicomText(bytes, DCM_Modality), bytes);
        }
        return objects;
    }

    test::Scratch scratch_;
    Path projectDirectory_;
    QString orthancProgram_ = QStandardPaths::findExecutable("Orthanc", {"/usr/sbin", "/usr/bin", "/usr/local/sbin"});
    QProcess orthanc_;
    std::optional<StallingRelay> relay_;
    const DicomClient archive_{{}, {"orthanc", "ORTHANC", "127.0.0.1", orthancPort}};
    const std::string studyUid_ = "2.25.1001";

private slots:
    void initTestCase() {
        // Orthanc 1.10 listens on every interface, so the test runs again in a network namespace with loopback only.
        constexpr const char* namespaceMarker = "PANTOMO_OWN_NETWORK";
        const QString ip = QStandardPaths::findExecutable("ip", {"/usr/sbin", "/usr/bin", "/sbin", "/bin"});
        const QStringList loopbackUp = {"link", "set", "lo", "up"};
        const QStringList unshare = {"--map-root-user", "--net"};
        if (qEnvironmentVariableIsEmpty(namespaceMarker)) {
            if (orthancProgram_.isEmpty() || ip.isEmpty() ||
                QProcess::execute("unshare", unshare + QStringList{ip} + loopbackUp) != 0) {
                test::markSkipped();
                QSKIP("Skipped: this test needs Orthanc, iproute2 and permission to create a network namespace.");
            }
            qputenv(namespaceMarker, "1");
            QCOMPARE(QProcess::execute("unshare", unshare + QCoreApplication::arguments()), 0);
            QSKIP("The tests ran in the child process above.");
        }
        QCOMPARE(QProcess::execute(ip, loopbackUp), 0);
        relay_.emplace();
        QCOMPARE(test::runCli({"synth", pathToQt(scratch_ / "synthetic"), "--count", "1"}).status, 0);
    }
    void init() {
        projectDirectory_ = scratch_ / QTest::currentTestFunction();
        startOrthanc();
        const cv::Mat pixels = loadRadiograph(findRadiographs({scratch_ / "synthetic/images"}).at(0)).pixels;
        archive_.storeObject(readFile(test::writeDicom(scratch_ / "a.dcm", pixels,
                                                       {{DCM_StudyInstanceUID, studyUid_},
                                                        {DCM_SpecificCharacterSet, "ISO_IR 100"},
                                                        {DCM_PatientName, "Concei\xE7\xE3o^Maria"},
                                                        {DCM_PatientBirthDate, "19800102"}}),
                                      64 * mebibyte));
        archive_.storeObject(
            readFile(test::writeDicom(scratch_ / "b.dcm", test::createNoise(1),
                                      {{DCM_StudyInstanceUID, "2.25.1002"}, {DCM_PatientID, "EX-2002"}}),
                     mebibyte));
        QCOMPARE(runPacs("add-peer", {"archive", "--ae-title", "ORTHANC", "--host", "127.0.0.1", "--port",
                                      QString::number(relayPort)})
                     .status,
                 0);
    }
    void cleanup() { killOrthanc(); }

    void echoAndQuery() {
        QCOMPARE(runPacs("echo").status, 0);
        const test::Outcome found = runPacs("query", {"--name", "Conceição M", "--from", "2024-01-01"});
        PANTOMO_VERIFY_CONTAINS(found.output, "2.25.1001,EX-2001,,Conceição Maria,1980-01-02,2024-01-02");
        QVERIFY(!found.output.contains("EX-2002"));
        QVERIFY(!runPacs("query", {"--to", "2023-12-31"}).output.contains("EX-"));
    }

    void interruptedRetrievalLosesAndDuplicatesNothing() {
        Project project = Project::open(projectDirectory_);
        const CaseStore cases(project);
        QCOMPARE(runPacs("retrieve", {toQt(studyUid_)}, &QProcess::kill).status, -1);
        QCOMPARE(runPacs("retrieve", {toQt(studyUid_)}, [this](QProcess&) { killOrthanc(); }).status, 1);
        QCOMPARE(cases.radiographs().size(), 0U);
        startOrthanc();
        for (int round = 0; round < 2; ++round) {
            const test::Outcome outcome = runPacs("retrieve", {toQt(studyUid_)});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        }
        QCOMPARE(cases.radiographs().size(), 1U);
        QCOMPARE(cases.radiograph(1).patientName, "Conceição Maria");
        QCOMPARE_GE(cases.modelAnalysis(1).value().teeth.size(), 20U);
    }

    void interruptedSendLosesAndDuplicatesNothing() {
        QCOMPARE(runPacs("retrieve", {toQt(studyUid_)}).status, 0);
        Project project = Project::open(projectDirectory_);
        CaseDocument document(project, 1, "Ana");
        const int tooth = document.teeth().teeth.front().number;
        document.edit("Confirm", [&](Review& review) { review.verdicts[{tooth, "caries"}] = Verdict::Present; });
        QCOMPARE(runPacs("send", {"1"}).status, 1);
        document.signOff();
        QCOMPARE(runPacs("send", {"1"}, &QProcess::kill).status, -1);
        QCOMPARE(runPacs("queue", {"--retry"}, [this](QProcess&) { killOrthanc(); }).status, 1);
        QCOMPARE(SendQueue(project).getFailedCount(), 3);
        QCOMPARE(SendQueue(project).getDelivery(1, document.getSignatures().back().id).state,
                 ReportDelivery::State::Failed);
        startOrthanc();
        QCOMPARE(runPacs("queue", {"--retry"}).status, 0);
        QCOMPARE(SendQueue(project).getWaitingCount(), 0);
        const Id signature = document.getSignatures().back().id;
        QCOMPARE(SendQueue(project).getDelivery(1, signature).state, ReportDelivery::State::Sent);
        QCOMPARE(SendQueue(project).getDelivery(1, signature + 1).state, ReportDelivery::State::NotSent);
        QCOMPARE(runPacs("send", {"1", "--resend"}).status, 0);

        const auto objects = readBack("EX-2001");
        QCOMPARE(objects.size(), 4U);
        for (const char* modality : {"DOC", "SR", "SEG"}) {
            QCOMPARE(objects.count(modality), 1U);
            const std::string& object = objects.find(modality)->second;
            QCOMPARE(test::findDicomText(object, DCM_PatientName), "Conceição^Maria");
            QCOMPARE(test::findDicomText(object, DCM_StudyInstanceUID), studyUid_);
            QCOMPARE(test::runDciodvfy(object).value_or(""), "");
        }
        QVERIFY(objects.find("DOC")->second.contains("%PDF"));
        QVERIFY(objects.find("SR")->second.contains(std::to_string(tooth) + ": "));
        QCOMPARE(test::findDicomText(objects.find("SR")->second, DCM_VerificationFlag), "VERIFIED");
        QCOMPARE(readBack("EX-2002").size(), 1U);
    }

    void aCorrectedPatientIsFiledUnderTheNewIdentity() {
        QCOMPARE(runPacs("retrieve", {toQt(studyUid_)}).status, 0);
        Project project = Project::open(projectDirectory_);
        CaseDocument(project, 1, "Ana").signOff();
        QCOMPARE(runPacs("send", {"1"}).status, 0);
        QCOMPARE(test::runCli({"radiograph", "reassign", pathToQt(projectDirectory_), "1", "--patient", "EX-2003",
                               "--name", "Sample^Beta"})
                     .status,
                 0);
        QCOMPARE(runPacs("send", {"1"}).status, 1);
        CaseDocument document(project, 1, "Ana");
        document.amend();
        document.signOff("Wrong patient");
        QCOMPARE(runPacs("send", {"1"}).status, 0);
        const auto objects = readBack("EX-2003");
        QCOMPARE(objects.size(), 4U);
        for (const auto& [modality, object] : objects) {
            QVERIFY(test::findDicomText(object, DCM_StudyInstanceUID) != studyUid_);
            QCOMPARE(test::runDciodvfy(object).value_or(""), "");
        }
        QCOMPARE(readBack("EX-2001").size(), 4U);
    }

    void priorsAreRetrievedWithTheStudy() {
        int seed = 10;
        for (const auto& [date, modality] :
             {std::pair("20260101", "PX"), {"20230101", "PX"}, {"20220101", "CR"}, {"20270101", "PX"}}) {
            const test::DicomTags tags{{DCM_StudyInstanceUID, "2.25.20" + std::to_string(++seed)},
                                       {DCM_SeriesInstanceUID, "2.25.30" + std::to_string(seed)},
                                       {DCM_PatientID, "EX-2004"},
                                       {DCM_StudyDate, date},
                                       {DCM_Modality, modality},
                                       {DCM_ReferringPhysicianName, "Costa^Rui^^Dr"}};
            archive_.storeObject(readFile(
                test::writeDicom(scratch_ / (std::string(date) + ".dcm"), test::createNoise(seed), tags), mebibyte));
        }
        const test::Outcome outcome = runPacs("retrieve", {"2.25.2011", "--priors", "--no-analysis"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        Project project = Project::open(projectDirectory_);
        const std::vector<RadiographRecord> records = CaseStore(project).findByPatientId("EX-2004");
        QCOMPARE(records.size(), 2U);
        QCOMPARE(records.back().date, "2023-01-01");
        QCOMPARE(records.back().referrer, "Dr Rui Costa");
    }

    void moveFeedsTheReceiver() {
        QCOMPARE(runPacs("add-peer", {"archive", "--ae-title", "ORTHANC", "--host", "127.0.0.1", "--port",
                                      QString::number(orthancPort), "--move"})
                     .status,
                 0);
        QCOMPARE(runPacs("retrieve", {"2.25.1002"}).status, 1);
        QCOMPARE(runPacs("configure", {"--port", QString::number(receiverPort)}).status, 0);
        const test::Outcome outcome = runPacs("retrieve", {"2.25.1002", "--no-analysis"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        Project project = Project::open(projectDirectory_);
        QCOMPARE(CaseStore(project).findByPatientId("EX-2002").size(), 1U);
    }

    void tlsWorksWithOrthanc() {
        const QString certificate = pathToQt(scratch_ / "tls.pem");
        const QString key = pathToQt(scratch_ / "tls.key");
        if (QProcess::execute("openssl", {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test",
                                          "-keyout", key, "-out", certificate}) != 0)
            QSKIP("Skipped: openssl is not installed.");
        killOrthanc();
        launchOrthanc({{"DicomTlsEnabled", true},
                       {"DicomTlsCertificate", scratch_ / "tls.pem"},
                       {"DicomTlsPrivateKey", scratch_ / "tls.key"},
                       {"DicomTlsTrustedCertificates", scratch_ / "tls.pem"}});
        QCOMPARE(
            runPacs("configure", {"--certificate", certificate, "--private-key", key, "--trusted", certificate}).status,
            0);
        QCOMPARE(runPacs("add-peer", {"archive", "--ae-title", "ORTHANC", "--host", "127.0.0.1", "--port",
                                      QString::number(orthancPort), "--tls"})
                     .status,
                 0);
        QTRY_VERIFY_WITH_TIMEOUT(runPacs("echo").errors.contains("is not issued to '127.0.0.1'"), 30000);
        QCOMPARE(runPacs("add-peer", {"archive", "--ae-title", "ORTHANC", "--host", "127.0.0.1", "--port",
                                      QString::number(orthancPort), "--tls", "--certificate-name", "test"})
                     .status,
                 0);
        QCOMPARE(runPacs("echo").errors, "");
        PANTOMO_VERIFY_CONTAINS(runPacs("query", {"--patient", "EX-2001"}).output, "Conceição Maria");
        QVERIFY(!test::errorOf([this] { archive_.sendEcho(); }).isEmpty());
    }
};

PANTOMO_TEST(RoundTripTest)
#include "round_trip_test.moc"
