#include "core/project/import/labels/class_table.h"
#include "core/project/storage/condition_store.h"
#include "core/project/storage/migrations/v2.h"
#include "tests/core/project/import/labels/label_fixture.h"

using namespace pantomo;
using namespace pantomo::test;

class ClassesTest : public QObject {
    Q_OBJECT

    static ClassInterpreter interpret(const QStringList& names, const ClassMapping& mapping = {}) {
        LabelledSet set;
        for (const QString& name : names)
            set.countClass(name.toStdString());
        return {set, ConditionCatalog::getBuiltIn(), mapping};
    }

private slots:
    void nameGivesMeaning_data() {
        QTest::addColumn<int>("tooth");
        QTest::addColumn<QString>("condition");
        const auto addRow = [](const char* name, int tooth, const char* condition = "") {
            QTest::newRow(name) << tooth << condition;
        };
        addRow("16 - 1st Molar", 16);
        addRow("2nd premolar (45)", 45);
        addRow("1º Molar 26", 26);
        addRow("38_3RD_MOLAR", 38);
        addRow("1re molaire 26", 26);
        addRow("12 Lat. Incisor", 12);
        addRow("UR8 (18)", 18);
        addRow("11 中切歯", 11);
        addRow("Dente 3.6", 36);
        addRow("36 implant", 236);
        addRow("1-çürük-36", 36, "caries");
        addRow("6-GÖMÜLÜ-48", 48, "included_impacted");
        addRow("Crown 46", 46, "crown");
        addRow("Cárie", 0, "caries");
        addRow("Bone Loss", 0, "bone_loss");
        addRow("post - core", 0, "metallic_core");
        for (const char* unknown : {"1st Molar", "missing 36", "class 11", "caries 2", "36-37", "91", ""})
            addRow(unknown, 0);
    }
    void nameGivesMeaning() {
        QFETCH(int, tooth);
        QFETCH(QString, condition);
        const std::string name = QTest::currentDataTag();
        const ClassMeaning meaning = interpret({toQt(name)}).getMeaning(name);
        QCOMPARE(meaning.tooth.value_or(0), tooth);
        QCOMPARE(toQt(meaning.condition.value_or("")), condition);
    }

    void strayClassDoesNotRefuseSet() {
        QCOMPARE(interpret({"44", "31", "91"}).getNumberingError(), "");
        QCOMPARE(interpret({"19", "36", "37", "46"}).getNumberingError(), "");
        PANTOMO_VERIFY_CONTAINS(toQt(interpret({"1", "16", "17", "32"}).getNumberingError()), "'1' is not an FDI");
    }

    void universalNumbersAreNeverReadAsFdi() {
        const QStringList names = {"3", "14", "caries 14"};
        QVERIFY(interpret(names).getMeaning("caries 14") == ClassMeaning());
        QVERIFY(!interpret(names, {.meanings = {{"3", {.tooth = 16}}}}).getNumberingError().empty());
        QVERIFY(interpret({"caries 3", "caries 14"}).getMeaning("caries 14") == ClassMeaning());
        const ClassInterpreter universal = interpret(names, {Notation::Universal});
        QCOMPARE(universal.getNumberingError(), "");
        QCOMPARE(universal.getMeaning("3").tooth, 16);
        QCOMPARE(universal.getMeaning("caries 14").tooth, 26);
    }

    void tableMapsClasses() {
        LabelFixture fixture;
        LabelImport request{fixture.writeLabelMe({LabelFixture::makeShape("3-kanal-36", sampleBox(36)),
                                                  LabelFixture::makeShape("3-kanal-37", sampleBox(37)),
                                                  LabelFixture::makeShape("root_resorption", sampleBox(11)),
                                                  LabelFixture::makeShape("Crown", sampleBox(12))})};
        const ConditionCatalog catalog = loadConditionCatalog(fixture.project);
        const std::string listed =
            formatClassTable(ClassInterpreter(readLabelledSet(request.source), catalog).getRows());
        PANTOMO_VERIFY_CONTAINS(toQt(listed).remove('\r'), "3-kanal-NN,2,\nCrown,1,crown\nroot_resorption,1,\n");
        const auto readTable = [&](const std::string& rows) {
            return readClassTable(fixture.writeText("map.csv", "Class;Meaning\n" + rows), catalog);
        };
        request.mapping = readTable("3-kanal-NN;Endodontic treatment\ncrown;skip\nroot_resorption;new\n");
        QCOMPARE(fixture.import(request).getCount(LabelFixture::Unit::Shape, LabelFixture::Outcome::Skipped), 1U);
        QCOMPARE(fixture.getLabels(), "11 root_resorption, 36 endodontic_treatment, 37 endodontic_treatment");
        QCOMPARE(fixture.project.conditions().back().name, "Root resorption");

        PANTOMO_VERIFY_CONTAINS(errorOf([&] { readTable("Crown;crwn\n"); }), "line 2");
        request.mapping = readTable("Crwn;new: Cap\n");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { fixture.import(request); }), "'Crwn', which is not a class");
        QCOMPARE(fixture.project.conditions().back().name, "Root resorption");
    }

    void conditionKeepsIdAndKeyWhenRenamed() {
        const Scratch scratch;
        Project project = Project::openOrCreate(scratch / "project");
        ConditionStore store(project);
        QCOMPARE(store.load().getStudyDefaults().size(), 14U);
        QCOMPARE(store.add({.name = "嚢胞"}), "condition_18");
        Condition caries = *store.load().findById("caries");
        caries.name = "Decay lesion";
        caries.aliases = {"Kar"};
        store.update(caries);
        const ConditionCatalog catalog = store.load();
        QCOMPARE(catalog.findByName("KAR")->name, "Decay lesion");
        QCOMPARE(catalog.findByName("caries")->key, "R");
        QCOMPARE(catalog.findById("caries")->grades.size(), 4U);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { store.add({.id = "cap", .name = "crown"}); }),
                                "already names the condition 'crown'");
    }

    void migrationAppendsChartingConditions() {
        const Scratch scratch;
        Database database(scratch / "old.sqlite", Database::Open::OrCreate);
        database.script("CREATE TABLE teeth (layer INTEGER); CREATE TABLE conditions (position INTEGER PRIMARY KEY, id "
                        "TEXT UNIQUE, name TEXT, definition TEXT);"
                        "INSERT INTO conditions VALUES (1, 'caries', 'Caries', ''), (2, 'filling', 'Obturação', '')");
        v2::migrateLabels(database);
        auto row = database.query(
            "SELECT group_concat(name || ifnull(study_default, ''), ', ' ORDER BY position) FROM conditions");
        QVERIFY(row.next());
        QCOMPARE(row.text(0), "Caries, Obturação1, Crown, Bone loss");
    }
};

PANTOMO_TEST(ClassesTest)
#include "classes_test.moc"
