#include "tests/support/test.h"

using namespace pantomo;

class SampleItemsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { PANTOMO_NEEDS_DATA(); }

    void allAreRight() {
        const test::Outcome outcome = test::runCli({"reports", "score", pathToQt(test::dataPath("reports/items.tsv"))});
        QCOMPARE(outcome.output, "Items: 22. Labels found: 31, missed: 0, spurious: 0. F1: 1.000\n");
    }
};

PANTOMO_TEST(SampleItemsTest)
#include "sample_items_test.moc"
