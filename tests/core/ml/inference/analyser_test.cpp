#include "core/base/installation.h"
#include "core/domain/fdi.h"
#include "core/formats/models/engine_messages.h"
#include "core/imaging/synthetic/panoramic.h"
#include "core/ml/inference/analyser.h"
#include "tests/core/ml/inference/changes.h"
#include "tests/support/ml/convolutions.h"
#include "tests/support/test.h"

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

using namespace pantomo;

/// The shipped models, on drawn radiographs with seeds that training does not use.
class AnalyserTest : public QObject {
    Q_OBJECT

    const Path segmenter_ = resourcePath("models/segmenter.safetensors");
    const Path classifier_ = resourcePath("models/classifier.safetensors");
    ml::Analyser analyser_{segmenter_, classifier_};
    const synth::Drawing drawing_ = synth::drawPanoramic(501);

private slots:
    void findsTheDrawnTeeth_data() {
        QTest::addColumn<int>("change");
        for (int index = 0; index < std::ssize(test::changes()); ++index)
            QTest::newRow(test::changes()[index].name) << index;
    }
    void findsTheDrawnTeeth() {
        QFETCH(const int, change);
        QCOMPARE_GE(test::teethKept(analyser_, drawing_.pixels, drawing_.teeth, test::changes()[change]),
                    std::ssize(drawing_.teeth) - 2);
    }

    void bytesConvolveAsFloatsDo() {
        for (const double gain : {0.0, 1e-3, 1.0, 1e4}) {
            QCOMPARE_LT(test::frozenError(1, 1, gain, false), 0.02);
            QCOMPARE_LT(test::frozenError(2, 2, gain, false), 0.02);
        }
        QCOMPARE_LT(test::frozenError(1, 1, 1, true), 1e-5); // the largest sums do not overflow
    }

    void poolsAsLibTorchDoes() {
        for (const auto& [height, width] : {std::pair{44, 80}, {2, 4}, {2, 2}, {7, 10}})
            QVERIFY(test::poolingMatchesLibTorch(height, width));
    }

    void outlinesOnlyPositiveFindings() {
        int fillingCount = 0;
        for (std::uint64_t seed = 510; seed < 514; ++seed) {
            const synth::Drawing drawing = synth::drawPanoramic(seed);
            for (const Tooth& tooth : analyser_.analyse(drawing.pixels).teeth) {
                for (const Prediction& prediction : tooth.predictions)
                    QVERIFY(prediction.positive() || prediction.outline.empty());
                const Prediction* rootFilling = tooth.prediction("endodontic_treatment");
                const auto lesion = std::ranges::find_if(drawing.lesions, [&](const synth::Lesion& each) {
                    return each.tooth == tooth.number && each.condition == "endodontic_treatment";
                });
                if (rootFilling == nullptr || !rootFilling->positive() || lesion == drawing.lesions.end())
                    continue;
                ++fillingCount;
                QCOMPARE_GT(overlap(rootFilling->outline, lesion->outline), 0);
                QCOMPARE_GT(intersectionOverUnion(rootFilling->outline, lesion->outline),
                            intersectionOverUnion(tooth.mask, lesion->outline));
            }
        }
        QCOMPARE_GE(fillingCount, 2);
    }

    void engineMessagesKeepTheWholeAnalysis() {
        const Analysis analysis = analyser_.analyse(synth::drawPanoramic(510).pixels);
        QVERIFY(std::ranges::any_of(analysis.teeth, [](const Tooth& tooth) {
            return std::ranges::any_of(tooth.predictions, [](const Prediction& each) { return !each.outline.empty(); });
        }));
        QVERIFY(engine::decodeAnalysis(nlohmann::json::parse(engine::encodeReply(analysis).dump())) == analysis);
    }

    void reportsReliabilityFromUntunedRadiographs() {
        QCOMPARE_GE(analyser_.model().conditions.size(), 10U);
        for (const ConditionReliability& reliability : analyser_.model().conditions)
            QVERIFY(!reliability.tunedOnThem && reliability.sensitivity && reliability.precision);
    }

