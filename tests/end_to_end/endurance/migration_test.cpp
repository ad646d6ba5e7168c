#include "core/base/installation.h"
#include "core/features/maintenance/project_check.h"
#include "core/features/study/package.h"
#include "core/imaging/png_file.h"
#include "core/project/backup/backup.h"
#include "core/project/storage/stored_format.h"
#include "tests/support/project/used_project.h"

#include "core/features/demo/data_set.h"
#include "core/imaging/synthetic/panoramic.h"
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <nlohmann/json.hpp>

using namespace pantomo;
using namespace pantomo::test;

namespace {

Path fixture(const char* kind, int version, const char* name) {
    return sourcePath("tests/end_to_end/endurance/fixtures") / (kind + ('-' + std::to_string(version))) / name;
}

QString schemaOf(const Database& database) {
    auto row = database.query("SELECT group_concat(sql, char(10) ORDER BY name) FROM sqlite_schema");
    return row.next() ? toQt(row.text(0)) : QString();
}

StoredFormat laterFormat(std::initializer_list<const char*> migrations) {
    StoredFormat format = projectFormat();
    for (const char* sql : migrations)
        format.migrations.emplace_back([sql](Database& database) { database.script(sql); });
    return format;
}

constexpr const char* rebuildLayers = R"(
CREATE TABLE new_layers (id INTEGER PRIMARY KEY AUTOINCREMENT, radiograph INTEGER REFERENCES radiographs, kind TEXT,
    source TEXT, caution TEXT, created TEXT, note TEXT);
INSERT INTO new_layers SELECT id, radiograph, kind, source, caution, created, 'rebuilt' FROM layers;
DROP TABLE layers;
ALTER TABLE new_layers RENAME TO layers;
)";

} // namespace

class MigrationTest : public QObject {
    Q_OBJECT

    const int now_ = projectFormat().version();

