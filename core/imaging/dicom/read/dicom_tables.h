#pragma once

#include "core/imaging/dicom/read/dicom_pixels.h"

namespace pantomo::dicom {

/// Grey values with the straight line that leads from them to the values in which the file's window counts.
struct GreyValues : StoredPixels {
    double slope = 1;
    double intercept = 0;
    bool windowed = false; ///< a VOI table has taken the window's place
};

/// Applies the Modality table, then the first VOI table, as in DICOM PS3.3, C.11.1 and C.11.2. A table that is
/// malformed, or that would turn the whole image into one value, is passed over.
GreyValues applyTables(DcmDataset& data, const StoredPixels& stored);

} // namespace pantomo::dicom
