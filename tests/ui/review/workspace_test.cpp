#include "core/domain/fdi.h"
#include "core/features/review/measurements.h"
#include "tests/support/ui/review_window.h"
#include "ui/review/findings_table.h"
#include "ui/review/tooth_chart.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

using namespace pantomo;
using namespace pantomo::test;

namespace {

/// "model | reader" in a condition's row.
QString row(const ReviewWindow& window, const QString& condition) {
    const QAbstractItemModel& model = *window.child<QTableView>("findings").model();
    const QModelIndex found = model.match(model.index(0, 0), FindingsModel::ConditionRole, condition).value(0);
    return found.siblingAtColumn(1).data().toString() + " | " + found.siblingAtColumn(2).data().toString();
}

bool hasColour(QWidget& widget) {
    const QImage picture = widget.grab().toImage();
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            if (const QColor colour = picture.pixelColor(x, y); colour.saturation() > 150 && colour.value() > 150)
                return true;
    return false;
}

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void wholeCaseIsReviewedByKeyboard() {
        ReviewWindow window(2);
        window.setPatient();
        const QAbstractItemModelTester findings(window.child<QTableView>("findings").model());
        const QAbstractItemModelTester worklist(window.child<QTableView>("worklist").model());
        QVERIFY(window.session().selection() == Finding(36, "caries"));
        QCOMPARE(row(window, "caries"), "82% | to review");
        QCOMPARE(row(window, "metallic_core"), "not assessed | –");
        PANTOMO_VERIFY_CONTAINS(window.child<QLabel>("findingDetails").text(), "Threshold 40%");
        PANTOMO_VERIFY_CONTAINS(window.child<QLabel>("findingDetails").text(), "Model: sample-1");
        QVERIFY(!window.child<ImageView>("toothCrop").image().empty());

        window.press("R");
        QCOMPARE(row(window, "caries"), "82% | Absent");
        window.press("Down A N U N A N A");
        const std::map<Finding, Verdict> expected = {{{36, "caries"}, Verdict::Absent},
                                                     {{36, "crown"}, Verdict::Present},
                                                     {{38, "included_impacted"}, Verdict::Unsure},
                                                     {{18, missingTooth}, Verdict::Present},
                                                     {{46, missingTooth}, Verdict::Present}};
        QVERIFY(window.saved().verdicts == expected);
        window.press("Ctrl+Return Return");
        QVERIFY(window.document().isSigned());
        window.press("Shift+N");
        QCOMPARE(window.document().record().name, "case2.png");
        QCOMPARE(window.errors, QStringList());
    }

    void nothingIsClippedOrCoveredOnASmallScreen() {
        ReviewWindow window;
        RadiographRecord record = window.sample.cases.radiograph(1);
        record.setExposure(
            {"HU-2026-0031877", "Conceição dos Santos Albuquerque de Oliveira João Henrique", "2027-01-08"});
        window.sample.cases.updateDetails(record);
        window.workspace().resize(1366, 650);
        window.context.notifyChanged();
        const auto& worklist = window.child<QTableView>("worklist");
        QTRY_VERIFY(worklist.rowHeight(0) >= 4 * worklist.fontMetrics().height());
        QCOMPARE(window.workspace().size(), QSize(1366, 650));
        const auto& findings = window.child<QTableView>("findings");
        for (const Condition& condition : window.session().conditions())
            QCOMPARE_LE(findings.fontMetrics().horizontalAdvance(toQt(condition.name)) + 21,
                        findings.columnWidth(FindingsModel::Name));
        const auto& legend = window.child<QLabel>("findingsLegend");
        PANTOMO_VERIFY_CONTAINS(legend.text(), "Caries");
        QCOMPARE_GT(legend.geometry().top(), window.view().geometry().bottom());
    }

    void oneKeyHidesAllOverlays() {
        ReviewWindow window;
        window.press("G F");
        QVERIFY(hasColour(window.view()) && hasColour(window.child<ImageView>("toothCrop")));
        window.press("H");
        QVERIFY(!hasColour(window.view()) && !hasColour(window.child<ImageView>("toothCrop")));
    }

