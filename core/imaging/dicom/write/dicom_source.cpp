#include "core/imaging/dicom/write/dicom_source.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/read/dicom_header.h"
#include "core/imaging/dicom/write/dicom_values.h"
#include "core/imaging/image_header.h"
#include "core/imaging/reorient.h"

#include <chrono>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <format>

namespace pantomo {
namespace {

using dicom::put;

std::string encodeDate(std::string date) {
    std::erase(date, '-');
    return date;
}

void putPixels(DcmDataset& data, const Radiograph& radiograph) {
    const cv::Mat& pixels = radiograph.pixels;
    const bool deep = pixels.depth() == CV_16U;
    dicom::describePixels(data, pixels.cols, pixels.rows, deep ? 16 : 8);
    const Window window = firstWindow(radiograph);
    put(data, {{DCM_WindowCenter, std::to_string(cvRound(window.centre()))},
               {DCM_WindowWidth, std::to_string(std::max(1, cvRound(window.width())))}});
    if (deep)
        data.putAndInsertUint16Array(DCM_PixelData, pixels.ptr<Uint16>(), pixels.total());
    else
        data.putAndInsertUint8Array(DCM_PixelData, pixels.data, pixels.total());
}

void putSpacing(DcmDataset& data, const Spacing& spacing) {
    const std::string value = std::format("{:.6g}\\{:.6g}", spacing.vertical, spacing.horizontal);
    put(data, {{spacing.plane == Spacing::Plane::Detector ? DCM_NominalScannedPixelSpacing : DCM_PixelSpacing, value}});
    if (spacing.plane == Spacing::Plane::Calibrated)
        put(data, {{DCM_PixelSpacingCalibrationType, "GEOMETRY"},
                   {DCM_PixelSpacingCalibrationDescription, "As in the source image"}});
}

/// Every object of a study repeats these attributes, even if they are empty. Malformed values are not repeated.
void copyStudy(DcmDataset& from, DcmDataset& to) {
    const Exposure exposure = dicom::readExposure(from);
    put(to, {{DCM_SpecificCharacterSet, "ISO_IR 192"},
             {DCM_PatientBirthDate, encodeDate(exposure.birthDate)},
             {DCM_PatientSex, exposure.sex}});
    for (const DcmTagKey& tag : {DCM_PatientName, DCM_PatientID, DCM_StudyInstanceUID, DCM_StudyDate, DCM_StudyTime,
                                 DCM_StudyID, DCM_AccessionNumber, DCM_ReferringPhysicianName})
        put(to, {{tag, dicom::text(from, tag)}});
    for (const DcmTagKey& tag : {DCM_StudyDate, DCM_StudyTime})
        if (DcmElement* element = nullptr; to.findAndGetElement(tag, element).good() && element->checkValue("1").bad())
            element->clear();
    for (const DcmTagKey& tag : {DCM_IssuerOfPatientID, DCM_IssuerOfPatientIDQualifiersSequence})
        from.findAndInsertCopyOfElement(tag, &to);
}

/// The attributes whose change makes a radiograph another patient's as far as an archive is concerned.
std::string formatIdentitySeed(const Exposure& exposure) {
    return joined({exposure.patientId, exposure.issuer, dicom::formatPersonName(exposure.patientName),
                   exposure.birthDate, exposure.sex},
                  "\n");
}

bool hasInstanceUids(DcmDataset& data) {
    return std::ranges::all_of(
        std::array{DCM_SOPClassUID, DCM_SOPInstanceUID, DCM_SeriesInstanceUID, DCM_StudyInstanceUID},
        [&](const DcmTagKey& tag) { return data.tagExistsWithValue(tag); });
}

/// An identifier is never shortened or altered, since it could then be another patient's.
std::string requireValidIdentifier(const std::string& value, std::size_t maxLength) {
    if (dicom::encodeShortText(value, maxLength) != value)
        throw Error("'%1' cannot be written to DICOM, which allows at most %2 characters and no backslash there", value,
                    maxLength);
    return value;
}

} // namespace

DicomSource::DicomSource(const Path& image, const Exposure& exposure, const std::string& digest, std::string comment)
    : comment_(std::move(comment)) {
    if (imageFormatOfFile(image) == ImageFormat::Dicom) {
        image_ = dicom::openFile(image);
        const Radiograph header = dicom::readHeader(*image_->getDataset());
        if (formatIdentitySeed(header.exposure) == formatIdentitySeed(exposure) &&
            hasInstanceUids(*image_->getDataset())) {
            storedToUpright_ = header.orientation.append(getPathOrientation(image));
            isMirrored_ = header.mirrored;
            isLossy_ = header.isLossy;
            return;
        }
    }
    createCapture(image, exposure, digest);
}

DicomSource::~DicomSource() = default;

void DicomSource::createCapture(const Path& image, const Exposure& exposure, const std::string& digest) {
    dicom::prepare();
    const Radiograph radiograph = loadRadiograph(image);
    captured_ = true;
    isMirrored_ = radiograph.mirrored;
    isLossy_ = radiograph.isLossy;
    const std::string studySeed = joined(
        {digest, formatIdentitySeed(exposure), exposure.date, exposure.accessionNumber, exposure.referrer}, "\n");
    const std::string imageSeed = studySeed + '\n' + std::to_string(radiograph.orientation.getCode());
    const bool hasDicomName = dicom::formatPersonName(exposure.dicomName) == exposure.patientName;
    image_ = std::make_unique<DcmFileFormat>();
    DcmDataset& data = *image_->getDataset();
    put(data, {{DCM_SpecificCharacterSet, "ISO_IR 192"},
               {DCM_PatientName, hasDicomName ? exposure.dicomName : dicom::encodePersonName(exposure.patientName)},
               {DCM_PatientID, requireValidIdentifier(exposure.patientId, 64)},
               {DCM_PatientBirthDate, encodeDate(exposure.birthDate)},
               {DCM_PatientSex, exposure.sex},
               {DCM_StudyInstanceUID, dicom::deriveUid("study " + studySeed)},
               {DCM_StudyDate, encodeDate(exposure.date)},
               {DCM_StudyTime, ""},
               {DCM_StudyID, ""},
               {DCM_AccessionNumber, requireValidIdentifier(exposure.accessionNumber, 16)},
               {DCM_ReferringPhysicianName, dicom::encodePersonName(exposure.referrer)},
               {DCM_SOPClassUID, UID_SecondaryCaptureImageStorage},
               {DCM_SOPInstanceUID, dicom::deriveUid("image " + imageSeed)},
               {DCM_SeriesInstanceUID, dicom::deriveUid("series " + imageSeed)},
               {DCM_Modality, "PX"},
               {DCM_BodyPartExamined, "JAW"},
               {DCM_ImageLaterality, "B"},
               {DCM_ImageType, "DERIVED\\SECONDARY"},
               {DCM_ConversionType, "WSD"},
               {DCM_SeriesNumber, "1"},
               {DCM_InstanceNumber, "1"},
               {DCM_PatientOrientation, "L\\F"},
               {DCM_LossyImageCompression, isLossy_ ? "01" : "00"},
               {DCM_ImageComments, isMirrored_ ? joined({mirroredWarning(), comment_}, " ") : comment_}});
    if (!exposure.issuer.empty())
        put(data, {{DCM_IssuerOfPatientID, requireValidIdentifier(exposure.issuer, 64)}});
    if (radiograph.hasBurnedInText)
        put(data, {{DCM_BurnedInAnnotation, "YES"}});
    if (isLossy_ && imageFormatOfFile(image) != ImageFormat::Dicom) {
        const auto byteCount = static_cast<double>(radiograph.pixels.total() * radiograph.pixels.elemSize());
        put(data, {{DCM_LossyImageCompressionMethod, "ISO_10918_1"},
                   {DCM_LossyImageCompressionRatio,
                    std::format("{:.2f}", byteCount / static_cast<double>(file_size(image)))}});
    }
    if (radiograph.spacing)
        putSpacing(data, *radiograph.spacing);
    putPixels(data, radiograph);
}

std::string DicomSource::capture() const {
    return captured_ ? dicom::serialise(*image_) : std::string();
}

std::unique_ptr<DcmFileFormat> DicomSource::createObject(const ObjectKind& kind, const ObjectRevision& revision) const {
    DcmDataset& image = *image_->getDataset();
    auto object = std::make_unique<DcmFileFormat>();
    copyStudy(image, *object->getDataset());
    const std::string seed =
        joined({kind.sopClass, dicom::text(image, DCM_SOPInstanceUID), formatIdentitySeed(dicom::readExposure(image)),
                revision.key.empty() ? dicom::newUid() : revision.key},
               "\n");
    // Content Date and Time are local, like the study's, since no Timezone Offset From UTC is written.
    std::time_t seconds = std::time(nullptr);
    std::tm parts{};
    if (strptime(revision.time.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) != nullptr)
        seconds = timegm(&parts);
    localtime_r(&seconds, &parts);
    put(*object->getDataset(),
        {{DCM_SOPClassUID, kind.sopClass},
         {DCM_SOPInstanceUID, dicom::deriveUid("instance " + seed)},
         {DCM_SeriesInstanceUID, dicom::deriveUid("series " + seed)},
         {DCM_Modality, kind.modality},
         {DCM_SeriesDescription, kind.description + (comment_.empty() ? "" : ", " + comment_)},
         {DCM_SeriesNumber, kind.seriesNumber},
         {DCM_InstanceNumber, "1"},
         {DCM_ContentDate, std::format("{}{:02}{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday)},
         {DCM_ContentTime, std::format("{:02}{:02}{:02}", parts.tm_hour, parts.tm_min, parts.tm_sec)},
         {DCM_Manufacturer, "Pantomo"},
         {DCM_ManufacturerModelName, "Pantomo (research software, not a medical device)"},
         {DCM_DeviceSerialNumber, "0"},
         {DCM_SoftwareVersions, version()}});
    return object;
}

void DicomSource::refer(DcmItem& item) const {
    put(item, {{DCM_ReferencedSOPClassUID, dicom::text(*image_->getDataset(), DCM_SOPClassUID)},
               {DCM_ReferencedSOPInstanceUID, dicom::text(*image_->getDataset(), DCM_SOPInstanceUID)}});
}

std::string DicomSource::encapsulatedPdf(std::string_view pdf, bool verified, const ObjectRevision& revision) const {
    const auto object = createObject({UID_EncapsulatedPDFStorage, "DOC", "Report", "901"}, revision);
    DcmDataset& data = *object->getDataset();
    put(data, {{DCM_ConversionType, "WSD"},
               {DCM_AcquisitionDateTime, ""},
               {DCM_BurnedInAnnotation, "YES"},
               {DCM_DocumentTitle, "Panoramic radiograph report"},
               {DCM_VerificationFlag, verified ? "VERIFIED" : "UNVERIFIED"},
               {DCM_MIMETypeOfEncapsulatedDocument, "application/pdf"},
               {DCM_EncapsulatedDocumentLength, std::to_string(pdf.size())}});
    dicom::addCode(data, DCM_ConceptNameCodeSequence, "18748-4", "LN", "Diagnostic Imaging Report");
    refer(dicom::addItem(data, DCM_SourceInstanceSequence));
    data.putAndInsertUint8Array(DCM_EncapsulatedDocument, reinterpret_cast<const Uint8*>(pdf.data()), pdf.size());
    return dicom::serialise(*object);
}

} // namespace pantomo
