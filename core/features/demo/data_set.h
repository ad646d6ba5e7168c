#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::synth {

/// The file name of a seed's drawing, such as "synthetic-0007.png".
std::string fileName(std::uint64_t seed);

/// Draws `count` seeds from `firstSeed` on into `folder`: images/, the teeth as teeth.json (COCO), and the lesions as
/// labels/ with data.yaml (YOLO polygons, whose classes are the built-in conditions' ids).
void writeDataSet(const Path& folder, std::uint64_t firstSeed, std::size_t count, cv::Size size,
                  const Progress& progress);

} // namespace pantomo::synth
