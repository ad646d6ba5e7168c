#pragma once

#include "core/ml/classical/request.h"
#include "core/stats/folds.h"
#include <set>

namespace pantomo::caries {

/// A tooth with its surroundings: its box, widened on every side by a tenth of the longer one, as far as the image
/// reaches. `greys` is the whole radiograph from radiographGreys().
cv::Mat toothImage(const cv::Mat& greys, const Box& tooth);

/// 8-bit, stretched over the range that the radiograph really uses.
cv::Mat radiographGreys(const cv::Mat& pixels);

/// Whether it is large enough for every feature, and not blank.
bool isUsable(const cv::Mat& image);

/// The same for equal pixels, on every machine.
std::uint64_t fingerprint(const cv::Mat& image);

/// The teeth of a sample that can be used, in its order.
struct ToothImages {
    std::vector<int> places; ///< in the sample
    std::vector<cv::Mat> images;
    Labels labels;
    std::vector<int> patients;       ///< from 0
    std::set<std::uint64_t> sources; ///< the fingerprint() of each whole radiograph or file
    std::vector<std::string> caveats;
};

/// An image that is unreadable, blank, tiny or labelled both ways is reported and left out. So are copies, without a
/// report, since they would be tested on what was learnt from them, and all teeth of a patient with a source among the
/// `learnt`.
ToothImages loadTeeth(const Sample& sample, const Reporter& reporter, const std::set<std::uint64_t>& learnt = {});

/// One row of CV_32F for each image.
cv::Mat textureRows(const std::vector<cv::Mat>& images, const TextureSettings& settings);

} // namespace pantomo::caries
