#include "core/domain/condition.h"
#include "core/domain/fdi.h"
#include "core/features/demo/data_set.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/yolo.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/synthetic/panoramic.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>
#include <set>

using namespace pantomo;
using namespace pantomo::synth;

namespace {

const cv::Size small{640, 336};

double meanUnder(const Drawing& drawing, const Mask& mask) {
    return cv::mean(drawing.pixels(toRect(mask.box())), viewOf(mask))[0];
}

} // namespace

class PanoramicTest : public QObject {
    Q_OBJECT

    std::vector<Drawing> drawings_;

private slots:
    void initTestCase() {
        for (std::uint64_t seed = 20; seed < 34; ++seed)
            drawings_.push_back(drawPanoramic(seed, small));
    }

    void aSeedIsOnePatientAtEverySize() {
        QCOMPARE(cv::norm(drawPanoramic(20, small).pixels, drawings_[0].pixels), 0.0);
        QVERIFY(cv::norm(drawings_[1].pixels, drawings_[0].pixels) > 0);
        const Drawing large = drawPanoramic(20, small * 2);
        QVERIFY(large.labels() == drawings_[0].labels());
        QVERIFY(std::abs(large.teeth[0].mask.box().x - 2 * drawings_[0].teeth[0].mask.box().x) <= 3);
    }

    void fourteenSeedsShowEveryCondition() {
        std::set<std::string> shown;
        for (const Drawing& drawing : drawings_) {
            for (const Lesion& lesion : drawing.lesions) {
                QVERIFY(!lesion.outline.empty());
                QCOMPARE(std::ranges::count(drawing.teeth, lesion.tooth, &Tooth::number), 1);
                shown.insert(lesion.condition);
            }
        }
        QCOMPARE(shown.size(), builtInConditions().size());
    }

    void teethLieInTheirQuadrants() {
        for (const Drawing& drawing : drawings_) {
            for (const Tooth& a : drawing.teeth) {
                for (const Tooth& b : drawing.teeth) {
                    const Box& first = a.mask.box();
                    const Box& second = b.mask.box();
                    if (fdi::isUpper(a.number) == fdi::isUpper(b.number) &&
                        fdi::archPlace(a.number) < fdi::archPlace(b.number))
                        QVERIFY(first.x + first.right() < second.x + second.right());
                    if (fdi::isUpper(a.number) && a.number != b.number && !fdi::isUpper(b.number) &&
                        fdi::archPlace(a.number) == fdi::archPlace(b.number))
                        QVERIFY(first.y < second.y);
                }
            }
        }
    }

    void lesionsShowWhereTheTruthSays() {
        for (const Drawing& drawing : drawings_) {
            for (const Lesion& lesion : drawing.lesions) {
                const Mask& tooth = std::ranges::find(drawing.teeth, lesion.tooth, &Tooth::number)->mask;
                const double contrast = meanUnder(drawing, lesion.outline) - meanUnder(drawing, tooth);
                if (lesion.condition == "metallic_core" || lesion.condition == "extensive_restoration")
                    QCOMPARE_GT(contrast, 20);
                if (lesion.condition == "periapical_rarefaction")
                    QCOMPARE_LT(contrast, -20);
            }
        }
    }

    void examplesAreOnlyForBuiltInConditions() {
        QCOMPARE(drawExample("prolonged_retention").rows, 247);
        QVERIFY(drawExample("implant").empty());
    }

    void anAbsurdSizeIsRefused() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { drawPanoramic(1, {90000, 840}); }), "from 200 to 6000");
    }

    void aDataSetReadsBackAsItsTruth() {
        const test::Scratch scratch;
        writeDataSet(scratch / "set", 31, 1, small, noProgress);
        create_directory(scratch / "mine");
        writeFile(scratch / "mine/teeth.json", "my labels");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writeDataSet(scratch / "mine", 1, 1, small, noProgress); }),
                                "not an earlier output");
        const Drawing& truth = drawings_[11];
        const std::vector<CocoImage> images = readCoco(scratch / "set/teeth.json");
        QCOMPARE(images.at(0).analysis.teeth.size(), truth.teeth.size());
        const std::vector<LabelledShape> shapes =
            readYoloShapes(yoloLabelFile(images[0].file), readYoloSchema(scratch / "set/data.yaml"), small);
        QCOMPARE(shapes.size(), truth.lesions.size());
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            QCOMPARE(shapes[index].name, truth.lesions[index].condition);
            QCOMPARE_GT(intersectionOverUnion(shapes[index].mask, truth.lesions[index].outline), 0.4);
        }
    }
};

PANTOMO_TEST(PanoramicTest)
#include "panoramic_test.moc"
