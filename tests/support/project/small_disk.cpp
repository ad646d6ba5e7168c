#include "tests/support/project/small_disk.h"

#include <QCoreApplication>
#include <QProcess>
#include <fstream>

namespace pantomo::test {

bool SmallDisk::enter(const char* testStem) {
    constexpr const char* inside = "PANTOMO_OWN_MOUNTS";
    if (qEnvironmentVariableIsSet(inside))
        return true;
    qputenv(inside, "1");
    const QStringList unshare = {"--map-root-user", "--mount"};
    const Scratch trial;
    if (QProcess::execute("unshare", unshare + QStringList{"mount", "-t", "tmpfs", "none", pathToQt(trial / "")}) != 0)
        markSkipped();
    else if (QProcess::execute("unshare", unshare + QStringList{QCoreApplication::applicationFilePath(), testStem}))
        QTest::qFail("see above", __FILE__, __LINE__);
    return false;
}

SmallDisk::SmallDisk() {
    QCOMPARE(QProcess::execute("mount", {"-t", "tmpfs", "-o", "size=8m", "none", pathToQt(mountPoint_ / "")}), 0);
}

SmallDisk::~SmallDisk() {
    QProcess::execute("umount", {"--lazy", pathToQt(mountPoint_ / "")});
}

void SmallDisk::fillBut(std::uintmax_t freeBytes) const {
    makeRoom();
    const std::uintmax_t available = space(mountPoint_ / "").available;
    QCOMPARE_LE(available, 8 * mebibyte);
    std::ofstream(mountPoint_ / "filler") << std::string(available - std::min(available, freeBytes), 'x');
}

void SmallDisk::makeRoom() const {
    remove(mountPoint_ / "filler");
}

void SmallDisk::makeReadOnly() const {
    QCOMPARE(QProcess::execute("mount", {"-o", "remount,bind,ro", pathToQt(mountPoint_ / "")}), 0);
}

} // namespace pantomo::test
