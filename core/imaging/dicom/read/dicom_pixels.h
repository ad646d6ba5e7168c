#pragma once

#include <opencv2/core/mat.hpp>

class DcmDataset;

namespace pantomo::dicom {

/// A DICOM image's values before any rescaling, window or inversion.
struct StoredPixels {
    cv::Mat values;  ///< CV_8UC1 or CV_16UC1
    int offset = 0;  ///< what was added to signed values so that none is negative
    int highest = 0; ///< the largest value that the stored bits can hold
    cv::Mat padding; ///< see findPadding()
};

/// Checks the size, then decompresses. Colour becomes grey. Throws Error with the cause.
StoredPixels readPixels(DcmDataset& data);

} // namespace pantomo::dicom
