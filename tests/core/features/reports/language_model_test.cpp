#include "core/base/progress.h"
#include "core/features/reports/extractor.h"
#include "core/features/reports/language_model.h"
#include "tests/support/test.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpServer>
#include <QTcpSocket>

using namespace pantomo;
using namespace pantomo::reports;
using namespace std::chrono_literals;

namespace {

QByteArray http(int status, const QByteArray& body, const QByteArray& headers = {}) {
    return "HTTP/1.1 " + QByteArray::number(status) +
           " X\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n" + headers + "\r\n" +
           body;
}

QByteArray completion(const QString& content, const QString& finish = "stop") {
    const QJsonObject choice{{"message", QJsonObject{{"content", content}}}, {"finish_reason", finish}};
    return http(200, QJsonDocument(QJsonObject{{"choices", QJsonArray{choice}}}).toJson());
}

const QByteArray good = completion(R"({"phrases": ["caries"]})");
const QByteArray silence;

/// Answers each request on loopback with the next line of its script. It runs while the client waits.
class MockServer : public QTcpServer {
public:
    explicit MockServer(QByteArrayList replies) : script(std::move(replies)) {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, [this] {
            QTcpSocket* socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, [this, socket] {
                const QByteArray request = socket->peek(mebibyte);
                if (!request.endsWith(request.startsWith("GET") ? "\r\n\r\n" : "}"))
                    return;
                requests += socket->readAll();
                const QByteArray reply = script.isEmpty() ? http(500, "") : script.takeFirst();
                socket->write(reply);
                if (!reply.isEmpty())
                    socket->disconnectFromHost();
            });
        });
    }

    Endpoint endpoint() const {
        return {.url = "http://127.0.0.1:" + std::to_string(serverPort()) + "/v1", .model = "mock", .firstPause = 1ms};
    }
    QJsonObject body(int index) const {
        return QJsonDocument::fromJson(requests.at(index).mid(requests.at(index).indexOf("\r\n\r\n"))).object();
    }

    QByteArrayList script;
    QByteArrayList requests;
};

} // namespace

class LanguageModelTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::Scratch> scratch_;

    /// The phrases, or the failure's kind and text.
    QString ask(const Endpoint& endpoint, const std::string& item = "Caries in 36.") const {
        try {
            return toQt(LanguageModel(endpoint, *scratch_ / "replies.sqlite", [] {}).phrasesOf(item).at(0));
        } catch (const Unreadable& problem) {
            return "item: " + toQt(problem.what());
        } catch (const std::exception& error) {
            return "run: " + toQt(error.what());
        }
    }

