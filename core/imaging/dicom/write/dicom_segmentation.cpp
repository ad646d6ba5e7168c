// DCMTK's own segmentation classes insist on a frame of reference, so this follows PS3.3, A.51 directly.
#include "core/base/message.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/dicom/write/dicom_values.h"
#include "core/imaging/reorient.h"
#include "core/imaging/tooth_colour.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

using dicom::addCode;
using dicom::addItem;
using dicom::put;

/// CIELAB, with each part spread over 16 bits.
std::string displayColour(int tooth) {
    const std::uint32_t colour = toothColour(siteOf(tooth));
    cv::Mat3b pixel(1, 1, cv::Vec3b(colour >> 16, colour >> 8 & 0xFF, colour & 0xFF));
    cv::cvtColor(pixel, pixel, cv::COLOR_RGB2Lab);
    const auto part = [&pixel](int index) { return std::to_string(pixel(0, 0)[index] * 257); };
    return part(0) + '\\' + part(1) + '\\' + part(2);
}

void describeSegment(DcmItem& segment, const std::string& number, int tooth, const OutlineSource& source) {
    put(segment, {{DCM_SegmentNumber, number},
                  {DCM_SegmentLabel, toothClassName(tooth)},
                  {DCM_SegmentDescription, "FDI " + toothClassName(tooth)},
                  {DCM_SegmentAlgorithmType, source.algorithm.empty() ? "MANUAL"
                                             : source.byPeople        ? "SEMIAUTOMATIC"
                                                                      : "AUTOMATIC"},
                  {DCM_RecommendedDisplayCIELabValue, displayColour(tooth)}});
    if (!source.algorithm.empty())
        put(segment, {{DCM_SegmentAlgorithmName, source.algorithm}});
    if (kindOf(tooth) == ToothKind::Implant) {
        addCode(segment, DCM_SegmentedPropertyCategoryCodeSequence, "260787004", "SCT", "Physical object");
        addCode(segment, DCM_SegmentedPropertyTypeCodeSequence, "40388003", "SCT", "Implant");
    } else {
        addCode(segment, DCM_SegmentedPropertyCategoryCodeSequence, "91723000", "SCT", "Anatomical Structure");
        if (kindOf(tooth) == ToothKind::Natural)
            dicom::addToothCode(segment, DCM_SegmentedPropertyTypeCodeSequence, tooth);
        else
            addCode(segment, DCM_SegmentedPropertyTypeCodeSequence, "38199008", "SCT", "Tooth");
    }
    if (kindOf(tooth) != ToothKind::Natural)
        dicom::addToothCode(segment, DCM_AnatomicRegionSequence, siteOf(tooth));
}

/// Returns the item that is to refer to the source image.
DcmItem& describeFrame(DcmItem& frame, const std::string& number) {
    put(addItem(frame, DCM_FrameContentSequence), {{DCM_DimensionIndexValues, number}});
    put(addItem(frame, DCM_SegmentIdentificationSequence), {{DCM_ReferencedSegmentNumber, number}});
    DcmItem& derivation = addItem(frame, DCM_DerivationImageSequence);
    addCode(derivation, DCM_DerivationCodeSequence, "113076", "DCM", "Segmentation");
    DcmItem& source = addItem(derivation, DCM_SourceImageSequence);
    addCode(source, DCM_PurposeOfReferenceCodeSequence, "121322", "DCM", "Source image for image processing operation");
    put(source, {{DCM_SpatialLocationsPreserved, "YES"}});
    return source;
}

void describeDimension(DcmItem& data) {
    const std::string uid = dicom::deriveUid("dimension " + dicom::text(data, DCM_SOPInstanceUID));
    put(addItem(data, DCM_DimensionOrganizationSequence), {{DCM_DimensionOrganizationUID, uid}});
    DcmItem& index = addItem(data, DCM_DimensionIndexSequence);
    put(index, {{DCM_DimensionOrganizationUID, uid}});
    index.putAndInsertTagKey(DCM_DimensionIndexPointer, DCM_ReferencedSegmentNumber);
    index.putAndInsertTagKey(DCM_FunctionalGroupPointer, DCM_SegmentIdentificationSequence);
}

