#include "core/imaging/dicom/read/dicom_file.h"

#include "core/base/message.h"
#include "core/base/text/text_decoding.h"
#include "core/imaging/decoders.h"
#include "core/imaging/dicom/read/dicom_stream.h"
#include "core/imaging/pixel_digest.h"

#include <cmath>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcstack.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>
#include <dcmtk/ofstd/ofstd.h>
#include <dcmtk/ofstd/ofuuid.h>
#include <random>
#include <vector>

namespace pantomo::dicom {
namespace {

thread_local bool hasCorruptionWarning = false;

/// DCMTK's decoders fill in missing pixels and report it only in the log. This discards the log but for that fact.
class CorruptionAppender : public dcmtk::log4cplus::Appender {
public:
    ~CorruptionAppender() override { destructorImpl(); }
    void close() override {}

protected:
    void append(const dcmtk::log4cplus::spi::InternalLoggingEvent& event) override {
        hasCorruptionWarning = hasCorruptionWarning || isCorruptionWarning(event.getMessage().c_str());
    }
};

std::string formatUuidAsUid(const OFUUID::BinaryRepresentation& bits) {
    OFString uid;
    return OFUUID(bits).toString(uid, OFUUID::ER_RepresentationOID).c_str();
}

template <class Stream>
std::unique_ptr<DcmFileFormat> readFrom(BoundedStream<Stream>& stream, TextEncoding encoding = TextEncoding::Utf8) {
    prepare();
    auto file = std::make_unique<DcmFileFormat>();
    file->transferInit();
    const OFCondition outcome = file->read(stream);
    file->transferEnd();
    if (!stream.refusal().empty())
        throw Error("the DICOM file is damaged: %1", stream.refusal());
    if (outcome.bad())
        throw Error("the DICOM file is damaged or cut short");
    if (encoding == TextEncoding::Utf8)
        convertTextToUtf8(*file->getDataset());
    return file;
}

} // namespace

void prepare() {
    static const bool ready = [] {
        OFLog::configure(OFLogger::WARN_LOG_LEVEL);
        auto rootLogger = dcmtk::log4cplus::Logger::getRoot();
        rootLogger.removeAllAppenders();
        rootLogger.addAppender(dcmtk::log4cplus::SharedAppenderPtr(new CorruptionAppender));
        dcmStopParsingAfterElement.set(DCM_PixelData); // any bytes may follow complete pixel data
        dcmAutoDetectDatasetXfer.set(OFTrue);          // the meta header may declare the wrong VR encoding
        dcmAcceptUnexpectedImplicitEncoding.set(OFTrue);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs();
        DJLSDecoderRegistration::registerCodecs();
        dcmEnableUnknownVRConversion.set(OFTrue);
        return dcmDataDict.isDictionaryLoaded();
    }();
    if (!ready)
        throw Error("the DICOM dictionary is not installed; set DCMDICTPATH to DCMTK's dicom.dic");
}

bool takeCorruptionFlag() {
    return std::exchange(hasCorruptionWarning, false);
}

void convertTextToUtf8(DcmItem& data) {
    if (data.tagExistsWithValue(DCM_SpecificCharacterSet))
        data.convertToUTF8(); // a failure leaves the remaining values to the loop below
    for (DcmStack stack; data.nextObject(stack, OFTrue).good();) {
        auto* element = dynamic_cast<DcmElement*>(stack.top());
        OFString value;
        if (element != nullptr && element->isLeaf() && element->isAffectedBySpecificCharacterSet() &&
            element->containsExtendedCharacters() && element->getOFStringArray(value, OFFalse).good())
            element->putString(decodeName(value.c_str()).c_str());
    }
    data.putAndInsertString(DCM_SpecificCharacterSet, "ISO_IR 192");
}

std::unique_ptr<DcmFileFormat> parse(std::string_view bytes, TextEncoding encoding) {
    BoundedStream<DcmInputBufferStream> stream;
    stream.setBuffer(bytes.data(), static_cast<offile_off_t>(bytes.size()));
    stream.setEos();
    return readFrom(stream, encoding);
}

std::unique_ptr<DcmFileFormat> openFile(const std::filesystem::path& file) {
    BoundedStream<DcmInputFileStream> stream(file.c_str());
    return readFrom(stream);
}

std::string text(DcmItem& item, const DcmTagKey& tag) {
    OFString value;
    item.findAndGetOFStringArray(tag, value);
    return {value.c_str(), value.size()};
}

std::optional<double> number(DcmItem& item, const DcmTagKey& tag, unsigned long index) {
    OFString digits;
    OFBool valid = OFFalse;
    item.findAndGetOFString(tag, digits, index);
    const double value = OFStandard::atof(digits.c_str(), &valid);
    return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void put(DcmItem& item, std::initializer_list<std::pair<DcmTagKey, std::string>> values) {
    for (const auto& [tag, value] : values)
        if (const OFCondition outcome = item.putAndInsertString(tag, value.c_str()); outcome.bad())
            throw Error("the DICOM element %1 cannot be written (%2)", tag.toString().c_str(), outcome.text());
}

DcmItem& addItem(DcmItem& parent, const DcmTagKey& sequence) {
    constexpr int append = -2;
    DcmItem* item = nullptr;
    if (parent.findOrCreateSequenceItem(sequence, item, append).bad())
        throw Error("the DICOM sequence %1 cannot be written", sequence.toString().c_str());
    return *item;
}

void addCode(DcmItem& parent, const DcmTagKey& sequence, const char* value, const char* scheme, const char* meaning) {
    put(addItem(parent, sequence),
        {{DCM_CodeValue, value}, {DCM_CodingSchemeDesignator, scheme}, {DCM_CodeMeaning, meaning}});
}

void describePixels(DcmItem& item, int width, int height, int bits) {
    put(item, {{DCM_Columns, std::to_string(width)},
               {DCM_Rows, std::to_string(height)},
               {DCM_SamplesPerPixel, "1"},
               {DCM_PhotometricInterpretation, "MONOCHROME2"},
               {DCM_BitsAllocated, std::to_string(bits)},
               {DCM_BitsStored, std::to_string(bits)},
               {DCM_HighBit, std::to_string(bits - 1)},
               {DCM_PixelRepresentation, "0"}});
}

std::string newUid() {
    std::random_device random;
    OFUUID::BinaryRepresentation bits{};
    for (Uint8& byte : bits.value)
        byte = static_cast<Uint8>(random());
    return formatUuidAsUid(bits);
}

std::string deriveUid(std::string_view seed) {
    const std::string digest = computeSha256(seed);
    OFUUID::BinaryRepresentation bits{};
    for (std::size_t index = 0; index < std::size(bits.value); ++index)
        bits.value[index] = static_cast<Uint8>(std::stoi(digest.substr(2 * index, 2), nullptr, 16));
    return formatUuidAsUid(bits);
}

std::string serialise(DcmFileFormat& file) {
    std::vector<char> buffer(1 << 20);
    DcmOutputBufferStream stream(buffer.data(), static_cast<offile_off_t>(buffer.size()));
    std::string bytes;
    OFCondition outcome = EC_StreamNotifyClient;
    for (file.transferInit(); outcome == EC_StreamNotifyClient;) {
        outcome = file.write(stream, EXS_LittleEndianExplicit, EET_ExplicitLength, nullptr);
        void* written = nullptr;
        offile_off_t length = 0;
        stream.flushBuffer(written, length);
        bytes.append(static_cast<const char*>(written), length);
    }
    file.transferEnd();
    if (outcome.bad())
        throw Error("the DICOM file cannot be written (%1)", outcome.text());
    return bytes;
}

} // namespace pantomo::dicom
