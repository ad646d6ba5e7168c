#include "tests/support/dicom/dicom_fixture.h"

#include <QProcess>
#include <dcmtk/dcmdata/dcuid.h>
#include <opencv2/core.hpp>

namespace pantomo::test {

cv::Mat createNoise(int seed, cv::Size size, int type, int maxValue) {
    cv::Mat pixels(size, type);
    cv::RNG(seed + 1).fill(pixels, cv::RNG::UNIFORM, 1, maxValue + 1);
    return pixels;
}

bool arePixelsEqual(const cv::Mat& first, const cv::Mat& second) {
    return first.size() == second.size() && first.type() == second.type() && cv::norm(first, second) == 0;
}

Path writeDicom(const Path& file, const cv::Mat& pixels, const DicomTags& tags) {
    dicom::prepare();
    DcmFileFormat object;
    DcmDataset& data = *object.getDataset();
    dicom::describePixels(data, pixels.cols, pixels.rows, 8 * static_cast<int>(pixels.elemSize()));
    dicom::put(data, {{DCM_SOPClassUID, UID_DigitalXRayImageStorageForPresentation},
                      {DCM_SOPInstanceUID, dicom::newUid()},
                      {DCM_SeriesInstanceUID, dicom::newUid()},
                      {DCM_StudyInstanceUID, dicom::newUid()},
                      {DCM_Modality, "PX"},
                      {DCM_StudyDate, "20240102"},
                      {DCM_PatientName, "Example^Alpha"},
                      {DCM_PatientID, "EX-2001"}});
    for (const auto& tag : tags)
        dicom::put(data, {tag});
    if (pixels.elemSize() == 2)
        data.putAndInsertUint16Array(DCM_PixelData, pixels.ptr<Uint16>(), pixels.total());
    else
        data.putAndInsertUint8Array(DCM_PixelData, pixels.data, pixels.total());
    object.saveFile(file.c_str(), EXS_LittleEndianExplicit);
    return file;
}

std::string findDicomText(std::string_view bytes, const DcmTagKey& tag) {
    OFString value;
    dicom::parse(bytes)->getDataset()->findAndGetOFStringArray(tag, value, OFTrue);
    return value.c_str();
}

std::optional<QString> runDciodvfy(std::string_view bytes) {
    const Scratch scratch;
    writeFile(scratch / "object.dcm", bytes);
    QProcess process;
    process.start("dciodvfy", {pathToQt(scratch / "object.dcm")});
    if (!process.waitForFinished())
        return std::nullopt;
    return QString::fromUtf8(process.readAllStandardError()).split('\n').filter("Error").join('\n');
}

} // namespace pantomo::test
