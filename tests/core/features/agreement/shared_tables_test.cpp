#include "tests/support/test.h"

#include <nlohmann/json.hpp>

using namespace pantomo;

class SharedTablesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { PANTOMO_NEEDS_DATA(); }

    void reproduces_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"five-dentists", "simulated-complete", "simulated-in-progress", "van-dyke"})
            QTest::newRow(name) << name;
    }
    void reproduces() {
        QFETCH(QString, name);
        const QString stem = pathToQt(test::dataPath("agreement")) + '/' + name;
        const test::Outcome outcome = test::runCli({"agreement", stem + ".csv", "--json"});
        QCOMPARE(outcome.status, 0);
        const auto actual = nlohmann::json::parse(outcome.output.toStdString()).flatten();
        const auto expected = nlohmann::json::parse(readFile(pathFromQt(stem + ".expected.json"), mebibyte)).flatten();
        QVERIFY(expected.size() >= 8);
        for (const auto& [key, value] : expected.items()) {
            QVERIFY2(actual.contains(key), key.c_str());
            const bool numbers = value.is_number() && actual[key].is_number();
            QVERIFY2(numbers ? std::abs(actual[key].get<double>() - value.get<double>()) <= 1e-9 : actual[key] == value,
                     key.c_str());
        }
    }
};

PANTOMO_TEST(SharedTablesTest)
#include "shared_tables_test.moc"
