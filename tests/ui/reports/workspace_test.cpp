#include "core/features/reports/settings.h"
#include "core/project/storage/case_store.h"
#include "tests/support/describe.h"
#include "tests/support/test.h"
#include "ui/common/app_context.h"
#include "ui/reports/reports_workspace.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTreeWidget>

using namespace pantomo;

class ReportsWorkspaceTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    std::unique_ptr<AppContext> context_;
    std::unique_ptr<ReportsWorkspace> workspace_;

    template <class Widget>
    Widget& find(const char* name) const {
        return *workspace_->findChild<Widget*>(name);
    }

    QString labels() {
        const auto found = CaseStore(context_->project()).labels(1, LabelSource::Report);
        return found ? test::describe(*found) : "unknown";
    }

    /// Runs `answer` on the dialog that opens next.
    template <class Dialog>
    void onDialog(const std::function<void(Dialog&)>& answer) {
        QTimer::singleShot(0, this, [answer] { answer(*qobject_cast<Dialog*>(QApplication::activeModalWidget())); });
    }

    void importTwoReports() {
        reports::Settings{.numbering = reports::Numbering::Fdi}.save(context_->project());
        workspace_->importReports({scratch_ / "a.txt", scratch_ / "b.txt"});
        QTRY_COMPARE(find<QLabel>("summary").text(), "Reports: 2. Paired with a radiograph: 1. Labels: 1.");
        if (auto* summary = workspace_->findChild<QDialog*>("importSummary"))
            summary->close();
    }

private slots:
    void init() {
        workspace_.reset();
        context_ = std::make_unique<AppContext>();
        context_->openProject(Project::openOrCreate(scratch_ / QTest::currentTestFunction()));
        CaseStore(context_->project())
            .addRadiograph({.digest = "a", .name = "a.png", .file = context_->project().folder() / "a.png"});
        workspace_ = std::make_unique<ReportsWorkspace>(*context_);
        workspace_->show();
        new QAbstractItemModelTester(find<QTableView>("labels").model(), workspace_.get());
        writeFile(scratch_ / "a.txt", "Sinuses are clear.\nCaries in 16.\nPulp stone in 26.");
        writeFile(scratch_ / "b.txt", "Pulp stones in 11.");
    }

    void importingListsWhatFailedAndWhatIsUnpaired() {
        writeFile(scratch_ / "c.odt", "PK\x03\x04 truncated");
        workspace_->importReports({scratch_ / "a.txt", scratch_ / "b.txt", scratch_ / "c.odt"});
        QTRY_VERIFY(workspace_->findChild<QMessageBox*>("numberingQuestion") != nullptr);
        QCOMPARE(labels(), "unknown");
        auto& question = find<QMessageBox>("numberingQuestion");
        if (const QString directory = qEnvironmentVariable("PANTOMO_SCREENSHOTS"); !directory.isEmpty())
            question.grab().save(directory + "/numberingQuestion.png");
        for (QAbstractButton* button : question.buttons())
            if (button->text().startsWith("&FDI"))
                button->click();
        QTRY_COMPARE(find<QLabel>("summary").text(), "Reports: 2. Paired with a radiograph: 1. Labels: 1.");
        auto* summary = workspace_->findChild<QDialog*>("importSummary");
        QVERIFY(summary != nullptr);
        QCOMPARE(summary->findChild<QTreeWidget*>()->findItems("c.odt", Qt::MatchEndsWith | Qt::MatchRecursive).size(),
                 1);
        summary->close();
        QCOMPARE(find<QTableView>("looseEnds").model()->index(0, 0).data().toString(), "b.txt");
        QCOMPARE(labels(), "16:caries");
    }

    void aLabelIsCorrectedBesideItsSentence() {
        importTwoReports();
        QCOMPARE(workspace_->findChild<QPlainTextEdit*>()->extraSelections().value(0).cursor.selectedText(),
                 "Caries in 16.");
        find<QComboBox>("tooth").setCurrentText("17");
        find<QPushButton>("change").click();
        QCOMPARE(labels(), "17:caries");
        const auto& table = find<QTableView>("labels");
        QTRY_COMPARE(table.currentIndex().siblingAtColumn(4).data().toString(), "added");
        find<QPushButton>("reject").click();
        QCOMPARE(labels(), "");
        QTRY_COMPARE(find<QPushButton>("reject").text(), "Res&tore");
        find<QPushButton>("reject").click();
        QCOMPARE(labels(), "16:caries");
    }

    void aFrequentPhraseIsPromoted() {
        importTwoReports();
        auto& tree = find<QTreeWidget>("phrases");
        QCOMPARE(tree.topLevelItemCount(), 0);
        find<QSpinBox>("threshold").setValue(1);
        QCOMPARE(tree.topLevelItemCount(), 1);
        tree.setCurrentItem(tree.topLevelItem(0));
        onDialog<QInputDialog>([](QInputDialog& dialog) { dialog.accept(); });
        find<QPushButton>("promote").click();
        QTRY_COMPARE(labels(), "16:caries 26:pulp_stone");
        QTRY_COMPARE(tree.topLevelItem(0)->text(2), "yes");
    }

    // This project has no reports, so nothing could be sent whatever the answer.
    void anotherMachineIsAskedAbout() {
        AppContext context;
        context.openProject(Project::openOrCreate(scratch_ / "empty"));
        reports::Settings{.useModel = true, .endpoint = {.url = "https://models.invalid/v1", .model = "named"}}.save(
            context.project());
        ReportsWorkspace workspace(context);
        QString question;
        onDialog<QMessageBox>([&](QMessageBox& box) {
            question = box.text();
            box.defaultButton()->click();
        });
        workspace.importReports({});
        PANTOMO_VERIFY_CONTAINS(question, "models.invalid");
        QVERIFY(context.jobs().isIdle());
    }
};

PANTOMO_TEST(ReportsWorkspaceTest)
#include "workspace_test.moc"