private slots:
    void init() {
        scratch_ = std::make_unique<test::Scratch>();
        qunsetenv(keyVariable);
    }

    void faults_data() {
        QTest::addColumn<QByteArrayList>("script");
        QTest::addColumn<QString>("outcome");
        const auto row = [](const char* name, const QByteArrayList& script, const char* outcome) {
            QTest::newRow(name) << script << outcome;
        };
        const QByteArray cut = completion("{", "length");
        const QByteArray busy = http(503, R"({"error": {"message": "Loading model"}})");
        const QByteArray overloaded = http(503, R"({"error": {"message": "Overloaded"}})");
        row("loading", QByteArrayList(8, busy) << good, "caries");
        row("never ready", QByteArrayList(5, overloaded), "failed: Overloaded (HTTP 503)");
        row("other token limit key",
            {http(400, R"({"error": {"message": "Use max_completion_tokens instead."}})"), good}, "caries");
        row("connection dropped", {good.left(100), good}, "caries");
        row("cut off once", {cut, good}, "caries");
        row("cut off twice", {cut, cut}, "item: the language model's reply was cut off");
        row("malformed once", {http(200, "<html>"), good}, "caries");
        row("off the schema", {completion("Sure!"), completion(R"({"phrases": [1]})")},
            "item: the language model's reply was not");
        row("filtered", {completion("", "content_filter")}, "item: the language model refused");
        row("too long", {http(400, R"({"error": {"code": "context_length_exceeded", "message": "long"}})")},
            "item: long");
        row("bad request", {http(400, R"({"error": {"message": "no schemas"}})")}, "no schemas (HTTP 400)");
        row("no quota", {http(429, R"({"error": {"code": "insufficient_quota", "message": "pay"}})")},
            "pay (HTTP 429)");
        row("come back tomorrow", {http(429, "", "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n")}, "(HTTP 429)");
        row("redirect", {http(307, "", "Location: /elsewhere\r\n")}, "not followed");
    }
    void faults() {
        QFETCH(QByteArrayList, script);
        QFETCH(QString, outcome);
        const MockServer server(script);
        PANTOMO_VERIFY_CONTAINS(ask(server.endpoint()), outcome);
        QCOMPARE(server.requests.size(), script.size());
    }

    void loadingTimesOut() {
        const MockServer server(QByteArrayList(5, http(503, R"({"error": {"message": "Loading model"}})")));
        Endpoint endpoint = server.endpoint();
        endpoint.loadingTimeout = 0ms;
        PANTOMO_VERIFY_CONTAINS(ask(endpoint), "failed: Loading model (HTTP 503)");
    }

    void cloudModelNeedsConsent() {
        const QByteArray cloudOnly = http(200, R"({"data": [{"id": "large:120b-cloud"}]})");
        const MockServer server(
            {cloudOnly, http(200, R"({"data": [{"id": "copy:latest", "owned_by": "library"}]})"),
             http(200, R"({"models": [{"name": "copy:latest", "remote_host": "https:\/\/models.invalid:443"}]})"),
             http(200, R"({"data": [{"id": "large:cloud"}, {"id": "small"}]})"), good, cloudOnly, good});
        Endpoint endpoint = server.endpoint();
        endpoint.model = "large:cloud";
        PANTOMO_VERIFY_CONTAINS(ask(endpoint), "not agreed to send them to ollama.com");
        endpoint.model.clear();
        PANTOMO_VERIFY_CONTAINS(ask(endpoint), "not agreed to send them to ollama.com");
        PANTOMO_VERIFY_CONTAINS(ask(endpoint), "not agreed to send them to models.invalid");
        QVERIFY(!server.requests.join().contains("POST"));
        QCOMPARE(ask(endpoint), "caries");
        QCOMPARE(server.body(4).value("model").toString(), "small");
        endpoint.agreedHost = "ollama.com";
        QCOMPARE(ask(endpoint), "caries");
    }

    void replyCacheIsPrivate() {
        const MockServer server({good});
        QCOMPARE(ask(server.endpoint()), "caries");
        using std::filesystem::perms;
        QCOMPARE(status(*scratch_ / "replies.sqlite").permissions(), perms::owner_read | perms::owner_write);
    }

    void aTimeOutIsTriedAgain() {
        const MockServer server({silence, good, good, good, good});
        Endpoint endpoint = server.endpoint();
        endpoint.timeout = 400ms;
        QCOMPARE(ask(endpoint), "caries");
    }

    void retryAfterIsObeyed() {
        const MockServer server({http(429, "", "Retry-After: 1\r\n"), good});
        QElapsedTimer clock;
        clock.start();
        QCOMPARE(ask(server.endpoint()), "caries");
        QCOMPARE_GE(clock.elapsed(), 950);
    }

    void requestsCarryTheSchemaAndMoreRoomAfterACutOff() {
        const MockServer server({http(200, R"({"data": [{"id": "only"}]})"), completion("{", "length"), good});
        Endpoint endpoint = server.endpoint();
        endpoint.model.clear();
        QCOMPARE(ask(endpoint, "\"}] Caries in 36."), "caries");
        const QJsonObject first = server.body(1);
        QCOMPARE(first["model"].toString(), "only");
        QVERIFY(first["response_format"]["json_schema"]["strict"].toBool());
        QCOMPARE(first["messages"].toArray().last().toObject().value("content").toString(), "\"}] Caries in 36.");
        QCOMPARE_GT(server.body(2).value("max_tokens").toInt(), first["max_tokens"].toInt());
    }

    void aSecondRunAsksOnlyWhatIsNew() {
        const MockServer server({good, good, good});
        Endpoint endpoint = server.endpoint();
        for (const char* item : {"Caries in 36.", "Caries in 36.", "Caries in 37."})
            QCOMPARE(ask(endpoint, item), "caries");
        QCOMPARE(server.requests.size(), 2);
        endpoint.model = "another";
        ask(endpoint);
        QCOMPARE(server.requests.size(), 3);
    }

    void waitingCanBeCancelled() {
        const MockServer server({silence});
        LanguageModel model(server.endpoint(), *scratch_ / "replies.sqlite", [&] {
            if (!server.requests.isEmpty())
                throw Cancelled();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, model.phrasesOf("Caries in 36."));
    }

    void theKeyIsSentButNeverShownOrStored() {
        qputenv(keyVariable, "made-up-key");
        const QByteArray echo = R"({"error": {"message": "bad made-up-key"}})";
        const MockServer server({http(401, echo), http(400, echo), good});
        for (int attempt = 0; attempt < 3; ++attempt)
            QVERIFY(!ask(server.endpoint()).contains("made-up-key"));
        QVERIFY(server.requests.last().contains("Bearer made-up-key"));
        QVERIFY(!readFile(*scratch_ / "replies.sqlite", mebibyte).contains("made-up-key"));
    }

    // With a model's name given, making the object sends nothing, whatever the guard decides.
    void anotherMachineNeedsAgreement() {
        const auto refusal = [&](const char* url, const char* agreed) {
            return test::errorOf(
                [&] { const LanguageModel model({url, "named", agreed}, *scratch_ / "replies.sqlite", [] {}); });
        };
        PANTOMO_VERIFY_CONTAINS(refusal("https://models.invalid/v1", ""), "not agreed to send them to models.invalid");
        PANTOMO_VERIFY_CONTAINS(refusal("https://models.invalid/v1", "other.invalid"), "not agreed");
        PANTOMO_VERIFY_CONTAINS(refusal("http://localhost.invalid/v1", ""), "not agreed");
        PANTOMO_VERIFY_CONTAINS(refusal("http://me:secret@localhost/v1", ""), "must hold no key");
        QCOMPARE(refusal("https://models.invalid/v1", "Models.invalid"), "");
        QCOMPARE(remoteHost("http://[::1]:8080/v1"), "");
    }
};

PANTOMO_TEST(LanguageModelTest)
#include "language_model_test.moc"
