#include "core/features/reports/archive.h"
#include "core/features/reports/overview.h"
#include "core/features/reports/settings.h"
#include "core/features/reports/training_set.h"
#include "core/project/labels/label_resolver.h"
#include "tests/support/describe.h"
#include "tests/support/test.h"

using namespace pantomo;
using namespace pantomo::reports;

namespace {

/// A project with the radiographs 1 to 4, of which the last two have one name.
struct Clinic {
    test::Scratch scratch;
    Project project = Project::openOrCreate(scratch / "project");
    CaseStore cases{project};
    Archive archive{project};

    Clinic() {
        Settings{.numbering = Numbering::Fdi}.save(project);
        int count = 0;
        for (const char* name : {"João_01.png", "b.dcm", "twin.png", "twin.jpg"})
            cases.addRadiograph({.digest = std::to_string(++count),
                                 .name = name,
                                 .file = project.folder() / toPath(name),
                                 .width = 4,
                                 .height = 4});
    }

    ImportSummary add(const char* name, const char* text, bool replace = false) {
        writeFile(scratch / name, text);
        ImportSummary imported = archive.import({scratch / name}, replace, noProgress);
        archive.label("", noProgress);
        return imported;
    }

    QString labels(Id radiograph) const {
        const auto found = cases.labels(radiograph, LabelSource::Report);
        return found ? test::describe(*found) : "unknown";
    }

    QString looseEnds() {
        QStringList ends;
        for (const LooseEnd& end : survey(project, noProgress).looseEnds)
            ends += toQt(kindId(end.kind)) + ' ' + toQt(end.name);
        return ends.join(", ");
    }
};

} // namespace

class ArchiveTest : public QObject {
    Q_OBJECT

private slots:
    void pairsByNameAndListsTheRest() {
        Clinic clinic;
        clinic.add("laudo joao-01.TXT", "Cárie no 36.");
        clinic.add("b.txt", "Nothing abnormal.");
        clinic.add("twin.txt", "Caries in 11.");
        QCOMPARE(clinic.labels(1), "36:caries");
        QCOMPARE(clinic.labels(2), "");
        QCOMPARE(clinic.labels(3), "unknown");
        QCOMPARE(clinic.looseEnds(), "unpaired twin.txt, no_report twin.png, no_report twin.jpg");
    }

    void twoReportsThatFitOneRadiographAreNotGuessedBetween() {
        Clinic clinic;
        clinic.add("all.csv", "id,text\n2023/b,Caries in 11.\n2024/b,Caries in 12.\n");
        QCOMPARE(clinic.labels(2), "unknown");
        PANTOMO_VERIFY_CONTAINS(clinic.looseEnds(), "unpaired 2023/b, unpaired 2024/b");
    }

    void sharedToothNumbersAreNotStoredWithoutEvidence() {
        Clinic clinic;
        Settings().save(clinic.project);
        clinic.add("b.txt", "Caries in tooth 14.");
        QCOMPARE(clinic.labels(2), "unknown");
        QVERIFY(clinic.archive.needsNumberingChoice());
        const test::Outcome extraction =
            test::runCli({"reports", "extract", pathToQt(clinic.scratch / "b.txt"), "--json"});
        PANTOMO_VERIFY_CONTAINS(extraction.output, R"("numbering_assumed":true)");

        clinic.add("joao 01.txt", "Caries in teeth 3 and 30.");
        QCOMPARE(clinic.labels(2), "26:caries");
        QVERIFY(!clinic.archive.needsNumberingChoice());
    }

    void aTableOverridesNames() {
        Clinic clinic;
        clinic.add("b.txt", "Caries in 11.");
        writeFile(clinic.scratch / "pairs.csv", "Image;Report\ntwin.jpg;b.txt\ntwin.png;lost.txt\n");
        const ImportSummary summary = clinic.archive.pairByTable(clinic.scratch / "pairs.csv");
        PANTOMO_VERIFY_CONTAINS(toQt(summary.formatText()), "0 reports of this name (lost.txt)");
        clinic.archive.label("", noProgress);
        QCOMPARE(clinic.labels(4), "11:caries");
        QCOMPARE(clinic.labels(2), "unknown");
    }

    void correctionsOutliveExtraction() {
        Clinic clinic;
        clinic.add("b.txt", "Caries in 11 and 12.");
        clinic.archive.correct(1, ToothLabel{11, "caries"}, ToothLabel{21, "caries"});
        QCOMPARE(clinic.labels(2), "12:caries 21:caries");
        Settings{.numbering = Numbering::Fdi, .linking = Linking::Paper}.save(clinic.project);
        clinic.archive.label("", noProgress);
        QCOMPARE(clinic.labels(2), "12:caries 21:caries");
        clinic.archive.remove(1);
        QCOMPARE(clinic.labels(2), "unknown");
    }

    void anotherTextOfOneNameIsNeverTakenSilently() {
        Clinic clinic;
        clinic.add("b.txt", "Caries in 11.");
        QCOMPARE(
            clinic.add("b.txt", "Caries in 11.").getCount(ImportSummary::Unit::Report, ImportSummary::Outcome::Skipped),
            1U);
        QVERIFY(clinic.add("b.txt", "Caries in 12.").has(ImportSummary::Outcome::Failed));
        QCOMPARE(clinic.labels(2), "11:caries");
        clinic.add("b.txt", "Caries in 12.", true);
        QCOMPARE(clinic.labels(2), "12:caries");
    }

