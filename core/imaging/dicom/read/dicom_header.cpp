#include "core/imaging/dicom/read/dicom_header.h"

#include "core/base/ids.h"
#include "core/imaging/dicom/read/dicom_file.h"

#include <algorithm>
#include <charconv>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <ranges>

namespace pantomo::dicom {
namespace {

std::optional<Spacing> spacingIn(DcmItem& data, const DcmTagKey& tag, Spacing::Plane plane) {
    const double vertical = number(data, tag, 0).value_or(0);
    const double horizontal = number(data, tag, 1).value_or(vertical);
    return vertical > 0 && horizontal > 0 ? std::optional(Spacing{vertical, horizontal, plane}) : std::nullopt;
}

/// As in DICOM PS3.3, 10.7.1.1: a Pixel Spacing that differs from the detector's has been corrected.
std::optional<Spacing> readSpacing(DcmItem& data) {
    auto detector = spacingIn(data, DCM_ImagerPixelSpacing, Spacing::Plane::Detector);
    if (!detector)
        detector = spacingIn(data, DCM_NominalScannedPixelSpacing, Spacing::Plane::Detector);
    auto stated = spacingIn(data, DCM_PixelSpacing, Spacing::Plane::Unstated);
    if (!stated || (detector && detector->vertical == stated->vertical && detector->horizontal == stated->horizontal))
        return detector;
    if (detector || !text(data, DCM_PixelSpacingCalibrationType).empty())
        stated->plane = Spacing::Plane::Calibrated;
    return stated;
}

/// YYYYMMDD as a number, or 0.
int dateIn(DcmItem& data, const DcmTagKey& tag) {
    std::string digits = text(data, tag);
    std::erase_if(digits, [](char letter) { return letter == '.' || letter == '-'; });
    int date = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), date);
    return date >= 1800'01'01 && date <= 9999'12'31 ? date : 0;
}

std::optional<int> readAge(DcmItem& data, int date) {
    constexpr int oldest = 115; // anonymisers put 1900 or earlier in place of a birth date
    if (const int born = dateIn(data, DCM_PatientBirthDate); born > 1900'01'01 && date >= born)
        if (const int years = (date - born) / 1'00'00; years <= oldest)
            return years;
    const std::string stated = text(data, DCM_PatientAge);
    int count = 0;
    std::from_chars(stated.data(), stated.data() + stated.size(), count);
    if (count <= 0)
        return std::nullopt;
    return count / (stated.ends_with('M') ? 12 : stated.ends_with('W') ? 52 : stated.ends_with('D') ? 365 : 1);
}

std::string formatDate(int date) {
    return date == 0 ? std::string() : std::to_string(date).insert(6, "-").insert(4, "-");
}

/// The first of `tags` that has a value, at the top level or in the first item of Request Attributes Sequence.
std::string findRequestText(DcmItem& data, std::initializer_list<DcmTagKey> tags) {
    DcmItem* request = nullptr;
    data.findAndGetSequenceItem(DCM_RequestAttributesSequence, request);
    for (const DcmTagKey& tag : tags)
        for (DcmItem* item : {&data, request})
            if (std::string value = item != nullptr ? text(*item, tag) : ""; !value.empty())
                return value;
    return {};
}

std::string readIssuer(DcmItem& data) {
    std::string issuer = text(data, DCM_IssuerOfPatientID);
    DcmItem* qualifiers = nullptr;
    if (issuer.empty() && data.findAndGetSequenceItem(DCM_IssuerOfPatientIDQualifiersSequence, qualifiers).good())
        return text(*qualifiers, DCM_UniversalEntityID);
    return issuer;
}

/// The transformation from Patient Orientation to L\F, in which rows run to the patient's left and columns to the feet.
/// Field of View Rotation and Horizontal Flip describe how the stored pixels came about, so they are not applied.
Orientation readOrientation(DcmItem& data) {
    std::string value = text(data, DCM_PatientOrientation);
    std::ranges::transform(value, value.begin(), [](unsigned char letter) { return std::toupper(letter); });
    std::erase(value, ' ');
    const std::size_t separator = value.find('\\');
    if (separator == std::string::npos)
        return {};
    std::string horizontal = value.substr(0, separator);
    std::string vertical = value.substr(separator + 1);
    const auto isLongitudinal = [](const std::string& axis) { return axis.starts_with('H') || axis.starts_with('F'); };
    if (isLongitudinal(horizontal) == isLongitudinal(vertical))
        return {};
    Orientation orientation{.isTransposed = isLongitudinal(horizontal)};
    if (orientation.isTransposed)
        std::swap(horizontal, vertical);
    orientation.flipsVertically = vertical.starts_with('H');
    // Without a left-right component, as in A\H, the image is only rotated.
    const std::size_t side = horizontal.find_first_of("LR");
    orientation.flipsHorizontally = side != std::string::npos ? horizontal[side] == 'R' : orientation.isReflection();
    return orientation;
}

