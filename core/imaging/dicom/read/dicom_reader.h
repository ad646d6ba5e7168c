#pragma once

#include "core/imaging/radiograph.h"

namespace pantomo {

/// Any single-frame DICOM image, whatever its modality, with Radiograph::orientation not yet applied. Throws Error with
/// the cause.
Radiograph decodeDicom(std::string_view bytes);
Radiograph loadDicom(const Path& file);

struct DicomSummary {
    Radiograph header; ///< without pixels
    bool declaresPadding = false;
    std::string instanceUid;
};
/// Reads `file` without decoding its pixels. Throws Error with the cause.
DicomSummary summariseDicom(const Path& file);

/// The SOP Instance UID of a DICOM file. Throws Error with the cause.
std::string readInstanceUid(std::string_view bytes);

/// The image files that a DICOMDIR lists. Throws Error with the file's name and the cause.
std::vector<Path> readDicomDirectory(const Path& file);

} // namespace pantomo
