#include "core/project/storage/project.h"
#include "tests/support/test.h"

using namespace pantomo;

class ProjectTest : public QObject {
    Q_OBJECT

private slots:
    void keepsItsConditionsWhenMoved() {
        const test::Scratch scratch;
        Project::openOrCreate(scratch / "first").addCondition({"cyst", "Cyst'); DROP TABLE conditions; --", ""});
        rename(scratch / "first", scratch / "João 歯");
        const auto conditions = Project::open(scratch / "João 歯").conditions();
        QCOMPARE(conditions.size(), 18U);
        QCOMPARE(conditions[0].id, "endodontic_treatment");
        QCOMPARE(conditions[13].id, "caries");
        QCOMPARE(conditions[17].name, "Cyst'); DROP TABLE conditions; --");
    }

    void commitsAreDurableAndSeenByOtherConnections() {
        const test::Scratch scratch;
        Project first = Project::openOrCreate(scratch / "p");
        const Project second = Project::open(scratch / "p");
        QCOMPARE(first.database().integer("PRAGMA synchronous"), 2);
        const auto before = second.outsideVersion();
        first.setSetting("a", "");
        QVERIFY(second.outsideVersion() != before);
        QVERIFY(second.setting("a") == "");
    }

    void anAbandonedTransactionLeavesNothing() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "p");
        Transaction outer(project.database());
        project.setSetting("kept", "1");
        {
            const Transaction inner(project.database());
            project.setSetting("dropped", "1");
        }
        outer.commit();
        QVERIFY(project.setting("kept") && !project.setting("dropped"));
    }

    void refusesWhatItCannotRead() {
        const test::Scratch scratch;
        const auto error = [&] { return test::errorOf([&] { Project::openOrCreate(scratch / "p"); }); };
        Project::openOrCreate(scratch / "p").database().run("PRAGMA user_version = 99");
        PANTOMO_VERIFY_CONTAINS(error(), "newer Pantomo");
        writeFile(scratch / "p/project.sqlite", std::string(4096, 'x'));
        PANTOMO_VERIFY_CONTAINS(error(), "project.sqlite: it is damaged");
        rename(scratch / "p/project.sqlite", scratch / "p/notes.txt");
        PANTOMO_VERIFY_CONTAINS(error(), "holds other files");
    }
};

PANTOMO_TEST(ProjectTest)
#include "project_test.moc"
