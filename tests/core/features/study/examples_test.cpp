#include "core/domain/condition.h"
#include "core/features/study/condition_examples.h"
#include "core/imaging/synthetic/panoramic.h"
#include "tests/support/test.h"

#include <opencv2/imgcodecs.hpp>

using namespace pantomo;

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    /// With PANTOMO_EXAMPLES set to resources/examples, this regenerates the files.
    void initTestCase() {
        const QString outputDirectory = qEnvironmentVariable("PANTOMO_EXAMPLES");
        if (outputDirectory.isEmpty())
            return;
        for (const Condition& condition : builtInConditions())
            QVERIFY(cv::imwrite(outputDirectory.toStdString() + '/' + condition.id + ".jpg",
                                synth::drawExample(condition.id), {cv::IMWRITE_JPEG_QUALITY, 90}));
    }

    void onlyBuiltInConditionsHaveExamples() {
        for (const Condition& condition : builtInConditions())
            QCOMPARE_GT(cv::imdecode(readConditionExample(condition.id), cv::IMREAD_GRAYSCALE).rows, 200);
        QVERIFY(readConditionExample("../examples/caries").empty());
    }

    void storedExampleMatchesGenerator() {
#ifdef __clang__
        QSKIP("the stored examples were generated with GCC, which evaluates the noise terms in another order");
#endif
        const cv::Mat stored = cv::imdecode(readConditionExample("caries"), cv::IMREAD_GRAYSCALE);
        QCOMPARE_GT(cv::PSNR(stored, synth::drawExample("caries")), 36);
    }
};

PANTOMO_TEST(ExamplesTest)
#include "examples_test.moc"
