#include "core/features/housekeeping/corrections.h"
#include "core/features/pacs/send_queue.h"
#include "core/features/review/case_document.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "tests/support/dicom/dicom_fixture.h"
#include "tests/support/dicom/free_port.h"
#include "tests/support/project/sample_case.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"
#include "ui/shell/main_window.h"

#include <QAbstractButton>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QTreeWidget>

using namespace pantomo;

namespace {

/// The main window on a project with one analysed radiograph of Alves^Maria, which is open.
class ClinicWindow : public MainWindow {
public:
    explicit ClinicWindow(test::SampleProject& sample) {
        reassignRadiograph(sample.project, 1, {"EX-7", "", "Alves^Maria", "1980-06-15"});
        resize(1366, 768);
        show();
        open({sample.project.folder()});
        QTRY_VERIFY(!getSession().image().pixels.empty());
    }

    ReviewSession& getSession() const { return *findChild<ReviewSession*>(); }
    template <class T>
    T* waitForChild(const char* name) const {
        if (!QTest::qWaitFor([&] { return findChild<T*>(name) != nullptr; }, 20000))
            throw std::runtime_error(std::string("the window has no child named ") + name);
        return findChildren<T*>(name).last();
    }
    void trigger(const char* name) const { waitForChild<QAction>(name)->trigger(); }
    void click(const char* name) const { waitForChild<QAbstractButton>(name)->click(); }
};

} // namespace

class PacsDesktopTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { theme::apply(); }

    void aConflictOffersToReassign() {
        test::SampleProject sample;
        ClinicWindow window(sample);
        window.open({test::writeDicom(sample.scratch / "corrected.dcm", window.getSession().image().pixels)});
        window.click("reassign");
        QTRY_COMPARE(window.getSession().document()->record().patient, "EX-2001");
        QCOMPARE(window.errors(), QStringList());
    }

    void flipMaskAndErase() {
        test::SampleProject sample;
        ClinicWindow window(sample);
        window.trigger("flipHorizontally");
        QTRY_VERIFY(window.getSession().document()->record().orientation == orientations::horizontalFlip);
        QTRY_VERIFY(window.getSession().image().orientation == orientations::horizontalFlip);

        window.trigger("checkBurnedInText");
        auto* canvas = window.waitForChild<QWidget>("maskCanvas");
        QTest::mousePress(canvas, Qt::LeftButton, {}, {10, 10});
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, {200, 40});
        window.click("textChecked");
        window.waitForChild<QDialog>("burnedInText")->accept();
        QCOMPARE(sample.cases.radiograph(1).maskedAreas.size(), 1U);

        window.trigger("reassignRadiograph");
        auto* id = window.waitForChild<QLineEdit>("reassignId");
        QTest::keyClicks(id, "EX-8");
        qobject_cast<QDialog*>(id->window())->accept();
        QTRY_COMPARE(window.getSession().document()->record().patient, "EX-8");

        window.trigger("erasePatient");
        window.click("erase");
        window.waitForChild<QDialog>("erasureResult");
        QVERIFY(sample.cases.radiographs().empty());
        QTRY_VERIFY(window.getSession().document() == nullptr);
        QCOMPARE(window.errors(), QStringList());
    }

    void configureReceiveAndSend() {
        test::SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        ClinicWindow window(sample);
        auto* indicator = window.waitForChild<QAbstractButton>("pacsIndicator");
        QVERIFY(!indicator->isVisible());
        window.trigger("openPacs");
        const int port = test::findFreePort();
        window.waitForChild<QSpinBox>("pacsPort")->setValue(port);
        window.click("pacsAddPeer");
        for (const auto& [name, text] :
             {std::pair("peerName", "archive"), {"peerAeTitle", "ARCHIVE"}, {"peerHost", "127.0.0.1"}})
            window.waitForChild<QLineEdit>(name)->setText(text);
        auto* peerPort = window.waitForChild<QSpinBox>("peerPort");
        peerPort->setValue(test::findFreePort());
        qobject_cast<QDialog*>(peerPort->window())->accept();

        const DicomClient archive({"ARCHIVE"}, {"pantomo", "PANTOMO", "127.0.0.1", port});
        QTRY_COMPARE(test::errorOf([&] { archive.sendEcho(); }), "");
        archive.storeObject(readFile(test::writeDicom(sample.scratch / "a.dcm", test::createNoise(1)), mebibyte));
        QTRY_VERIFY_WITH_TIMEOUT(sample.cases.radiographs().size() == 2 && sample.cases.modelAnalysis(2), 120000);
        QCOMPARE(window.getSession().document()->record().id, 1);

        window.click("pacsSearch");
        QTRY_VERIFY(window.waitForChild<QLabel>("pacsStatus")->text().contains("cannot be reached"));
        document.reload();
        document.signOff();
        QTRY_VERIFY(window.waitForChild<QAction>("sendToPacs")->isEnabled());
        window.trigger("sendToPacs");
        window.waitForChild<QDialog>("sendReport")->accept();
        QTRY_VERIFY_WITH_TIMEOUT(indicator->text().contains("failed to send: 4"), 60000);
        QCOMPARE(window.waitForChild<QTreeWidget>("pacsQueue")->topLevelItemCount(), 4);
    }
};

PANTOMO_TEST(PacsDesktopTest)
#include "desktop_test.moc"
