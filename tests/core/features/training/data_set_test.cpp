#include "core/features/training/patient_split.h"
#include "core/features/training/segmenter_cycle.h"
#include "core/formats/annotations/coco.h"
#include "core/project/storage/case_reviews.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;
using namespace pantomo::training;

class DataSetTest : public QObject {
    Q_OBJECT

    static CropSet write(test::SampleProject& sample, DataSetOptions options = {}) {
        options.side = 16;
        writeDataSet(sample.project, sample.scratch / "set", options, noProgress,
                     [](const std::string& cause) { QFAIL(cause.c_str()); });
        return CropSet(sample.scratch / "set");
    }

    static std::set<Id> radiographsIn(const CropSet& set, Split split) {
        CropSet::Reader reader(set, split, CropContext::Less);
        std::set<Id> ids;
        for (std::int64_t index = 0; index < set.size(split); ++index)
            ids.insert(reader.labels(index).radiograph);
        return ids;
    }

    static void decide(test::SampleProject& sample, Id radiograph, const Finding& finding, Verdict verdict) {
        ReviewStore(sample.project).append(radiograph, "Ana", "Decide", {.verdicts = {{finding, verdict}}});
    }

    static void name(test::SampleProject& sample, Id radiograph, const std::string& patient,
                     const std::string& split = {}) {
        RadiographRecord record = sample.cases.radiograph(radiograph);
        record.patient = patient;
        record.split = split;
        sample.cases.updateDetails(record);
    }

private slots:
    void patientsStayWholeAndHeldOutOnesNeverReachPretraining() {
        test::SampleProject sample(44); // 20 patients with a labelled and an unlabelled radiograph, and 4 strangers
        for (Id id = 1; id <= 40; ++id) {
            name(sample, id, "CANARY" + std::to_string(id % 20));
            if (id <= 20)
                sample.cases.saveLabels(id, LabelSource::Report, "report",
                                        {{36, id <= 7 ? "root_fragment" : "caries"}});
        }
        const CropSet set = write(sample, {.seed = 7});
        QCOMPARE(set.size(Split::Train), 14 * 30);
        QCOMPARE(set.size(Split::Validation), 3 * 30);
        QCOMPARE(set.size(Split::Test), 3 * 30);
        QCOMPARE(set.positives(Split::Validation, 0), 1);
        QCOMPARE(set.positives(Split::Test, 0), 1);
        std::set<Id> expected = {41, 42, 43, 44};
        for (const Id id : radiographsIn(set, Split::Train))
            expected.insert(id + 20);
        QVERIFY(radiographsIn(set, Split::Unlabelled) == expected);
        QVERIFY(!readFile(sample.scratch / "set/dataset.json", mebibyte).contains("CANARY"));

        const std::set<Id> tested = radiographsIn(set, Split::Test);
        for (Id id = 41; id <= 44; ++id)
            decide(sample, id, {36, "caries"}, Verdict::Present);
        const CropSet grown = write(sample);
        QCOMPARE(grown.description()["seed"].get<int>(), 7);
        QVERIFY(std::ranges::includes(radiographsIn(grown, Split::Test), tested));
    }

    void theSeedDecidesTheSplitAndImportedHeldOutImagesStaySo() {
        const auto deal = [](std::uint64_t seed, Split given) {
            std::vector<Patient> patients(100, Patient{{}, given, 1});
            patients[0].split = Split::Validation;
            dealSplits(patients, seed, true);
            std::string text;
            for (const Patient& patient : patients)
                text += std::to_string(static_cast<int>(patient.split));
            return text;
        };
        QCOMPARE(deal(1, Split::Unlabelled), deal(1, Split::Train));
        QVERIFY(deal(1, Split::Train) != deal(2, Split::Train));
        QCOMPARE(deal(3, Split::Train).front(), '1');
        QCOMPARE(std::ranges::count(deal(3, Split::Train), '2'), 15);
    }

    void theCycleOffersTheLeastCertainAndLearnsFromCorrections() {
        test::SampleProject sample(5);
        Analysis weak = test::sampleAnalysis();
        weak.teeth[0].score = 0.4;
        sample.cases.saveAnalysis(3, weak);
        name(sample, 5, "held out", "test");
        QCOMPARE(write(sample).size(Split::Unlabelled), 4 * 30 - 1);
        const auto sets = [&] { writeTeethSets(sample.project, sample.scratch / "teeth", noProgress, {}); };
        PANTOMO_VERIFY_CONTAINS(test::errorOf(sets), "correct or sign off");
        QCOMPARE(leastCertain(sample.project, noProgress).front().record.id, 3);

        ReviewPatch patch{.fields = {{field::ownTeeth, "1"}}};
        for (const Tooth& tooth : weak.teeth)
            patch.teeth[tooth.number] = tooth.mask;
        ReviewStore(sample.project).append(2, "Ana", "Only copy", patch);
        patch.teeth.erase(11);
        ReviewStore(sample.project).append(3, "Ana", "Delete", patch);
        QCOMPARE(leastCertain(sample.project, noProgress).size(), 4U);
        sets();
        const std::vector<CocoImage> labelled = readCoco(sample.scratch / "teeth/labelled.json");
        QCOMPARE(labelled.size(), 1U);
        QCOMPARE(labelled[0].analysis.teeth.size(), 29U);
        QCOMPARE(readCoco(sample.scratch / "teeth/predicted.json").size(), 3U);
    }

    void aFolderWithOtherFilesIsLeftAlone() {
        test::SampleProject sample;
        create_directories(sample.scratch / "set");
        writeFile(sample.scratch / "set/dataset.json", "mine");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { write(sample); }), "not an earlier output");
        QCOMPARE(readFile(sample.scratch / "set/dataset.json", 10), "mine");
    }

    void patientsThatWereTrainedOnAreNeverDealtAgain() {
        std::vector<Patient> patients(20, Patient{{}, Split::Train, 1});
        patients[0] = {{}, Split::Validation, 0}; // these two have no labels in the layers now chosen
        patients[1] = {{}, Split::Test, 0};
        dealSplits(patients, 1, false);
        QCOMPARE(std::ranges::count(patients, Split::Train, &Patient::split), 18);
    }

    void aMixedDentitionIsOfferedLast() {
        test::SampleProject sample(2);
        Analysis child = test::sampleAnalysis();
        child.caution = Caution::MixedDentition;
        child.teeth[0].score = 0.4;
        sample.cases.saveAnalysis(1, child);
        QCOMPARE(leastCertain(sample.project, noProgress).back().record.id, 1);
    }
};

PANTOMO_TEST(DataSetTest)
#include "data_set_test.moc"