    /// A version's fixtures are written once, and never change after its release.
    void writeMissingFixtures() {
        UsedProject used;
        if (const Path file = fixture("project", now_, "p.pantomo-backup"); create_directory(file.parent_path()))
            backUpProject(used.project, file, noProgress, failTest);
        const Path file = fixture("package", packageFormat().version(), "bo.pantomo-reader");
        if (!create_directory(file.parent_path()))
            return;
        Study study = Study::named(used.project, "Pilot");
        writePackage(study, study.readerNamed("Bo").id, file);
        PackageReading(file).answer(0, {Answer::Absent, Answer::Present, Answer::Absent}, 1000);
        backUpProject(used.project, file.parent_path() / "p.pantomo-backup", noProgress, failTest);
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsSet("PANTOMO_WRITE_FIXTURES"))
            writeMissingFixtures();
    }

    void projectsOfEveryFormatOpen() {
        for (int version = 1; version <= now_; ++version) {
            const Scratch place;
            restoreProject(fixture("project", version, "p.pantomo-backup"), place / "p");
            Project project = Project::open(place / "p");
            verifyWork(project);
            QVERIFY(checkProject(project).problems.empty());
            QVERIFY2(schemaOf(project.database()) == schemaOf(Project::openOrCreate(place / "new").database()),
                     "the schema has changed without a migration");
        }
    }

    void packagesOfEveryFormatOpenAndMerge() {
        for (int version = 1; version <= packageFormat().version(); ++version) {
            const Scratch place;
            copy_file(fixture("package", version, "bo.pantomo-reader"), place / "bo");
            PackageReading reading(place / "bo");
            QCOMPARE(reading.brief().reader, "Bo");
            QCOMPARE(reading.tasks()[0].answers.at(1), Answer::Present);
            reading.answer(1, Answers(3, Answer::Absent), 1000);
            restoreProject(fixture("package", version, "p.pantomo-backup"), place / "p");
            Project project = Project::open(place / "p");
            QCOMPARE(mergePackage(project, place / "bo").added, 2);
            QCOMPARE(PackageFile::open(place / "bo").database().integer("PRAGMA user_version"), version);
            if (version == packageFormat().version())
                QCOMPARE(schemaOf(PackageFile::open(place / "bo").database()),
                         schemaOf(PackageFile::create(place / "new", "").database()));
        }
    }

    /// Their weights are 0 but for a few biases: the segmenter finds nothing, and every tooth gets 0.75 for caries.
    void modelsOfEveryFormatRun() {
        const Scratch place;
        writePng(place / "a.png", synth::drawPanoramic(502, {800, 420}).pixels);
        const auto teethBy = [&](const QString& option, const Path& model) {
            const Outcome outcome = runCli(
                {"analyze", pathToQt(place / "a.png"), "--coco", pathToQt(place / "a.json"), option, pathToQt(model)});
            if (outcome.status != 0)
                failTest(outcome.errors.toStdString());
            return QJsonDocument::fromJson(readFile(place / "a.json", mebibyte).c_str())["annotations"].toArray();
        };
        const Path unpacked = programPath("pantomo").parent_path().parent_path() / "fixtures";
        for (const auto& folder : std::filesystem::directory_iterator(unpacked)) {
            QCOMPARE(teethBy("--segmenter", folder.path() / "segmenter.safetensors").size(), 0);
            const QJsonValue tooth = teethBy("--classifier", folder.path() / "classifier.safetensors").at(0);
            QCOMPARE_LT(std::abs(tooth["conditions"]["caries"]["probability"].toDouble() - 0.75), 1e-4);
        }
    }

    /// The expected probabilities are those of the release that wrote the predictor.
    void formatOneCariesPredictorKeepsItsProbabilities() {
        const QString directory = pathToQt(programPath("pantomo").parent_path().parent_path() / "fixtures/model-1");
        const Outcome outcome = runCli({"caries", "score", directory + "/caries-predictor.safetensors", "--carious",
                                        directory + "/synthetic-teeth/carious", "--sound",
                                        directory + "/synthetic-teeth/sound", "--no-cache", "--json"});
        QCOMPARE(outcome.status, 0);
        const nlohmann::json result = nlohmann::json::parse(outcome.output.toStdString());
        const std::vector<double> actual = result.at("record").at("methods").at(0).at("probabilities");
        const std::vector expected = {0.491041, 0.671312, 0.999707, 0.662221, 0.182969, 0.001425, 0.013004, 0.030729};
        QCOMPARE(actual.size(), expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index)
            QCOMPARE_LT(std::abs(actual[index] - expected[index]), 1e-4);
    }

    void eachStepKeepsTheWorkAndLeavesABackup() {
        UsedProject used;
        const QString before = contentsOf(used.project);
        const Path file = used.project.folder() / "project.sqlite";
        const StoredFormat later = laterFormat({rebuildLayers, "UPDATE layers SET note = 'second'"});
        later.upgrade(used.project.database(), file);
        QCOMPARE(used.project.database().integer("PRAGMA user_version"), now_ + 2);
        verifyWork(used.project); // no cascade has deleted the layers' teeth
        const Database between(backupBefore(file, now_ + 1), Database::Open::Existing);
        QCOMPARE(between.integer("SELECT min(note = 'rebuilt') FROM layers"), 1);

        create_directory(used.scratch / "old");
        copy_file(backupBefore(file, now_), used.scratch / "old/project.sqlite");
        QCOMPARE(contentsOf(Project::open(used.scratch / "old")), before);
        Database fresh(used.scratch / "fresh", Database::Open::OrCreate);
        later.create(fresh);
        QCOMPARE(schemaOf(fresh), schemaOf(used.project.database()));
    }

    void aStepThatFailsChangesNothing() {
        UsedProject used;
        const QString before = contentsOf(used.project);
        const Path file = used.project.folder() / "project.sqlite";
        const auto refusal = [&](const char* step) {
            return errorOf([&] { laterFormat({step}).upgrade(used.project.database(), file); });
        };
        PANTOMO_VERIFY_CONTAINS(refusal("DELETE FROM teeth; DROP TABLE nothing_here"), "stays as it was");
        PANTOMO_VERIFY_CONTAINS(refusal("DELETE FROM layers"), "others that are missing");
        remove(backupBefore(file, now_));
        create_directories(backupBefore(file, now_) / "in the way");
        PANTOMO_VERIFY_CONTAINS(refusal("DELETE FROM teeth"), "cannot be written"); // no backup, no step
        QCOMPARE(contentsOf(Project::open(used.project.folder())), before);
    }

    void aNewerFileIsRefusedUntouched() {
        const Scratch place;
        Project::openOrCreate(place / "p").database().run("PRAGMA user_version = 99");
        PackageFile::create(place / "reader", "").database().run("PRAGMA user_version = 99");
        const std::string before = readFile(place / "p/project.sqlite", mebibyte);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { Project::open(place / "p"); }), "newer Pantomo");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { PackageFile::open(place / "reader"); }), "newer Pantomo");
        QVERIFY(readFile(place / "p/project.sqlite", mebibyte) == before);
    }
};

PANTOMO_TEST(MigrationTest)
#include "migration_test.moc"
