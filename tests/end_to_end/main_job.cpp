#include "tests/end_to_end/main_job.h"

#include "core/domain/fdi.h"
#include "core/features/study/reading.h"
#include "core/features/study/study.h"
#include "core/project/storage/case_reviews.h"
#include "tests/support/ui/study_window.h"
#include "ui/agreement/agreement_workspace.h"
#include "ui/agreement/live_results.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/table_view.h"
#include "ui/study/study_wizard.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableView>

namespace pantomo::test {
namespace {

constexpr int patience = 120000;
constexpr int cases = 12;

void dropAndAnalyse(StudyWindow& window, const Path& radiograph, const Path& broken) {
    writeFile(broken, readFile(radiograph, 16 * mebibyte).substr(0, 20000));
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(pathToQt(broken)), QUrl::fromLocalFile(pathToQt(radiograph))});
    QDragEnterEvent enter(QPointF(9, 9), Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent drop(QPointF(9, 9), Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QCoreApplication::sendEvent(&window, &drop);

    const CaseStore store(window.context().project());
    QTRY_VERIFY_WITH_TIMEOUT(!store.radiographs().empty() && store.unanalysed().empty(), patience);
    QCOMPARE(store.radiographs().size(), 1U);
    QCOMPARE_GE(store.modelAnalysis(1).value().teeth.size(), 24U);
    QCOMPARE(window.errors().size(), 1);
    PANTOMO_VERIFY_CONTAINS(window.errors().first(), pathToQt(broken.filename()));
}

void review(StudyWindow& window) {
    Project& project = window.context().project();
    const Finding first = proposedFindings(CaseStore(project).modelAnalysis(1).value()).at(0);
    QTRY_VERIFY_WITH_TIMEOUT(window.text("toothTitle").startsWith(QString::number(first.tooth)), patience);
    window.child("caseView")->setFocus();
    window.type("a");
    const ReviewStore reviews(project);
    QTRY_VERIFY(reviews.leadReviewer(1));
    QVERIFY(reviews.load(1, *reviews.leadReviewer(1)).verdict(first) == Verdict::Present);
}

void createStudy(StudyWindow& window) {
    window.showWorkspace("study");
    window.trigger("newStudy");
    window.child<QComboBox>("samplingMethod")->setCurrentIndex(static_cast<int>(SamplingMethod::Random));
    window.child<QSpinBox>("randomCases")->setValue(cases);
    window.child<QPlainTextEdit>("experts")->setPlainText("Ana\nBo\nCy");
    window.child<QPlainTextEdit>("students")->setPlainText("Di");
    window.child<QCheckBox>("toothNumber")->setChecked(true);
    window.child<QCheckBox>("locked")->setChecked(false);
    window.child<StudyWizard>("studyWizard")->accept();
    QTRY_COMPARE_WITH_TIMEOUT(window.child<ResultTableView>("readers")->table().rows().size(), 4U, patience);
}

/// The reader sees the first condition on every tooth of one jaw, and nothing else.
void label(StudyWindow& window, int reader, bool upperJaw) {
    const Study study = Study::named(window.context().project(), "");
    const std::vector<ReadingTask> tasks = ProjectReading(study, study.people().at(reader).id).tasks();
    window.activate();
    window.child<ResultTableView>("readers")->view()->selectRow(reader);
    window.trigger("startReading");
    QVERIFY(window.context().isBlinded());
    for (const ReadingTask& task : tasks)
        window.type(fdi::isUpper(task.tooth) == upperJaw ? "1\n" : "n\n");
    QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
    QVERIFY(!window.context().isBlinded());
}

void labelAndWatch(StudyWindow& window) {
    StudyWindow watching(window.context().project(), "agreement");
    const auto figures = [&] { return watching.findChild<AgreementWorkspace*>()->live().results()->figures; };
    const auto kappa = [&] { return figures().conditions.at(0).reliability.fleissKappa.value; };
    const auto mcc = [&](int reader) { return figures().against(Standard::Majority).readers.at(reader).mean.value; };
    QTRY_VERIFY(watching.findChild<AgreementWorkspace*>()->live().results());
    QVERIFY(!kappa());

    label(window, 0, true);
    label(window, 1, true);
    label(window, 3, false);
    QTRY_VERIFY_WITH_TIMEOUT(figures().against(Standard::Majority).readers.at(3).byCondition[0].table.total() == cases,
                             patience);
    QCOMPARE(kappa(), 1.0);
    QCOMPARE(mcc(3), -1.0);
    QVERIFY(!mcc(0)); // one other expert is no majority

    // With two against one on every case, a third of the pairs agree.
    label(window, 2, false);
    QTRY_VERIFY_WITH_TIMEOUT(figures().complete, patience);
    const double present = (cases + figures().conditions[0].referencePositives) / (3.0 * cases);
    const double chance = present * present + (1 - present) * (1 - present);
    QCOMPARE(kappa().value(), (1.0 / 3 - chance) / (1 - chance));
    QCOMPARE(mcc(2), -1.0);
    QCOMPARE(watching.child<ChartView>("kappaChart")->chart().series.back().points.at(0).y, kappa().value());
    PANTOMO_VERIFY_CONTAINS(toQt(watching.child<ResultTableView>("groupsTable")->table().plainText()), "1.000");
    QVERIFY(watching.errors().isEmpty());
}

} // namespace

void runMainJob(const Path& radiograph) {
    const Scratch scratch;
    StudyWindow window(Project::openOrCreate(scratch / "João 歯"));
    dropAndAnalyse(window, radiograph, (scratch / "broken").replace_extension(radiograph.extension()));
    for (const auto step : {review, createStudy, labelAndWatch})
        if (!QTest::currentTestFailed())
            step(window);
}

} // namespace pantomo::test
