#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/mask_image.h"
#include "tests/support/dicom/dicom_fixture.h"

#include <opencv2/imgcodecs.hpp>
#include <set>

using namespace pantomo;
using test::findDicomText;

class DicomWriteTest : public QObject {
    Q_OBJECT

    static Analysis createTeeth(const std::vector<int>& numbers) {
        Analysis analysis{96, 48};
        for (const int number : numbers)
            analysis.teeth.emplace_back(number, maskWhere({2, 1, 1, 1}, [](int, int) { return true; }));
        return analysis;
    }
    static std::vector<std::string> createObjects(const DicomSource& source, const ObjectRevision& revision = {}) {
        const StructuredReport report{{"Signed."},     {{36, "36: caries"}, {0, "Sinus opacity"}},
                                      "Caries on 36.", "Restore.",
                                      {"Addendum 1"},  {{"João Silva", "2024-03-04T10:11:12.123Z"}}};
        std::vector<std::string> objects{source.segmentation(createTeeth({36, 55, 246, 111}), {"Pantomo"}, revision),
                                         source.encapsulatedPdf("%PDF-1.4\n", true, revision),
                                         source.createStructuredReport(report, revision),
                                         source.createStructuredReport({}, revision), source.capture()};
        std::erase(objects, std::string());
        return objects;
    }

    test::Scratch scratch_;
    Path dicom_ = test::writeDicom(scratch_ / "a.dcm", test::createNoise(1, {96, 48}, CV_16U, 4000),
                                   {{DCM_PatientOrientation, "R\\F"},
                                    {DCM_PatientBirthDate, "19800102"},
                                    {DCM_PatientSex, "U"},
                                    {DCM_StudyTime, "10:11"},
                                    {DCM_ImagerPixelSpacing, "0.1\\0.1"},
                                    {DCM_LossyImageCompression, "01"}});
    Exposure exposure_ = loadRadiograph(dicom_).exposure;
    Exposure corrected_{
        .patientId = "EX-2002", .patientName = "Sample, Beta", .issuer = "SOUTH", .sex = "F", .referrer = "Dr Ana"};
    Path jpeg_ = scratch_ / "a.jpg";

private slots:
    void initTestCase() { QVERIFY(cv::imwrite(jpeg_, test::createNoise(2))); }

    void objectsJoinTheStudyOfAnUnchangedIdentity() {
        const DicomSource source(dicom_, exposure_, "digest", "");
        QVERIFY(source.capture().empty());
        for (const std::string& object : createObjects(source))
            for (const DcmTagKey& tag : {DCM_StudyInstanceUID, DCM_PatientID, DCM_PatientName, DCM_PatientBirthDate})
                QCOMPARE(findDicomText(object, tag), findDicomText(readFile(dicom_, mebibyte), tag));
    }

    void correctedPatientGetsANewStudy() {
        const std::vector<std::string> objects = createObjects(DicomSource(dicom_, corrected_, "digest", ""));
        const std::string original = readFile(dicom_, mebibyte);
        for (const std::string& object : objects) {
            QCOMPARE(findDicomText(object, DCM_PatientID), "EX-2002");
            QCOMPARE(findDicomText(object, DCM_PatientName), "Sample^Beta");
            QCOMPARE(findDicomText(object, DCM_StudyInstanceUID), findDicomText(objects.back(), DCM_StudyInstanceUID));
            for (const DcmTagKey& tag : {DCM_StudyInstanceUID, DCM_SOPInstanceUID, DCM_PatientID, DCM_PatientBirthDate})
                QVERIFY(!object.contains(findDicomText(original, tag)));
        }
        QVERIFY(
            test::arePixelsEqual(decodeRadiograph(objects.back(), "capture").pixels, loadRadiograph(dicom_).pixels));
        QVERIFY(findDicomText(DicomSource(dicom_, {"EX-2003"}, "digest", "").capture(), DCM_StudyInstanceUID) !=
                findDicomText(objects.back(), DCM_StudyInstanceUID));
    }

    void uidsChangeOnlyWithTheRevision() {
        const auto create = [this](const char* key) {
            return createObjects(DicomSource(dicom_, exposure_, "digest", ""), {key, "2024-03-04T10:11:12.123Z"});
        };
        QVERIFY(create("first") == create("first"));
        for (const auto& [first, second] : {std::pair("first", "second"), {"", ""}})
            QVERIFY(findDicomText(create(first)[1], DCM_SOPInstanceUID) !=
                    findDicomText(create(second)[1], DCM_SOPInstanceUID));
    }

    void jpegSourceIsMarkedLossy() {
        const std::vector<std::string> objects = createObjects(DicomSource(jpeg_, corrected_, "digest", ""));
        QCOMPARE(findDicomText(objects.front(), DCM_LossyImageCompression), "01");
        QCOMPARE(findDicomText(objects.back(), DCM_LossyImageCompression), "01");
    }

    void segmentationFollowsTheStoredPixels() {
        const std::string object = DicomSource(dicom_, exposure_, "digest", "").segmentation(createTeeth({36}), {});
        const std::string_view bits = std::string_view(object).substr(object.size() - 96 * 48 / 8);
        constexpr int expectedBit = 96 + (95 - 2);
        QCOMPARE(bits[expectedBit / 8], 1 << expectedBit % 8);
    }

    void eachToothHasItsOwnCode() {
        const auto object = dicom::parse(
            DicomSource(dicom_, exposure_, "digest", "").segmentation(createTeeth({std::from_range, fdi::all()}), {}));
        std::map<std::string, std::string> labelsByCode;
        DcmItem* segment = nullptr;
        DcmItem* code = nullptr;
        for (int index = 0; object->getDataset()->findAndGetSequenceItem(DCM_SegmentSequence, segment, index).good();
             ++index) {
            QVERIFY(segment->findAndGetSequenceItem(DCM_SegmentedPropertyTypeCodeSequence, code).good());
            labelsByCode[dicom::text(*code, DCM_CodeValue)] =
                dicom::text(*segment, DCM_SegmentLabel) + ' ' + dicom::text(*code, DCM_CodeMeaning);
        }
        QCOMPARE(labelsByCode.size(), 52U);
        QCOMPARE(labelsByCode["866006002"], "36 Permanent mandibular left first molar tooth");
        QCOMPARE(labelsByCode["27855007"], "55 Deciduous maxillary right second molar tooth");
    }

    void objectsPassDciodvfy() {
        for (const auto& [image, exposure] :
             {std::pair(dicom_, exposure_), {dicom_, corrected_}, {jpeg_, corrected_}, {jpeg_, {}}}) {
            for (const std::string& object : createObjects(DicomSource(image, exposure, "digest", "synthetic"))) {
                const std::optional<QString> errors = test::runDciodvfy(object);
                if (!errors)
                    QSKIP("Skipped: dciodvfy (dicom3tools) is not installed.");
                QVERIFY2(errors->isEmpty(), qPrintable(toQt(findDicomText(object, DCM_Modality)) + ": " + *errors));
            }
        }
    }
};

PANTOMO_TEST(DicomWriteTest)
#include "dicom_write_test.moc"
