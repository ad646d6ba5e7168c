#pragma once

#include "core/imaging/dicom/read/dicom_file.h"
#include "tests/support/test.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <opencv2/core/mat.hpp>

namespace pantomo::test {

using DicomTags = std::vector<std::pair<DcmTagKey, std::string>>;

/// Uniform noise from 1 to `maxValue`, which depends only on `seed`.
cv::Mat createNoise(int seed, cv::Size size = {96, 48}, int type = CV_8U, int maxValue = 250);

bool arePixelsEqual(const cv::Mat& first, const cv::Mat& second);

/// Writes a DX file with new UIDs for the patient Example^Alpha, EX-2001. `tags` override or add attributes.
Path writeDicom(const Path& file, const cv::Mat& pixels, const DicomTags& tags = {});

/// The value of the first element with `tag` at any depth of a DICOM file.
std::string findDicomText(std::string_view bytes, const DcmTagKey& tag);

/// The error lines that dciodvfy prints for a DICOM file, or nothing if dicom3tools is not installed.
std::optional<QString> runDciodvfy(std::string_view bytes);

} // namespace pantomo::test
