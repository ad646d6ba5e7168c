#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/ml/classical/networks.h"
#include "core/ml/io/pretrained.h"
#include "tests/support/caries_teeth.h"
#include "tests/support/ml/seeded_networks.h"

using namespace pantomo;
using test::featuresOf;

class NetworksTest : public QObject {
    Q_OBJECT

    static void compare(const cv::Mat& row, const std::vector<float>& wanted) {
        for (int index = 0; index < std::ssize(wanted); ++index)
            PANTOMO_VERIFY_NEAR(row.at<float>(index), wanted[index], 1e-4);
    }
    const std::string shipped_ = toUtf8(resourcePath("models/classifier.safetensors"));

private slots:
    void matchesPyTorchOnSeededWeights_data() {
        QTest::addColumn<int>("width");
        for (const auto& [id, width] : std::map<std::string, int>{{"alexnet", 1000},
                                                                  {"googlenet", 1024},
                                                                  {"vgg16", 1000},
                                                                  {"vgg19", 1000},
                                                                  {"resnet18", 512},
                                                                  {"resnet50", 2048},
                                                                  {"resnet101", 2048},
                                                                  {"xception", 2048}})
            QTest::newRow(id.c_str()) << width;
    }
    void matchesPyTorchOnSeededWeights() {
        QFETCH(int, width);
        const std::string id = QTest::currentDataTag();
        const int side = caries::network(id).side;
        const cv::Mat rows = featuresOf(id, {test::pattern(side, side)});
        QCOMPARE(rows.cols, width);
        compare(rows, test::expected("seeded")[id]);
    }

    void matchesTorchvisionOnPretrainedWeights() {
        Path weights;
        if (!test::errorOf([&] { weights = ml::pretrainedWeights(caries::network("resnet18").hubName); }).isEmpty()) {
            test::markSkipped();
            QSKIP("Skipped: ResNet-18 cannot be downloaded.");
        }
        compare(featuresOf("resnet18=" + toUtf8(weights), {test::pattern(224, 224)}), test::expected("resnet18"));
    }

    void anImageGivesTheSameInAnyBatch() {
        std::vector<cv::Mat> images(19);
        std::ranges::generate(images, [seed = 0]() mutable { return test::drawnTooth(true, ++seed); });
        const cv::Mat together = featuresOf("encoder=" + shipped_, images);
        QCOMPARE_LT(cv::norm(together.row(11), featuresOf("encoder=" + shipped_, {images[11]}), cv::NORM_INF), 1e-4);
        QCOMPARE_GT(cv::norm(together.row(11), together.row(12), cv::NORM_INF), 1e-2);
    }

    void takesTheChosenLayer() {
        const std::vector<cv::Mat> image = {test::pattern(9, 300)};
        QCOMPARE(featuresOf("resnet18:layer2", image).cols, 128);
        QCOMPARE(featuresOf("resnet18:fc1000", image).cols, 1000);
        QCOMPARE(featuresOf("googlenet:pool4", image).cols, 832);
        QCOMPARE(featuresOf("encoder:layer1=" + shipped_, image).cols, 64);
        QCOMPARE(featuresOf("encoder=" + toUtf8(resourcePath("models/segmenter.safetensors")), image).cols, 512);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { caries::parseNetwork("vgg16:fc9"); }), "fc6, fc7, fc8");
    }

    void takesAVisionTransformer() {
        const test::Scratch scratch;
        test::writeTinyAutoencoder(toUtf8(scratch / "mae.safetensors"));
        const cv::Mat rows = featuresOf("encoder=" + toUtf8(scratch / "mae.safetensors"),
                                        {test::drawnTooth(true, 1), test::drawnTooth(false, 1)});
        QCOMPARE(rows.cols, 16);
        QCOMPARE_GT(cv::norm(rows.row(0), rows.row(1)), 0);
    }

    void refusesAnotherNetworksWeights() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { featuresOf("xception=" + shipped_, {}); }), "for another network");
    }
};

PANTOMO_TEST(NetworksTest)
#include "networks_test.moc"