    void aToothThatWasNotFoundIsListedAndKept() {
        Clinic clinic;
        const std::vector<std::uint8_t> pixel = {1};
        clinic.cases.saveAnalysis(2, {.width = 4, .height = 4, .teeth = {{11, Mask({0, 0, 1, 1}, pixel)}}});
        clinic.add("b.txt", "Caries in 11. Root fragment 46.");
        QCOMPARE(clinic.labels(2), "11:caries 46:root_fragment");
        const LooseEnd first = survey(clinic.project, noProgress).looseEnds.at(0);
        QCOMPARE(kindId(first.kind), "tooth_not_found");
        QCOMPARE(first.tooth, 46);
    }

    void onlyReportedRadiographsOfTheTrainingSplitAreExported() {
        Clinic clinic;
        const std::vector<std::uint8_t> pixels = {1, 1};
        const std::vector<Tooth> teeth = {{11, Mask({0, 1, 2, 1}, pixels)}, {21, Mask({1, 1, 2, 1}, pixels)}};
        for (const Id radiograph : {1, 2, 3})
            clinic.cases.saveAnalysis(radiograph, {.width = 4, .height = 4, .teeth = teeth});
        clinic.cases.updateDetails({.id = 1, .split = "test"});
        clinic.add("joao 01.txt", "Post in 11.");
        clinic.add("b.txt", "Caries in 21.");
        writeTrainingSet(clinic.project, clinic.scratch / "set", noProgress);
        QCOMPARE(toQt(readFile(clinic.scratch / "set/labels.csv", mebibyte)).remove('\r'),
                 "image,x,y,caries\nb,0,1,0\nb,2,1,1\n");

        for (const Id radiograph : {1, 2, 3}) // later radiographs of the test patient
            clinic.cases.updateDetails({.id = radiograph, .patient = "P", .split = radiograph == 1 ? "test" : ""});
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { writeTrainingSet(clinic.project, clinic.scratch / "set", noProgress); }),
            "nothing to train on");
    }

    void exportLeavesConditionWithoutToothUnknown() {
        Clinic clinic;
        const std::vector<std::uint8_t> pixel = {1};
        for (const Id radiograph : {1, 2})
            clinic.cases.saveAnalysis(radiograph,
                                      {.width = 4, .height = 4, .teeth = {{36, Mask({0, 0, 1, 1}, pixel)}}});
        clinic.add("joao 01.txt", "Caries in 36.");
        clinic.add("b.txt", "Caries in the left mandible. Post in 36.");
        const Path directory = clinic.scratch / "set";
        writeTrainingSet(clinic.project, directory, noProgress);
        QCOMPARE(readFile(directory / "labels.csv", mebibyte),
                 "image,x,y,caries,metallic_core\nJoão_01,0,0,1,0\nb,0,0,,1\n");
        PANTOMO_VERIFY_CONTAINS(toQt(readFile(directory / "teeth.json", mebibyte)), "\"../project/b.dcm\"");

        writeFile(directory / "labels.csv", "edited");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writeTrainingSet(clinic.project, directory, noProgress); }),
                                "labels.csv");
        QCOMPARE(readFile(directory / "labels.csv", mebibyte), "edited");
    }

    void anUnreadableReportLeavesLabelsUnknown() {
        Clinic clinic;
        clinic.add("b.txt",
                   "Zahn 36 wurzelgefüllt, deutliche Aufhellung, Weisheitszähne verlagert, Kieferhöhlen frei.");
        QCOMPARE(clinic.labels(2), "unknown");
        PANTOMO_VERIFY_CONTAINS(clinic.looseEnds(), "unread b.txt");
    }

    void aCancelledRunChangesNothing() {
        Clinic clinic;
        clinic.add("b.txt", "Caries in 11; post in 21.");
        Settings{.numbering = Numbering::Fdi, .linking = Linking::Paper}.save(clinic.project);
        const auto cancel = [](std::size_t done, std::size_t) {
            if (done > 0)
                throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, clinic.archive.label("", cancel));
        QCOMPARE(clinic.labels(2), "11:caries 21:metallic_core");
    }

    void theCommandLinePromotesPhrases() {
        Clinic clinic;
        clinic.add("b.txt", "Pulp stones in 16. No pulp stone in 17. Denticle in 26.");
        const QString project = pathToQt(clinic.project.folder());
        QCOMPARE(test::runCli({"reports", "mark", project, "pulp stones", "denticle", "--new-condition", "Pulp stone"})
                     .status,
                 0);
        QCOMPARE(clinic.labels(2), "16:pulp_stone 26:pulp_stone");
        QVERIFY(test::runCli({"reports", "phrases", project, "--threshold", "2"})
                    .output.startsWith("3\tpulp_stone (condition)"));
    }

    void aConditionWithNoToothClearsNoTooth() {
        Clinic clinic;
        clinic.add("b.txt", "Periapical lesion in the left mandible.\nCaries in 11.");
        const auto answer = [&](const char* condition) {
            return loadSourceLabels(clinic.project, 2, LabelSource::Report).getAnswer(21, condition);
        };
        QCOMPARE(answer("caries"), false);
        QVERIFY(!answer("periapical_rarefaction"));
        clinic.archive.correct(1, ToothLabel{0, "periapical_rarefaction"}, ToothLabel{36, "periapical_rarefaction"});
        QCOMPARE(answer("periapical_rarefaction"), false);
    }
};

PANTOMO_TEST(ArchiveTest)
#include "archive_test.moc"
