#pragma once

#include "core/imaging/radiograph.h"

class DcmDataset;
class DcmItem;

namespace pantomo::dicom {

Exposure readExposure(DcmItem& data);

/// Every field of a Radiograph but `pixels` and `window`. The spacing is that of the stored, unrotated pixels.
Radiograph readHeader(DcmDataset& data);

/// Whether `modality` is a defined term that rules out a panoramic radiograph.
bool isOtherModality(std::string_view modality);

/// A PN value with spaces in place of its component separators.
std::string formatPersonName(std::string name);

} // namespace pantomo::dicom