    void chartAndImageSelectEachOther() {
        const ReviewWindow window;
        auto& chart = window.child<ToothChart>("toothChart");
        window.child<QAction>("deciduousSites").trigger();
        const QPointF middle = (chart.cell(11).center() + chart.cell(31).center()) / 2;
        for (const int site : fdi::all()) {
            const QPointF centre = chart.cell(site).center();
            QTest::mouseClick(&chart, Qt::LeftButton, {}, centre.toPoint());
            QCOMPARE(window.session().selection().tooth, site);
            const int quadrant = site / 10;
            QCOMPARE(centre.x() < middle.x(), quadrant == 1 || quadrant == 4 || quadrant == 5 || quadrant == 8);
            QCOMPARE(centre.y() < middle.y(), quadrant == 1 || quadrant == 2 || quadrant == 5 || quadrant == 6);
        }
        QVERIFY(chart.cell(48).right() <= chart.cell(47).left() + 0.01);
    }

    void allTeethHaveTheirNamesInThreeNotations() {
        const auto names = [](Notation notation) {
            QStringList list;
            for (const int site : fdi::all())
                list << toQt(toothLabel(site, notation));
            return list.join(' ');
        };
        QCOMPARE(names(Notation::Fdi),
                 "11 12 13 14 15 16 17 18 21 22 23 24 25 26 27 28 31 32 33 34 35 36 37 38 41 42 43 44 "
                 "45 46 47 48 51 52 53 54 55 61 62 63 64 65 71 72 73 74 75 81 82 83 84 85");
        QCOMPARE(names(Notation::Universal),
                 "8 7 6 5 4 3 2 1 9 10 11 12 13 14 15 16 24 23 22 21 20 19 18 17 25 26 27 28 29 "
                 "30 31 32 E D C B A F G H I J O N M L K P Q R S T");
        QCOMPARE(
            names(Notation::Palmer),
            "UR1 UR2 UR3 UR4 UR5 UR6 UR7 UR8 UL1 UL2 UL3 UL4 UL5 UL6 UL7 UL8 LL1 LL2 LL3 LL4 LL5 LL6 LL7 LL8 LR1 LR2 "
            "LR3 LR4 LR5 LR6 LR7 LR8 URA URB URC URD URE ULA ULB ULC ULD ULE LLA LLB LLC LLD LLE LRA LRB LRC LRD LRE");
        ReviewWindow window;
        window.child<QAction>("universal").trigger();
        window.press("4 8");
        QCOMPARE(window.child<QLabel>("toothTitle").text(), "32   Lower right third molar");
    }

    /// CTest also runs this with the screen scaled to 150% and 200%.
    void clickOnAnEdgeHitsThePixelThatIsShownThere() {
        ReviewWindow window;
        const Box box = sampleBox(25);
        window.press("H");
        window.view().showArea(QRectF(box.x - 20, box.y + 40, 40, 20));
        const QImage screen = window.view().grab().toImage();
        for (const double offset : {-0.25, 0.25}) {
            const QPointF point(box.x + offset, box.y + 45);
            window.click(point);
            QCOMPARE(window.session().selection().tooth, offset < 0 ? 36 : 25);
            const QPointF onScreen = window.view().imageToWidget().map(point) * screen.devicePixelRatio();
            QCOMPARE(screen.pixelColor(onScreen.toPoint()).value() > 128, offset > 0);
        }
        window.press("End");
        QCOMPARE(window.view().zoom() * screen.devicePixelRatio(), 1.0);
    }

    void zoomKeepsThePointUnderThePointer() {
        const ReviewWindow window;
        const QPointF pointer(200, 150);
        const QPointF before = window.view().toImage(pointer);
        const double zoom = window.view().zoom();
        QWheelEvent wheel(pointer, pointer, {}, {0, 360}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&window.view(), &wheel);
        QVERIFY(window.view().zoom() > zoom * 1.5 && QLineF(window.view().toImage(pointer), before).length() < 1e-6);
    }

    void windowAndInversionChangeWhatIsShown() {
        ReviewWindow window;
        const auto shade = [&] {
            const QImage screen = window.view().grab().toImage();
            const QPointF point = window.view().imageToWidget().map(QPointF(75, 230)) * screen.devicePixelRatio();
            return screen.pixelColor(point.toPoint()).value();
        };
        QCOMPARE(shade(), 255);
        window.press("Alt+Down Alt+Down");
        QVERIFY(shade() < 240);
        window.press("W I");
        QCOMPARE(shade(), 0);
    }

