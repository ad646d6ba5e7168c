#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/mask_image.h"
#include "core/ml/inference/root_fragments.h"
#include "tests/support/test.h"

using namespace pantomo;

namespace {

/// A rectangle in the site of `number`. Sites are 50 pixels wide, and teeth 100 pixels high.
Mask createSiteMask(int number, int width, int height, int offsetX = 0) {
    const int position = fdi::archPlace(number);
    const int centreX = 500 + 50 * position + (position < 0 ? 25 : -25) + offsetX;
    const int centreY = fdi::isUpper(number) ? 150 : 260;
    return maskWhere({centreX - width / 2, centreY - height / 2, width, height}, [](int, int) { return true; });
}

Analysis createDentition(const std::vector<int>& missingNumbers) {
    Analysis analysis{1000, 500};
    for (const int number : fdi::permanent())
        if (!std::ranges::contains(missingNumbers, number))
            analysis.teeth.push_back({number, createSiteMask(number, 46, 100)});
    return analysis;
}

ml::MapRegion createRoot(int number, int offsetX = 0) {
    return {createSiteMask(number, 14, 40, offsetX), 0.9};
}

} // namespace

class RootFragmentsTest : public QObject {
    Q_OBJECT

private slots:
    void numbersARootInEverySite() {
        for (const int number : fdi::permanent()) {
            Analysis analysis = createDentition({number});
            QCOMPARE(ml::addRootFragments({createRoot(number)}, analysis), std::vector{number});
            QVERIFY(std::ranges::equal(analysis.teeth, fdi::permanent(), {}, &Tooth::number));
        }
    }

    void numbersRootsInLongGapsByPosition() {
        Analysis analysis = createDentition({14, 15, 16, 36, 37, 38});
        std::vector<int> added = ml::addRootFragments({createRoot(16), createRoot(37)}, analysis);
        std::ranges::sort(added);
        QCOMPARE(added, (std::vector{16, 37}));
    }

    void mergesTheRootsOfOneMolar() {
        Analysis analysis = createDentition({46, 47});
        QCOMPARE(ml::addRootFragments({createRoot(46, -12), createRoot(46, 12)}, analysis), std::vector{46});
        QCOMPARE(std::ranges::find(analysis.teeth, 46, &Tooth::number)->mask.area(), 2 * 14 * 40);
    }

    void addsNoRootOnAToothOrInAnImplantsSite() {
        Analysis analysis = createDentition({36});
        analysis.teeth.push_back({toothId(36, ToothKind::Implant), createSiteMask(36, 10, 60, -15)});
        QVERIFY(ml::addRootFragments({createRoot(11), createRoot(36, 12)}, analysis).empty());
        Analysis toothless{1000, 500};
        QVERIFY(ml::addRootFragments({createRoot(11)}, toothless).empty());
    }

    void removesOnlyAddedRootsThatArePredictedNegative() {
        Analysis analysis{1000, 500};
        analysis.teeth = {{15, {}, 1, {{"root_fragment", 0.1}}},
                          {16, {}, 1, {{"root_fragment", 0.1}}},
                          {17, {}, 1, {{"root_fragment", 0.9}}}};
        ml::removeUnconfirmedRoots({16, 17}, analysis);
        QVERIFY(std::ranges::equal(analysis.teeth, std::vector{15, 17}, {}, &Tooth::number));
    }
};

PANTOMO_TEST(RootFragmentsTest)
#include "root_fragments_test.moc"
