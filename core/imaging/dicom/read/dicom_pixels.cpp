#include "core/imaging/dicom/read/dicom_pixels.h"

#include "core/base/message.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/read/dicom_padding.h"
#include "core/imaging/dicom/read/jpeg2000.h"
#include "core/imaging/image_header.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmimgle/dcmimage.h>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::dicom {
namespace {

int integer(DcmItem& data, const DcmTagKey& tag, int otherwise) {
    return cv::saturate_cast<int>(number(data, tag).value_or(otherwise));
}

/// Parts 1 and 2 (.90 to .93) and High-Throughput (.201 to .203), for which DCMTK has no decoder.
bool isJpeg2000(const DcmXfer& syntax) {
    const std::string_view id = syntax.getXferID();
    return id.starts_with("1.2.840.10008.1.2.4.9") || id.starts_with("1.2.840.10008.1.2.4.20");
}

std::string compressedFrame(DcmDataset& data) {
    DcmElement* element = nullptr;
    DcmPixelSequence* fragments = nullptr;
    data.findAndGetElement(DCM_PixelData, element);
    auto* pixels = dynamic_cast<DcmPixelData*>(element);
    if (pixels == nullptr || pixels->getEncapsulatedRepresentation(data.getOriginalXfer(), nullptr, fragments).bad())
        throw Error("the DICOM file is damaged: its pixels are not compressed as it says");
    std::string frame;
    for (unsigned long index = 1; index < fragments->card(); ++index) { // the first item is the table of offsets
        DcmPixelItem* fragment = nullptr;
        Uint8* bytes = nullptr;
        if (fragments->getItem(fragment, index).good() && fragment->getUint8Array(bytes).good() && bytes != nullptr)
            frame.append(reinterpret_cast<const char*>(bytes), fragment->getLength());
    }
    return frame;
}

/// The words as they are stored. Those of an uncompressed file go from the disk straight into the image.
cv::Mat plainWords(DcmDataset& data, cv::Size size, int bitsAllocated) {
    cv::Mat words(size, bitsAllocated == 8 ? CV_8U : CV_16U);
    const auto length = static_cast<Uint32>(words.total() * words.elemSize());
    DcmElement* element = nullptr;
    if (data.findAndGetElement(DCM_PixelData, element).bad() ||
        element->getPartialValue(words.data, 0, length, nullptr, EBO_LittleEndian).bad())
        throw Error("the DICOM file is cut short: it holds fewer pixels than it says");
    return words;
}

/// Keeps the stored bits of each word, in place. Flipping the sign bit of a two's complement value adds half the range
/// to it.
template <class Word>
StoredPixels storedBitsOf(cv::Mat words, int lowBit, int bits, bool isSigned) {
    StoredPixels stored{words, isSigned ? 1 << (bits - 1) : 0, (1 << bits) - 1};
    if (lowBit != 0)
        std::transform(words.ptr<Word>(), words.ptr<Word>() + words.total(), words.ptr<Word>(),
                       [lowBit](Word word) { return static_cast<Word>(word >> lowBit); });
    if (stored.highest != std::numeric_limits<Word>::max())
        cv::bitwise_and(words, cv::Scalar(stored.highest), words);
    if (isSigned)
        cv::bitwise_xor(words, cv::Scalar(stored.offset), words);
    return stored;
}

StoredPixels colourAsGrey(DcmDataset& data, cv::Size size) {
    DicomImage image(&data, data.getCurrentXfer());
    cv::Mat colour(size, CV_8UC3);
    if (image.getStatus() != EIS_Normal || image.getOutputData(colour.data, colour.total() * 3, 8) == 0)
        throw Error("the DICOM image cannot be decoded (%1)", DicomImage::getString(image.getStatus()));
    StoredPixels stored{{}, 0, UINT8_MAX};
    cv::cvtColor(colour, stored.values, cv::COLOR_RGB2GRAY);
    return stored;
}

bool isGrey(DcmItem& data) {
    return integer(data, DCM_SamplesPerPixel, 1) == 1 && text(data, DCM_PhotometricInterpretation) != "PALETTE COLOR";
}

} // namespace

StoredPixels readPixels(DcmDataset& data) {
    if (!data.tagExists(DCM_PixelData))
        throw Error("the DICOM file holds no image: it is cut short, or it is a report or another document");
    if (const int frames = integer(data, DCM_NumberOfFrames, 1); frames > 1)
        throw Error("the DICOM file holds %1 frames, and a radiograph is a single image", frames);
    const cv::Size size(integer(data, DCM_Columns, 0), integer(data, DCM_Rows, 0));
    checkImageSize(size.width, size.height);

    const DcmXfer syntax(data.getOriginalXfer());
    const bool wavelet = isJpeg2000(syntax);
    takeCorruptionFlag();
    if (const OFCondition outcome = wavelet ? EC_Normal : data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr);
        outcome.bad())
        throw Error("the pixels, stored as %1, cannot be decoded (%2)", syntax.getXferName(), outcome.text());
    if (takeCorruptionFlag())
        throw Error("the pixels, stored as %1, are damaged or cut short", syntax.getXferName());
    if (!wavelet && !isGrey(data))
        return colourAsGrey(data, size);

    const int allocated = integer(data, DCM_BitsAllocated, 0);
    const int bits = integer(data, DCM_BitsStored, allocated);
    if ((allocated != 8 && allocated != 16) || bits < 1 || bits > allocated)
        throw Error("the DICOM image has %1 bits in words of %2, and only 8- and 16-bit words can be read", bits,
                    allocated);
    const int lowBit = std::clamp(integer(data, DCM_HighBit, bits - 1), bits - 1, allocated - 1) + 1 - bits;
    const bool isSigned = integer(data, DCM_PixelRepresentation, 0) == 1;
    const cv::Mat words = wavelet ? decodeJpeg2000(compressedFrame(data), size) : plainWords(data, size, allocated);
    const cv::Mat values = data.tagExists(DCM_PixelPaddingValue) ? words.clone() : words;
    StoredPixels stored = words.depth() == CV_8U ? storedBitsOf<std::uint8_t>(values, lowBit, bits, isSigned)
                                                 : storedBitsOf<std::uint16_t>(values, lowBit, bits, isSigned);
    stored.padding = findPadding(data, words, stored.values, stored.offset);
    return stored;
}

} // namespace pantomo::dicom
