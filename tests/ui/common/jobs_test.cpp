#include "core/base/message.h"
#include "tests/support/test.h"
#include "ui/common/jobs.h"

#include <QSignalSpy>
#include <QThread>

using namespace pantomo;

class JobsTest : public QObject {
    Q_OBJECT

    QStringList calls_;

    Jobs::Options createOptions(const QString& name, QObject* owner, const QString& key = {}) {
        return {.title = name,
                .owner = owner,
                .key = key,
                .onSuccess = [this, name] { calls_ << name + " succeeded"; },
                .onFailure = [this](const QString& cause) { calls_ << cause; },
                .onFinished = [this, name] { calls_ << name + " finished"; }};
    }

    static void runUntilCancelled(const Progress& progress) {
        for (;; QThread::msleep(1))
            progress(1, 2);
    }

private slots:
    void init() { calls_.clear(); }

    void failureAndCancellationFinishWithoutSuccess() {
        Jobs jobs;
        jobs.start(createOptions("a", this), [](const Progress&) { throw Error("%1", "cause"); });
        QTRY_VERIFY(jobs.isIdle());
        const QSignalSpy progress(&jobs, &Jobs::progressChanged);
        jobs.start(createOptions("b", this), runUntilCancelled);
        QTRY_COMPARE(progress.last(), (QVariantList{"b", 1, 2}));
        jobs.cancelNewest();
        QTRY_VERIFY(jobs.isIdle());
        QCOMPARE(calls_, (QStringList{"cause", "a finished", "b finished"}));
    }

    void newestJobOfAKeyWins() {
        Jobs jobs;
        jobs.start(createOptions("old", this, "image"), [](const Progress&) {});
        jobs.start(createOptions("slow", this, "image"), runUntilCancelled);
        jobs.start(createOptions("new", this, "image"), [](const Progress&) {});
        QVERIFY(jobs.isRunning(this, "image"));
        QTRY_VERIFY(jobs.isIdle());
        QCOMPARE(calls_, (QStringList{"new succeeded", "new finished"}));
    }

    void failureOfADeletedOwnerIsStillShown() {
        Jobs jobs;
        const QSignalSpy failures(&jobs, &Jobs::failed);
        auto owner = std::make_unique<QObject>();
        jobs.start(createOptions("a", owner.get()), [](const Progress&) { throw Error("%1", "cause"); });
        owner.reset();
        QTRY_COMPARE(failures.size(), 1);
        QVERIFY(calls_.isEmpty());
    }
};

PANTOMO_TEST(JobsTest)
#include "jobs_test.moc"
