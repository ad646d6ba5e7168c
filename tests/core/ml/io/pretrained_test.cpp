#include "core/base/folder_walk.h"
#include "core/ml/io/pretrained.h"
#include "tests/support/test.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <future>

using namespace pantomo;

/// Downloads from a mock of the hub on loopback.
class PretrainedTest : public QObject {
    Q_OBJECT

    const QByteArray commit_ = QByteArray(40, 'a');
    std::optional<test::Scratch> home_;
    QTcpServer server_;
    QByteArray body_;
    QByteArrayList requests_;

    static QByteArray createWeights() {
        const QByteArray header = R"({"w":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}})";
        return static_cast<char>(header.size()) + QByteArray(7, '\0') + header + "12345678";
    }

    /// Returns the weights' path, or the error text.
    static QString fetchWeights(const std::string& name) {
        auto result = std::async(std::launch::async, [&name] {
            Path file;
            const QString error = test::errorOf([&] { file = ml::pretrainedWeights(name); });
            return error.isEmpty() ? pathToQt(file) : error;
        });
        while (result.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
            QCoreApplication::processEvents();
        return result.get();
    }

private slots:
    void initTestCase() {
        QVERIFY(server_.listen(QHostAddress::LocalHost));
        qputenv("HF_ENDPOINT", "http://127.0.0.1:" + QByteArray::number(server_.serverPort()));
        qputenv("no_proxy", "127.0.0.1");
        connect(&server_, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = server_.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] {
                requests_ << socket->readAll();
                socket->write("HTTP/1.1 200 OK\r\nConnection: close\r\nX-Repo-Commit: " + commit_ + "\r\n\r\n" + body_);
                socket->disconnectFromHost();
            });
        });
    }

    void init() {
        home_.emplace();
        qputenv("HF_HOME", toUtf8(*home_ / "hf"));
        for (const char* name : {"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_TOKEN_PATH"})
            qunsetenv(name);
        body_ = createWeights();
        requests_.clear();
    }

    void downloadsOnceIntoTheHubLayout() {
        qputenv("HF_TOKEN", "secret");
        const QString expected =
            pathToQt(*home_ / "hf/hub/models--org--net/snapshots" / commit_.toStdString() / "model.safetensors");
        QCOMPARE(fetchWeights("org/net"), expected);
        QCOMPARE(fetchWeights("org/net"), expected);
        QCOMPARE(requests_.size(), 1);
        PANTOMO_VERIFY_CONTAINS(requests_[0], "Authorization: Bearer secret");
    }

    void requestsThePinnedRevision() {
        fetchWeights("timm/resnet18.tv_in1k");
        fetchWeights("org/net@v2");
        PANTOMO_VERIFY_CONTAINS(requests_.value(0), "/resolve/bbd144b3e5565108aad885f145491d11bc6ce807/");
        PANTOMO_VERIFY_CONTAINS(requests_.value(1), "/org/net/resolve/v2/");
    }

    void offlineModeUsesOnlyTheCache() {
        const QString cached = fetchWeights("org/net");
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(fetchWeights("org/net"), cached);
        PANTOMO_VERIFY_CONTAINS(fetchWeights("org/other"), "HF_HUB_OFFLINE");
        QCOMPARE(requests_.size(), 1);
    }

    void truncatedDownloadIsNotCached() {
        body_.chop(3);
        PANTOMO_VERIFY_CONTAINS(fetchWeights("org/net"), "not a complete safetensors file");
        QVERIFY(filesUnder(*home_ / "hf", [](const Path&) { return true; }).empty());
    }
};

PANTOMO_TEST(PretrainedTest)
#include "pretrained_test.moc"
