#pragma once

#include "core/domain/analysis.h"

#include <opencv2/core/mat.hpp>

/// Synthetic panoramic radiographs, drawn with their truth. Any thread may call these functions.
namespace pantomo::synth {

/// Where one condition of one tooth shows. For a condition of the whole tooth, such as impaction, it is the tooth.
struct Lesion {
    int tooth = 0; ///< FDI
    std::string condition;
    Mask outline;
};

struct Drawing {
    cv::Mat pixels;           ///< CV_8UC1, with the word SYNTHETIC in the margin
    std::vector<Tooth> teeth; ///< with no predictions; a retained milk tooth has its deciduous number
    std::vector<Lesion> lesions;

    /// One for each lesion. A built-in condition that is not listed for a tooth is absent from it.
    std::vector<ToothLabel> labels() const;
};

/// The seed decides the patient, whatever the size. Any 14 seeds in a row show all built-in conditions between them.
/// Throws Error if a side is shorter than 200 or longer than 6000 pixels.
Drawing drawPanoramic(std::uint64_t seed, cv::Size size = {1600, 840});

/// A "more context" crop (CV_8UC1) with a built-in condition on its central tooth. Empty for any other condition.
cv::Mat drawExample(std::string_view condition);

} // namespace pantomo::synth
