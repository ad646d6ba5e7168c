#include "core/project/backup/project_copy.h"
#include "core/project/storage/local_disk.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;
using namespace pantomo::test;

class LocalDiskTest : public QObject {
    Q_OBJECT

private slots:
    void sharesAreToldFromDisks() {
        QVERIFY(isNetworkFileSystem(0x6969) && isNetworkFileSystem(0xFE534D42));
        QVERIFY(!isNetworkFileSystem(0xEF53)); // ext4
    }

    void projectOnAShareIsRefusedAndItsCopyOpens() {
        const SampleProject sample;
        const Path shared = copyProject(sample.project.folder(), sample.scratch / "gvfs/smb-share:server=clinic");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { Project::open(shared); }), "network share");
        Project local = Project::open(copyProject(shared, sample.scratch / ""));
        QCOMPARE(toUtf8(local.folder().filename()), "João 歯 2");
        QVERIFY(CaseStore(local).modelAnalysis(1) == sampleAnalysis());
        QVERIFY(exists(CaseStore(local).radiograph(1).file));
    }

    void cancelledCopyLeavesNothing() {
        const SampleProject sample;
        const Progress cancelSoon = [](std::size_t done, std::size_t) {
            if (done == 2)
                throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 copyProject(sample.project.folder(), sample.scratch / "copies", cancelSoon));
        QVERIFY(is_empty(sample.scratch / "copies"));
    }

    void aPrivateProjectsCopyIsPrivate() {
        using std::filesystem::perms;
        const SampleProject sample;
        permissions(sample.project.folder(), perms::owner_all);
        QCOMPARE(status(copyProject(sample.project.folder(), sample.scratch / "copies")).permissions(),
                 perms::owner_all);
    }
};

PANTOMO_TEST(LocalDiskTest)
#include "local_disk_test.moc"
