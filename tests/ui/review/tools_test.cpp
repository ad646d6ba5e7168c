#include "core/domain/tooth_matching.h"
#include "tests/support/ui/review_window.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

QPointF in(int tooth, double x, double y) {
    return {sampleBox(tooth).x + x, sampleBox(tooth).y + y};
}

} // namespace

/// Each test makes one step through the real widgets. cleanup() then undoes and redoes it.
class ToolsTest : public QObject {
    Q_OBJECT

    Mask outline(int tooth) { return window_->saved().teeth[tooth]; }
    double caries(int tooth) {
        return findTooth(window_->document().teeth(), tooth)->prediction("caries")->probability;
    }

    std::unique_ptr<ReviewWindow> window_;
    Review before_;

private slots:
    void init() {
        window_ = std::make_unique<ReviewWindow>();
        window_->press("3 6 A");
        before_ = window_->saved();
        QCOMPARE(before_.verdict({36, "caries"}), Verdict::Present);
    }

    void cleanup() {
        const std::unique_ptr<ReviewWindow> window = std::move(window_);
        const Review after = window->saved();
        QVERIFY(after != before_ && after == window->document().review());
        window->press("Ctrl+Z");
        QVERIFY(window->saved() == before_ && window->document().review() == before_);
        window->press("Ctrl+Shift+Z");
        QVERIFY(window->saved() == after && window->document().review() == after);
        QCOMPARE(window->errors, QStringList());
    }

    void brushAddsWithoutTakingFromNeighbours() {
        window_->press("B");
        window_->drag({in(36, 20, 60), in(37, 20, 60)});
        QVERIFY(outline(36).contains(sampleBox(37).x - 5, 270));
        QVERIFY(outline(37) == filled(sampleBox(37)));
        QCOMPARE(caries(36), 0.82);
    }

    void brushStaysInsideTheImage() {
        window_->press("B");
        window_->drag({in(36, 20, 100), in(36, 20, 400)});
        QCOMPARE(outline(36).box().bottom(), 400);
    }

    void brushOnAnEmptySiteAddsATooth() {
        window_->press("5 5 B");
        window_->click({300, 30});
        QVERIFY(outline(55).contains(300, 30));
        QVERIFY(findTooth(window_->document().teeth(), 55)->predictions.empty());
    }

    void eraserCutsAHole() {
        window_->press("E");
        window_->click(in(36, 20, 60));
        QVERIFY(!outline(36).contains(sampleBox(36).x + 20, 270) && outline(36).box() == sampleBox(36));
    }

    void polygonReplacesTheOutline() {
        window_->press("P");
        for (const QPointF corner : {in(36, 0, 0), in(36, 30, 0), in(36, 30, 100), in(36, 0, 100)})
            window_->click(corner);
        window_->press("Return");
        QVERIFY(outline(36) == filled({sampleBox(36).x, 210, 30, 100}));
    }

    void polygonOutlinesAnImplant() {
        window_->press("4 6");
        window_->child<QAction>("addImplant").trigger();
        window_->drag({in(46, 0, 0), in(46, 40, 0), in(46, 40, 120), in(46, 0, 120)});
        window_->click(in(46, 1, 1));
        QVERIFY(outline(246) == filled(sampleBox(46)));
    }

    void splitGivesThePartBesideAGapItsNumber() {
        window_->press("4 7 S");
        window_->drag({in(47, 25, -5), in(47, 25, 125)});
        QVERIFY(outline(47) == filled({sampleBox(47).x, 210, 25, 120}));
        QVERIFY(outline(46) == filled({sampleBox(47).x + 25, 210, 15, 120}));
    }

    void splitWithoutAGapMakesASupernumerary() {
        window_->press("S");
        window_->drag({in(36, 10, -5), in(36, 10, 125)});
        QCOMPARE(outline(136).area(), 1200);
        QCOMPARE(caries(36), 0.82);
    }

    void mergeKeepsPixelsAndFindings() {
        window_->press("3 7 J Return");
        QCOMPARE(outline(37).area(), 2 * 4800);
        QVERIFY(outline(36).empty());
        QCOMPARE(window_->saved().verdict({37, "caries"}), Verdict::Present);
    }

    void deleteTakesTheFindingsToo() {
        window_->press("Del");
        QVERIFY(outline(36).empty() && window_->saved().verdicts.empty());
    }

    void renumberingToATakenNumberSwaps() {
        window_->press("F2 3 5 Return");
        QVERIFY(outline(35) == filled(sampleBox(36)) && outline(36) == filled(sampleBox(35)));
        QCOMPARE(window_->saved().verdict({35, "caries"}), Verdict::Present);
        QCOMPARE(caries(35), 0.82);
        QCOMPARE(window_->session().selection().tooth, 35);
    }

    void shiftPushesTheRunAcrossTheMidlineIntoTheGap() {
        window_->press("Ctrl+Right");
        PANTOMO_VERIFY_CONTAINS(window_->status, "no gap");
        window_->press("Ctrl+Left");
        QVERIFY(outline(36).empty() && outline(41) == filled(sampleBox(31)) && outline(46) == filled(sampleBox(45)));
        QVERIFY(outline(47) == filled(sampleBox(47)));
        QCOMPARE(window_->saved().verdict({35, "caries"}), Verdict::Present);
        QCOMPARE(caries(35), 0.82);
    }

    void verdictCanBeTakenBack() {
        window_->press("Backspace");
        QVERIFY(window_->saved().verdicts.empty());
    }

    void noteIsTypedWithoutSettingOffKeys() {
        window_->press("O");
        QTest::keyClicks(QApplication::focusWidget(), "<b>rare</b> bone scar at 36");
        window_->press("Return");
        QCOMPARE(window_->saved().field(field::notes), "<b>rare</b> bone scar at 36\n");
    }
};

PANTOMO_TEST(ToolsTest)
#include "tools_test.moc"
