#pragma once

#include "core/domain/analysis.h"

#include <functional>
#include <opencv2/core/mat.hpp>

namespace pantomo::ml {
class Analyser;
}

namespace pantomo::test {

/// Something done to an 8-bit radiograph that should leave its teeth as they are.
struct Change {
    const char* name;
    cv::Rect2d place = {0, 0, 1, 1}; ///< where the original lands, in shares of the new image
    cv::Size2d size = {1, 1};        ///< of the new image, in shares of the original
    std::function<void(cv::Mat&)> finish = [](cv::Mat&) {};
    int background = 0;
    bool mirrored = false;
};

const std::vector<Change>& changes();

/// The number of the `expected` teeth that are found, with the same number and an IoU of at least 0.5, once the
/// change has been made. A mirrored image must give mirrored numbers.
int teethKept(ml::Analyser& analyser, const cv::Mat& pixels, const std::vector<Tooth>& expected, const Change& change);

} // namespace pantomo::test
