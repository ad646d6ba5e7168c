#include "core/ml/io/pretrained.h"
#include "tests/support/ml/tensor_checks.h"
#include "tests/support/test.h"

using namespace pantomo;

class ParityTest : public QObject {
    Q_OBJECT

    Path data_ = test::sourcePath("tests/core/ml/training/data");

    static void isWithin(double difference, double limit) {
        qInfo("largest difference: %g", difference);
        QCOMPARE_LT(difference, limit);
    }

private slots:
    void realWeightsGiveTheSameOutput_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("base") << "google/vit-base-patch16-224";
        QTest::newRow("tiny") << "timm/deit_tiny_patch16_224.fb_in1k";
    }

    void realWeightsGiveTheSameOutput() {
        QFETCH(QString, name);
        Path weights;
        if (const QString error = test::errorOf([&] { weights = ml::pretrainedWeights(name.toStdString()); });
            !error.isEmpty()) {
            test::markSkipped();
            QSKIP(qPrintable(error));
        }
        isWithin(test::vitDifference(weights, QTest::currentDataTag(), data_), 1e-4);
    }

    void theAutoencodersLossAndGradientsAreThoseOfTransformers() { isWithin(test::autoencoderDifference(data_), 1e-5); }

    void theClassifiersLossAndGradientsAreThoseOfTimm() { isWithin(test::classifierDifference(data_), 1e-5); }

    /// The file was trained on synthetic teeth, and is never to be made again.
    void aModelOfFormatOneStillPredictsTheSame() {
        isWithin(std::abs(test::probabilityOnPattern(data_ / "model-1.safetensors") - 0.00960532), 1e-4);
    }

    void aNameThatIsNoModelIsExplained() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { ml::pretrainedWeights("../no such folder"); }), "no such file");
    }
};

PANTOMO_TEST(ParityTest)
#include "parity_test.moc"
