#include "core/imaging/dicom/read/dicom_reader.h"

#include "core/base/message.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/read/dicom_header.h"
#include "core/imaging/dicom/read/dicom_padding.h"
#include "core/imaging/dicom/read/dicom_tables.h"

#include <algorithm>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <opencv2/core.hpp>

namespace pantomo {
namespace {

/// The window tags count in rescaled values, and the pixels are kept as they were stored.
std::optional<Window> readWindow(DcmItem& data, const dicom::GreyValues& grey) {
    if (grey.windowed)
        return Window{0, static_cast<double>(grey.highest)};
    const auto centre = dicom::number(data, DCM_WindowCenter);
    const double width = dicom::number(data, DCM_WindowWidth).value_or(0);
    if (!centre || width <= 1 || grey.slope == 0)
        return std::nullopt;
    const double middle = (*centre - 0.5 - grey.intercept) / grey.slope + grey.offset;
    const double half = (width - 1) / 2 / std::abs(grey.slope);
    if (!std::isfinite(std::abs(middle) + half))
        return std::nullopt;
    return Window{middle - half, middle + half};
}

/// A disc's file names are in capitals, but Linux may show them in lower case.
Path listedFile(const Path& folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with('/') || name.contains(".."))
        throw Error("it lists a file outside its own folder");
    Path exact = folder / toPath(name);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return exists(exact) || !exists(folder / toPath(name)) ? exact : folder / toPath(name);
}

Radiograph radiographOf(DcmDataset& data) {
    Radiograph radiograph = dicom::readHeader(data);
    const dicom::StoredPixels stored = dicom::readPixels(data);
    const dicom::GreyValues grey = dicom::applyTables(data, stored);
    radiograph.pixels = grey.values;
    radiograph.window = readWindow(data, grey);
    // The presentation shape INVERSE restates MONOCHROME1; it does not invert a second time.
    const bool lowIsWhite = dicom::text(data, DCM_PhotometricInterpretation) == "MONOCHROME1" ||
                            dicom::text(data, DCM_PresentationLUTShape) == "INVERSE";
    if (lowIsWhite != (grey.slope < 0)) {
        cv::subtract(cv::Scalar(grey.highest), radiograph.pixels, radiograph.pixels);
        if (auto& window = radiograph.window)
            window = Window{grey.highest - window->high, grey.highest - window->low};
    }
    dicom::fillPadding(radiograph.pixels, stored.padding);
    return radiograph;
}

} // namespace

Radiograph decodeDicom(std::string_view bytes) {
    return radiographOf(*dicom::parse(bytes)->getDataset());
}

Radiograph loadDicom(const Path& file) {
    return radiographOf(*dicom::openFile(file)->getDataset());
}

DicomSummary summariseDicom(const Path& file) {
    const auto object = dicom::openFile(file);
    DcmDataset& data = *object->getDataset();
    return {dicom::readHeader(data), data.tagExistsWithValue(DCM_PixelPaddingValue),
            dicom::text(data, DCM_SOPInstanceUID)};
}

std::string readInstanceUid(std::string_view bytes) {
    return dicom::text(*dicom::parse(bytes)->getDataset(), DCM_SOPInstanceUID);
}

std::vector<Path> readDicomDirectory(const Path& file) {
    const std::string bytes = readFile(file, largestImageFile);
    try {
        const auto directory = dicom::parse(bytes);
        DcmSequenceOfItems* records = nullptr;
        if (directory->getDataset()->findAndGetSequence(DCM_DirectoryRecordSequence, records).bad())
            throw Error("this is not a DICOM directory");
        std::vector<Path> files;
        for (DcmObject* next = nullptr; (next = records->nextInContainer(next)) != nullptr;)
            if (auto& record = *static_cast<DcmItem*>(next); dicom::text(record, DCM_DirectoryRecordType) == "IMAGE")
                files.push_back(listedFile(file.parent_path(), dicom::text(record, DCM_ReferencedFileID)));
        return files;
    } catch (const Error& error) {
        throw Error("%1: %2", file, error.what());
    }
}

} // namespace pantomo
