#include "core/base/random.h"
#include "core/domain/mask.h"
#include "tests/support/test.h"

using namespace pantomo;

class MaskTest : public QObject {
    Q_OBJECT

private slots:
    void runsGoDownColumns() {
        const std::vector<std::uint8_t> pixels = {0, 1, 1, 0, 0, 1};
        const Mask mask({0, 0, 3, 2}, pixels);
        QCOMPARE(mask.runs(3, 2), (std::vector<std::uint32_t>{2, 1, 1, 2}));
        QVERIFY(mask.box() == (Box{1, 0, 2, 2}));
        QCOMPARE(mask.area(), 3);
    }

    void runsRoundTrip() {
        Random random(1);
        for (int round = 0; round < 300; ++round) {
            const Box image{0, 0, 1 + static_cast<int>(random.below(9)), 1 + static_cast<int>(random.below(9))};
            std::vector<std::uint8_t> pixels(static_cast<std::size_t>(image.width * image.height));
            const double density = random.uniform(-0.2, 1.2);
            for (std::uint8_t& pixel : pixels)
                pixel = random.chance(density) ? 255 : 0;
            const Mask mask(image, pixels);
            QVERIFY(Mask::fromRuns(mask.runs(image.width, image.height), image.width, image.height) == mask);
        }
    }

    void refusesRunsOfAnotherSize() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { Mask::fromRuns(std::vector<std::uint32_t>{3, 4}, 3, 2); }), "3 x 2");
    }

    void measuresOverlap() {
        const std::vector<std::uint8_t> square(4, 1);
        QCOMPARE(intersectionOverUnion(Mask({0, 0, 2, 2}, square), Mask({1, 0, 2, 2}, square)), 1.0 / 3);
        QCOMPARE(intersectionOverUnion(Mask(), Mask()), 0.0);
    }
};

PANTOMO_TEST(MaskTest)
#include "mask_test.moc"
