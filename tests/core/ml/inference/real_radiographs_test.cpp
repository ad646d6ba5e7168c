#include "core/base/installation.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/formats/annotations/coco.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "core/ml/inference/analyser.h"
#include "tests/core/ml/inference/changes.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>
#include <ranges>

using namespace pantomo;

class RealRadiographsTest : public QObject {
    Q_OBJECT

    ml::Analyser analyser_{resourcePath("models/segmenter.safetensors"), {}};
    ml::Analyser fullAnalyser_{resourcePath("models/segmenter.safetensors"),
                               resourcePath("models/classifier.safetensors")};

private slots:
    void initTestCase() { PANTOMO_NEEDS_DATA(); }

    void numbersAdultsTeethAndFlagsChildren() {
        std::ptrdiff_t right = 0;
        std::ptrdiff_t all = 0;
        for (const CocoImage& image : readCoco(test::dataPath("ufba/val.json"))) {
            const cv::Mat pixels = loadRadiograph(image.file).pixels;
            if (toUtf8(image.file.filename()).starts_with("cate6-")) {
                // The category also holds one adult, whose wisdom teeth have erupted.
                QCOMPARE(analyser_.analyse(pixels).caution,
                         image.file.stem() == "cate6-00069" ? Caution::None : Caution::MixedDentition);
                continue;
            }
            right += test::teethKept(analyser_, pixels, image.analysis.teeth, {"none"});
            all += std::ssize(image.analysis.teeth);
        }
        QCOMPARE_GE(static_cast<double>(right) / static_cast<double>(all), 0.95);
    }

    void findsImplantsAndNoTeethInTheirPositions() {
        const Analysis analysis =
            analyser_.analyse(loadRadiograph(test::dataPath("ufba/images/cate5-00115.jpg")).pixels);
        const auto isImplant = [](const Tooth& tooth) { return kindOf(tooth.number) == ToothKind::Implant; };
        QCOMPARE(std::ranges::count_if(analysis.teeth, isImplant), 6);
        for (const Tooth& implant : analysis.teeth | std::views::filter(isImplant)) {
            QVERIFY(fdi::isUpper(siteOf(implant.number)));
            for (const Tooth& other : analysis.teeth)
                QVERIFY(&other == &implant || (siteOf(other.number) != siteOf(implant.number) &&
                                               overlap(other.mask, implant.mask) < implant.mask.area() / 2));
        }
    }

    void numbersAChildsSecondDeciduousMolars() {
        const Analysis analysis =
            analyser_.analyse(loadRadiograph(test::dataPath("ufba/images/cate6-00151.jpg")).pixels);
        QCOMPARE(analysis.caution, Caution::MixedDentition);
        for (const int number : {75, 85, 36, 46})
            QVERIFY(std::ranges::contains(analysis.teeth, number, &Tooth::number));
    }

    void addsARootThatTheSegmenterMisses() {
        const cv::Mat pixels = loadRadiograph(test::dataPath("findings/images/train/036ed9d39532.jpg")).pixels;
        QVERIFY(!std::ranges::contains(analyser_.analyse(pixels).teeth, 16, &Tooth::number));
        const Analysis analysis = fullAnalyser_.analyse(pixels);
        const auto root = std::ranges::find(analysis.teeth, 16, &Tooth::number);
        QVERIFY(root != analysis.teeth.end());
        QVERIFY(root->mask.contains(576, 400));
        QVERIFY(root->prediction("root_fragment")->positive());
        QVERIFY(root->prediction("caries") != nullptr);
    }

    void assignsABoneIslandToOneTooth() {
        const Analysis analysis =
            fullAnalyser_.analyse(loadRadiograph(test::dataPath("findings/images/train/c9d048c05024.jpg")).pixels);
        std::vector<Mask> outlines;
        for (const Tooth& tooth : analysis.teeth)
            if (const Prediction* island = tooth.prediction("idiopathic_osteosclerosis"); island && island->positive())
                outlines.push_back(island->outline);
        QCOMPARE(outlines.size(), 1U);
        QVERIFY(outlines.front().contains(975, 645));
        QCOMPARE_LT(outlines.front().box().width, 100);
    }

    void outlinesFillingsAndCariesOnTheirTeeth() {
        int outlineCount = 0;
        const cv::Mat pixels = loadRadiograph(test::dataPath("findings/images/val/c3901547ca81.jpg")).pixels;
        for (const Tooth& tooth : fullAnalyser_.analyse(pixels).teeth) {
            for (const char* condition : {"filling", "caries"}) {
                if (const Mask& outline = tooth.prediction(condition)->outline; !outline.empty()) {
                    ++outlineCount;
                    QCOMPARE(overlap(outline, tooth.mask), outline.area());
                }
            }
        }
        QCOMPARE_GE(outlineCount, 2);
    }

    // The data has no toothless mouth, so this mirrors the toothless half of one.
    void findsNoTeethInToothlessJaws() {
        cv::Mat pixels = loadRadiograph(test::dataPath("ufba/images/cate10-00099.jpg")).pixels;
        cv::flip(pixels.colRange(256, 512), pixels.colRange(0, 256), 1);
        QCOMPARE(analyser_.analyse(pixels).caution, Caution::NoTeeth);
    }

    void keepsItsTeethThroughChanges() {
        std::vector<Path> files = findRadiographs({test::dataPath("findings/images/val")});
        files.resize(10);
        std::vector<int> kept(test::changes().size());
        int all = 0;
        for (const Path& file : files) {
            const cv::Mat pixels = loadRadiograph(file).pixels;
            const std::vector<Tooth> teeth = analyser_.analyse(pixels).teeth;
            all += static_cast<int>(teeth.size());
            for (std::size_t index = 0; index < kept.size(); ++index)
                kept[index] += test::teethKept(analyser_, pixels, teeth, test::changes()[index]);
        }
        QCOMPARE_GE(all, 250);
        for (std::size_t index = 0; index < kept.size(); ++index) {
            qInfo("%s: %d of %d teeth kept", test::changes()[index].name, kept[index], all);
            QCOMPARE_GE(kept[index], 0.96 * all);
        }
    }
};

PANTOMO_TEST(RealRadiographsTest)
#include "real_radiographs_test.moc"