/// One bit a pixel, lowest bit first, with no padding between frames.
std::vector<Uint8> packedFrames(const Analysis& analysis) {
    const std::size_t frameSize = static_cast<std::size_t>(analysis.width) * analysis.height;
    std::vector<Uint8> bits((frameSize * analysis.teeth.size() + 15) / 16 * 2);
    for (std::size_t frame = 0; frame < analysis.teeth.size(); ++frame) {
        const Mask& mask = analysis.teeth[frame].mask;
        for (int y = mask.box().y; y < mask.box().bottom(); ++y)
            for (int x = mask.box().x; x < mask.box().right(); ++x)
                if (const std::size_t bit = frame * frameSize + static_cast<std::size_t>(y) * analysis.width + x;
                    mask.contains(x, y))
                    bits[bit / 8] |= 1 << bit % 8;
    }
    return bits;
}

} // namespace

std::string DicomSource::segmentation(const Analysis& uprightTeeth, const OutlineSource& source,
                                      const ObjectRevision& revision) const {
    if (uprightTeeth.teeth.empty())
        throw Error("there are no teeth to write");
    Analysis teeth{uprightTeeth.width, uprightTeeth.height};
    for (const Tooth& tooth : uprightTeeth.teeth)
        teeth.teeth.emplace_back(tooth.number,
                                 reorientMask(tooth.mask, storedToUpright_.getInverse(), {teeth.width, teeth.height}));
    if (storedToUpright_.isTransposed)
        std::swap(teeth.width, teeth.height);
    DcmDataset& image = *image_->getDataset();
    const auto object = createObject({UID_SegmentationStorage, "SEG", "Teeth", "900"}, revision);
    DcmDataset& data = *object->getDataset();
    dicom::describePixels(data, teeth.width, teeth.height, 1);
    put(data, {{DCM_ImageType, "DERIVED\\PRIMARY"},
               {DCM_SegmentationType, "BINARY"},
               {DCM_SegmentsOverlap, "UNDEFINED"},
               {DCM_ContentLabel, "TEETH"},
               {DCM_ContentDescription, "Teeth by FDI number"},
               {DCM_ContentCreatorName, ""},
               {DCM_PatientOrientation, dicom::text(image, DCM_PatientOrientation)},
               {DCM_LossyImageCompression, isLossy_ ? "01" : "00"},
               {DCM_NumberOfFrames, std::to_string(teeth.teeth.size())}});
    for (const DcmTagKey& tag : {DCM_LossyImageCompressionMethod, DCM_LossyImageCompressionRatio})
        if (isLossy_ && image.tagExistsWithValue(tag))
            image.findAndInsertCopyOfElement(tag, &data);
    if (isMirrored_)
        put(data, {{DCM_ImageComments, mirroredWarning()}});
    DcmItem& series = addItem(data, DCM_ReferencedSeriesSequence);
    put(series, {{DCM_SeriesInstanceUID, dicom::text(image, DCM_SeriesInstanceUID)}});
    refer(addItem(series, DCM_ReferencedInstanceSequence));
    describeDimension(data);
    addItem(data, DCM_SharedFunctionalGroupsSequence);
    for (std::size_t index = 0; index < teeth.teeth.size(); ++index) {
        const std::string number = std::to_string(index + 1);
        describeSegment(addItem(data, DCM_SegmentSequence), number, teeth.teeth[index].number, source);
        refer(describeFrame(addItem(data, DCM_PerFrameFunctionalGroupsSequence), number));
    }
    const std::vector<Uint8> bits = packedFrames(teeth);
    data.putAndInsertUint8Array(DCM_PixelData, bits.data(), bits.size());
    return dicom::serialise(*object);
}

} // namespace pantomo