/// The modality if the file is marked as anything but a projection radiograph that may be panoramic.
std::string readOtherModality(DcmItem& data) {
    std::string modality = text(data, DCM_Modality);
    if (isOtherModality(modality))
        return modality;
    const std::string sopClass = text(data, DCM_SOPClassUID);
    for (const auto& [prefix, name] : {std::pair(UID_CTImageStorage, "CT"), {UID_MRImageStorage, "MR"}})
        if (sopClass == prefix || sopClass.starts_with(std::string(prefix) + '.'))
            return name;
    return {};
}

} // namespace

bool isOtherModality(std::string_view modality) {
    constexpr std::array<std::string_view, 35> otherModalities = {
        "BMD", "CT",      "DMS",    "ES",  "GM", "IO",  "IVOCT", "IVUS", "MG", "MR", "NM", "OCT",
        "OP",  "OPT",     "OSS",    "PT",  "RF", "SEG", "SM",    "TG",   "US", "XA", "XC", "DG",
        "LS",  "RTIMAGE", "RTDOSE", "ECG", "PA", "CFM", "SR",    "DOC",  "PR", "KO", "REG"};
    return std::ranges::contains(otherModalities, modality);
}

std::string formatPersonName(std::string name) {
    std::ranges::replace(name, '^', ' ');
    name.erase(name.find_last_not_of(" =") + 1);
    return name;
}

/// Converts the PN value "Pereira^Luís^^Dr" to "Dr Luís Pereira".
static std::string formatPhysicianName(std::string_view name) {
    auto components =
        name.substr(0, name.find('=')) | std::views::split('^') | std::ranges::to<std::vector<std::string>>();
    components.resize(5);
    std::vector<std::string> words{components[3], components[1], components[2], components[0], components[4]};
    std::erase(words, "");
    return words.empty() ? formatPersonName(std::string(name)) : joined(words, " ");
}

Exposure readExposure(DcmItem& data) {
    int date = 0;
    for (const DcmTagKey& tag : {DCM_AcquisitionDate, DCM_StudyDate, DCM_ContentDate})
        date = date != 0 ? date : dateIn(data, tag);
    const std::string sex = text(data, DCM_PatientSex);
    return {
        .patientId = text(data, DCM_PatientID),
        .patientName = formatPersonName(text(data, DCM_PatientName)),
        .date = formatDate(date),
        .age = readAge(data, date),
        .issuer = readIssuer(data),
        .birthDate = formatDate(dateIn(data, DCM_PatientBirthDate)),
        .sex = sex == "M" || sex == "F" || sex == "O" ? sex : "",
        .accessionNumber = findRequestText(data, {DCM_AccessionNumber}),
        .referrer = formatPhysicianName(findRequestText(data, {DCM_ReferringPhysicianName, DCM_RequestingPhysician})),
        .indication =
            findRequestText(data, {DCM_ReasonForTheRequestedProcedure, DCM_ReasonForVisit, DCM_RETIRED_ReasonForStudy,
                                   DCM_AdmittingDiagnosesDescription, DCM_AdditionalPatientHistory}),
        .dicomName = text(data, DCM_PatientName)};
}

Radiograph readHeader(DcmDataset& data) {
    const Orientation orientation = readOrientation(data);
    const std::string burnedIn = text(data, DCM_BurnedInAnnotation);
    const DcmXfer syntax(data.getOriginalXfer());
    return {.spacing = readSpacing(data),
            .exposure = readExposure(data),
            .mirrored = orientation.isReflection(),
            .orientation = orientation,
            .hasBurnedInText = burnedIn.starts_with('Y') || burnedIn.starts_with('y'),
            .isLossy = text(data, DCM_LossyImageCompression) == "01" || syntax.isPixelDataLossyCompressed(),
            .otherModality = readOtherModality(data)};
}

} // namespace pantomo::dicom