    void rulerSaysWhatItIsCalibratedTo() {
        ReviewWindow window;
        window.press("L");
        window.drag({{100, 100}, {130, 140}});
        QCOMPARE(describeAnnotation(readAnnotations(window.saved()).at(1), {}),
                 "Length: 50 pixels (the file gives no scale)");
        QCOMPARE(describeLength({}, {0, 100}, Spacing{0.35, 0.36, Spacing::Plane::Detector}), "35 mm at the detector");
    }

    void predictionsStayHiddenUntilTheReaderCommits() {
        ReviewWindow window;
        window.child<QAction>("unaided").trigger();
        QCOMPARE(window.session().selection().condition, missingTooth);
        window.press("3 6");
        QCOMPARE(row(window, "caries"), "hidden | –");
        QVERIFY(!window.child<QAction>("history").isEnabled());
        window.press("Ctrl+Return 3 6");
        QCOMPARE(row(window, "caries"), "82% | to review");
    }

    void cautionIsShownInsteadOfMissingTeeth() {
        ReviewWindow window;
        window.sample.cases.saveAnalysis(1, {900, 400, "sample-1", Caution::Unrecognised});
        QTRY_VERIFY(window.child<QLabel>("caseCaution").isVisible());
        PANTOMO_VERIFY_CONTAINS(window.child<QLabel>("caseCaution").text(), "does not recognise");
        QVERIFY(window.session().unreviewed().empty());
    }

    void worklistIsSearchedAndPaged() {
        ReviewWindow window(3);
        window.press("PgDown PgDown PgUp");
        window.waitForImage();
        QCOMPARE(window.view().image().at<std::uint16_t>(0, 0), 302); // no other case's image has landed here
        window.press("Ctrl+F E 3 Return");
        QCOMPARE(window.child<QTableView>("worklist").model()->rowCount(), 1);
        QCOMPARE(window.document().record().name, "case3.png");
        window.workspace().showRadiograph(1, 11);
        QVERIFY(window.document().record().id == 1 && window.session().selection().tooth == 11);
    }

    void earlierRadiographShowsBeside() {
        ReviewWindow window(2);
        for (RadiographRecord record : window.sample.cases.radiographs()) {
            record.patient = "7";
            record.age = 40 + static_cast<int>(record.id);
            window.sample.cases.updateDetails(record);
        }
        window.press("PgDown K");
        auto& prior = window.child<ImageView>("priorView");
        QTRY_VERIFY(prior.isVisible() && !prior.image().empty());
        QCOMPARE(prior.image().at<std::uint16_t>(0, 0), 301);
        PANTOMO_VERIFY_CONTAINS(window.child<QLabel>("caseIdentity").text(), "age 42");
    }

    void namingTheReaderKeepsTheirWorkAndAColleagueStartsAfresh() {
        ReviewWindow window;
        window.press("A");
        window.child<QAction>("reader").trigger();
        window.press("1 Return");
        QCOMPARE(window.document().person(), "1");
        QCOMPARE(window.saved().verdicts.size(), 1U);
        window.child<QAction>("reader").trigger();
        window.press("2 Return");
        QVERIFY(window.document().person() == "2" && window.saved().verdicts.empty());
    }

    void anotherLayersTeethCanBeTaken() {
        ReviewWindow window;
        window.press("A Ctrl+Left Ctrl+H Up Return");
        QVERIFY(window.saved().teeth.at(36) == filled(sampleBox(36)));
        QCOMPARE(window.saved().verdict({36, "caries"}), Verdict::Present);
    }

    void anUnfinishedNoteWaitsWithItsRadiograph() {
        ReviewWindow window(2);
        auto& note = window.child<QLineEdit>("note");
        note.setText("Sclerosis near");
        window.session().open(2);
        QCOMPARE(note.text(), "");
        window.session().open(1);
        QCOMPARE(note.text(), "Sclerosis near");
    }
};

PANTOMO_TEST(WorkspaceTest)
#include "workspace_test.moc"