    void assessesOnlyItsOwnConditions() {
        const Analysis analysis = analyser_.analyse(drawing_.pixels);
        QCOMPARE(analysis.caution, Caution::None);
        QCOMPARE(analysis.model, analyser_.model().id);
        QVERIFY(std::ranges::adjacent_find(analysis.teeth, std::greater_equal(), &Tooth::number) ==
                analysis.teeth.end());
        QCOMPARE_GE(analysis.teeth.size(), 20U);
        for (const Tooth& tooth : analysis.teeth) {
            for (const ConditionReliability& reliability : analyser_.model().conditions)
                QCOMPARE(tooth.prediction(reliability.condition) == nullptr,
                         reliability.condition == "idiopathic_osteosclerosis" && fdi::isUpper(tooth.number));
            QVERIFY(tooth.prediction("trabecular_modification") == nullptr);
            const Prediction* caries = tooth.prediction("caries");
            QVERIFY(caries != nullptr && !caries->experimental && caries->probability > 0 && caries->probability < 1);
            QVERIFY(!intersection(caries->evidence.area, tooth.mask.box()).empty());
        }
    }

    void predictsDrawnConditions() {
        int drawn = 0;
        int found = 0;
        int invented = 0;
        for (std::uint64_t seed = 510; seed < 516; ++seed) {
            const synth::Drawing drawing = synth::drawPanoramic(seed);
            for (const Tooth& tooth : analyser_.analyse(drawing.pixels).teeth) {
                for (const Prediction& prediction : tooth.predictions) {
                    if (prediction.condition == "crown" || prediction.condition == "filling")
                        continue; // synthetic radiographs show these but do not label them
                    const bool present =
                        std::ranges::count(drawing.labels(), ToothLabel{tooth.number, prediction.condition}) > 0;
                    drawn += static_cast<int>(present);
                    (present ? found : invented) += static_cast<int>(prediction.positive());
                }
            }
        }
        QCOMPARE_GE(drawn, 10);
        QCOMPARE_GE(found, 0.7 * drawn);
        QCOMPARE_LE(invented, 0.6 * drawn);
    }

    void showsNoTeethInOtherPictures() {
        cv::Mat noise(600, 900, CV_8U);
        cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
        cv::Mat fence(600, 900, CV_8U, cv::Scalar(70));
        for (int x = 200; x < 700; x += 40)
            cv::ellipse(fence, {x, 300}, {15, 90}, 0, 0, 360, 210, cv::FILLED);
        cv::Mat upsideDown;
        cv::flip(drawing_.pixels, upsideDown, 0);
        const cv::Mat negative = 255 - drawing_.pixels;
        for (const cv::Mat& picture : {noise, fence, upsideDown, negative, cv::Mat(500, 900, CV_16U, cv::Scalar(9)),
                                       cv::Mat(1, 1, CV_8U, cv::Scalar(0)), cv::Mat(noise.row(0))}) {
            const Analysis analysis = analyser_.analyse(picture);
            QCOMPARE(analysis.teeth.size(), 0U);
            QVERIFY(analysis.caution != Caution::None);
        }
    }

    void findsNoTeethInEnlargedNoise() {
        for (const int height : {24, 48, 64, 96, 128, 200}) {
            for (int seed = 1; seed <= 3; ++seed) {
                cv::Mat noise(height, 2 * height, CV_8U);
                cv::RNG(seed).fill(noise, cv::RNG::UNIFORM, 1, 251);
                const Analysis analysis = analyser_.analyse(noise);
                QCOMPARE(analysis.teeth.size(), 0U);
                QCOMPARE(analysis.caution, Caution::Unrecognised);
            }
        }
    }

    void refusesAWrongModel_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray good = QByteArray::fromStdString(readFile(classifier_, 64 * mebibyte));
        QByteArray flipped = good;
        flipped.back() = static_cast<char>(~flipped.back());
        QTest::newRow("text") << QByteArray("not a model at all") << "no safetensors header";
        QTest::newRow("cut") << good.first(good.size() / 2) << "cut short";
        QTest::newRow("one byte") << flipped << "checksum";
        QTest::newRow("newer") << QByteArray(good).replace(R"(\"format\":1)", R"(\"format\":2)") << "newer Pantomo";
        QTest::newRow("no manifest") << QByteArray(good).replace("\"pantomo\"", "\"another\"") << "no manifest";
        QTest::newRow("other network") << QByteArray(good).replace("[2,2,2]", "[2,2,3]") << "another network";
        QTest::newRow("segmenter") << QByteArray::fromStdString(readFile(segmenter_, 64 * mebibyte))
                                   << "is a segmenter";
    }
    void refusesAWrongModel() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const test::Scratch scratch;
        writeFile(scratch / "João 歯.safetensors", bytes.toStdString());
        const QString error =
            test::errorOf([&] { const ml::Analyser analyser(segmenter_, scratch / "João 歯.safetensors"); });
        PANTOMO_VERIFY_CONTAINS(error, "João 歯.safetensors");
        PANTOMO_VERIFY_CONTAINS(error, cause);
    }
};

PANTOMO_TEST(AnalyserTest)
#include "analyser_test.moc"
