#include "core/features/study/web/qr_code.h"
#include "core/features/study/web/reader_links.h"
#include "tests/support/web/http_client.h"
#include "tests/support/web/web_fixture.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QUrl>
#include <future>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

using namespace pantomo;

class ServerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::WebFixture> fixture_;
    std::unique_ptr<Study> study_;
    std::unique_ptr<StudyServer> server_;

    std::string getLink(std::string_view name) const { return test::WebFixture::getLink(*study_, *server_, name); }
    std::string getTaskToken(std::string_view name, std::size_t position) const {
        return study_->store().tasks(study_->readerNamed(name).id).at(position).token;
    }
    std::vector<Response> getResponses(std::string_view name) const {
        return study_->store().responses(study_->readerNamed(name).id);
    }
    static int postAnswer(const std::string& link, const std::string& taskToken, const std::string& answers,
                          int responseNumber = 1) {
        const nlohmann::json body{
            {"responses", nlohmann::json::array({test::makePageResponse(taskToken, answers, responseNumber)})}};
        return test::sendRequest(link + "/answers", body.dump()).status;
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::WebFixture>();
        study_ = std::make_unique<Study>(fixture_->create(fixture_->makeDesign()));
        server_ = fixture_->startServer(*study_);
    }

    void cleanup() { server_.reset(); }

    void listensOnLoopbackByDefault() {
        QCOMPARE(StudyServerOptions().http.address, "127.0.0.1");
        QVERIFY(server_->getOrigin().starts_with("http://127.0.0.1:"));
        PANTOMO_VERIFY_CONTAINS(toQt(server_->describeSecurity()), "Only this computer");
        PANTOMO_VERIFY_CONTAINS(toQt(server_->describeSecurity()), "not encrypted");
    }

    void refusesPortInUse() {
        const int port = QUrl(toQt(server_->getOrigin())).port();
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { fixture_->startServer(*study_, port); }), "cannot listen");
    }

    void storesAnswerOnceAndResumes() {
        const std::string token = getTaskToken("Di", 0);
        QCOMPARE(postAnswer(getLink("Di"), token, "010"), 200);
        QCOMPARE(getResponses("Di").size(), 1);
        QCOMPARE(postAnswer(getLink("Di"), token, "010"), 200); // a retry after a lost acknowledgement
        QCOMPARE(getResponses("Di").size(), 1);
        QCOMPARE(postAnswer(getLink("Di"), token, "???", 2), 200);
        QCOMPARE(getResponses("Di").size(), 2);
        QCOMPARE(getResponses("Di").back().milliseconds, 6000);
        const nlohmann::json data = test::parsePageData(test::sendRequest(getLink("Di")).body);
        QCOMPARE(data["cases"][0]["tasks"][0]["answer"]["answers"].get<std::string>(), "???");
        QVERIFY(data["cases"][1]["tasks"][0]["answer"].is_null());
    }

    void doesNotAcknowledgeFailedWrite() {
        Database& database = fixture_->project.database();
        database.script("CREATE TRIGGER fail BEFORE INSERT ON study_responses BEGIN SELECT RAISE(ABORT, 'full'); END");
        QCOMPARE(postAnswer(getLink("Di"), getTaskToken("Di", 0), "010"), 500);
        database.script("DROP TRIGGER fail");
        QCOMPARE(postAnswer(getLink("Di"), getTaskToken("Di", 0), "010"), 200);
        QCOMPARE(getResponses("Di").size(), 1);
    }

    void storesConcurrentAnswers() {
        std::vector<std::future<int>> statuses;
        for (const char* name : {"Ana", "Bo", "Cy", "Di"})
            for (std::size_t position = 0; position < test::WebFixture::caseCount; ++position)
                statuses.push_back(std::async(std::launch::async, postAnswer, getLink(name),
                                              getTaskToken(name, position), position == 0 ? "1" : "100", 1));
        for (std::size_t index = 0; index < statuses.size(); ++index)
            QCOMPARE(statuses[index].get(), index % test::WebFixture::caseCount == 0 ? 422 : 200);
        for (const char* name : {"Ana", "Bo", "Cy", "Di"})
            QCOMPARE(getResponses(name).size(), test::WebFixture::caseCount - 1);
    }

    void linkReachesOnlyOwnCases() {
        const std::string otherToken = getTaskToken("Ana", 0);
        QCOMPARE(test::sendRequest(getLink("Ana") + "/image/" + otherToken).status, 200);
        QCOMPARE(test::sendRequest(getLink("Di") + "/image/" + otherToken).status, 404);
        QCOMPARE(postAnswer(getLink("Di"), otherToken, "111"), 404);
        QVERIFY(getResponses("Ana").empty() && getResponses("Di").empty());
        QCOMPARE(test::sendRequest(getLink("Ana") + "/whole/" + otherToken).status, 404); // not in this protocol
    }

    void refusesLinkOfAnotherStudy() {
        StudyDesign design = fixture_->makeDesign();
        design.protocol.name = "Second";
        const Study second = fixture_->create(design);
        QCOMPARE(test::sendRequest(test::WebFixture::getLink(second, *server_, "Di")).status, 404);
    }

    void revokesAndRenewsLink() {
        const std::string link = getLink("Di");
        QCOMPARE(test::sendRequest(link).status, 200);
        revokeLink(*study_, study_->readerNamed("Di").id);
        QCOMPARE(test::sendRequest(link).status, 404);
        QCOMPARE(test::sendRequest(link + "/image/" + getTaskToken("Di", 0)).status, 404);
        QCOMPARE(postAnswer(link, getTaskToken("Di", 0), "111"), 404);
        QVERIFY(getOrCreateLinks(*study_).back().token.empty());
        QCOMPARE(test::sendRequest(server_->getOrigin() + "/r/").status, 404);
        renewLink(*study_, study_->readerNamed("Di").id);
        QCOMPARE(test::sendRequest(getLink("Di")).status, 200);
        QCOMPARE(test::sendRequest(link).status, 404);
        const std::vector<LogEntry> log = study_->history().log;
        QVERIFY(log[log.size() - 2].event == makeEvent("link_revoked", "Di"));
        QVERIFY(log.back().event == makeEvent("link_renewed", "Di"));
    }

    void refusesAnswersOnceClosed() {
        study_->setClosed(true);
        QCOMPARE(postAnswer(getLink("Di"), getTaskToken("Di", 0), "111"), 423);
        QVERIFY(getResponses("Di").empty());
        QVERIFY(test::parsePageData(test::sendRequest(getLink("Di")).body)["isClosed"].get<bool>());
    }

    void refusesMalformedAndOversizedRequests() {
        const std::string url = getLink("Di") + "/answers";
        for (const char* body : {"", "[]", "{", "{\"responses\":[]}", "{\"responses\":[7]}"})
            QCOMPARE(test::sendRequest(url, body).status, 400);
        QCOMPARE(postAnswer(getLink("Di"), getTaskToken("Di", 0), "1-0"), 400);
        QCOMPARE(test::sendRequest(url, std::string(HttpOptions::maxBodySize + 1, ' ')).status, 413);
        QCOMPARE(test::sendRequest(url + std::string(5000, 'a')).status, 414);
        QCOMPARE(test::sendRequest(getLink("Di") + "/example/3").status, 404);
        QVERIFY(getResponses("Di").empty());
    }

    void limitsRatePerLink() {
        ReadingService service(fixture_->project.folder(), study_->id(), {});
        const auto getPath = [&](const char* name) { return getLink(name).substr(server_->getOrigin().size()); };
        for (const std::string& path : {getPath("Di") + "/image/0", std::string("/r/invalid/image/0")}) {
            int requestCount = 0;
            while (requestCount < 5000 && service.handleRequest({.path = path}).status != 429)
                ++requestCount;
            QCOMPARE_GE(requestCount, 300);
            QCOMPARE_LT(requestCount, 5000);
        }
        QCOMPARE(service.handleRequest({.path = getPath("Ana")}).status, 200);
        renewLink(*study_, study_->readerNamed("Bo").id);
        QCOMPARE(service.handleRequest({.path = getPath("Bo"), .clientAddress = "127.0.0.2"}).status, 200);
    }

    void limitsConnections() {
        std::promise<void> handlerStarted;
        std::promise<void> handlerReleased;
        const HttpServer server({.maxConnectionCount = 1}, [&](const HttpRequest&) {
            handlerStarted.set_value();
            handlerReleased.get_future().wait();
            return HttpResponse();
        });
        const auto getStatus = [&] { return test::sendRequest(server.getOrigin() + '/').status; };
        std::future<int> firstStatus = std::async(std::launch::async, getStatus);
        handlerStarted.get_future().wait();
        const int secondStatus = getStatus();
        handlerReleased.set_value();
        QCOMPARE(secondStatus, 0);
        QCOMPARE(firstStatus.get(), 200);
    }

    void oneClientCannotOccupyAllConnections_data() {
        QTest::addColumn<bool>("usesTls");
        QTest::newRow("plain") << false;
        QTest::newRow("TLS") << true;
    }

    void oneClientCannotOccupyAllConnections() {
        QFETCH(bool, usesTls);
        constexpr int maxConnectionCount = 60;
        const TlsIdentity identity = loadOrCreateTlsIdentity(fixture_->scratch / "tls", "127.0.0.1");
        const HttpServer server(
            {.tlsIdentity = usesTls ? std::optional(identity) : std::nullopt, .maxConnectionCount = maxConnectionCount},
            [](const HttpRequest&) { return HttpResponse(); });
        std::array<QTcpSocket, maxConnectionCount> idleSockets;
        for (QTcpSocket& socket : idleSockets) {
            socket.setProxy(QNetworkProxy::NoProxy);
            QVERIFY(socket.bind(QHostAddress("127.0.0.2")));
            socket.connectToHost(QHostAddress::LocalHost, server.getPort());
            QVERIFY(socket.waitForConnected());
        }
        // Idle connections time out after 5 s.
        QTRY_COMPARE_WITH_TIMEOUT(std::ranges::count(idleSockets, QAbstractSocket::ConnectedState, &QTcpSocket::state),
                                  maxConnectionCount / 2, 4000);
        QCOMPARE(test::sendRequest(server.getOrigin() + '/', {}, usesTls ? identity.certificatePem : "").status, 200);
    }

    void servesWithTls() {
        const Path directory = fixture_->scratch / "tls";
        const TlsIdentity identity = loadOrCreateTlsIdentity(directory, "127.0.0.1");
        QCOMPARE(loadOrCreateTlsIdentity(directory, "127.0.0.1").certificatePem, identity.certificatePem);
        using std::filesystem::perms;
        QVERIFY((status(directory / "127.0.0.1.key").permissions() & (perms::group_all | perms::others_all)) ==
                perms::none);
        server_ = std::make_unique<StudyServer>(fixture_->project.folder(), study_->id(),
                                                StudyServerOptions{.http = {.tlsIdentity = identity}});
        QVERIFY(getLink("Di").starts_with("https://"));
        QCOMPARE(test::sendRequest(getLink("Di"), {}, identity.certificatePem).status, 200);
        QCOMPARE(server_->getFingerprint().size(), 95);
        PANTOMO_VERIFY_CONTAINS(toQt(server_->describeSecurity()), "are encrypted");

        const TlsIdentity mismatched{identity.certificatePem,
                                     loadOrCreateTlsIdentity(directory / "other", "127.0.0.1").privateKeyPem};
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { const HttpServer refused({.tlsIdentity = mismatched}, {}); }),
                                "matching pair");
    }

    void sheetHasScannableCodeForEachValidLink() {
        const std::string link = getLink("Di");
        cv::Mat code;
        cv::resize(encodeQrCode(link), code, {}, 6, 6, cv::INTER_NEAREST);
        QCOMPARE(cv::QRCodeDetector().detectAndDecode(code), link);

        study_->addReader({"<b>Eve</b>", Group::Student});
        revokeLink(*study_, study_->readerNamed("Ana").id);
        const QString sheet = toQt(renderLinkSheet(*study_, server_->getOrigin(), {}));
        QCOMPARE(sheet.count("<svg"), 4);
        QVERIFY(sheet.contains(toQt(encodeQrCodeSvg(link))) && sheet.contains(toQt(link)));
        QVERIFY(sheet.contains("&lt;b&gt;Eve") && !sheet.contains(">Ana<") && sheet.contains("not encrypted"));
    }
};

PANTOMO_TEST(ServerTest)
#include "server_test.moc"
