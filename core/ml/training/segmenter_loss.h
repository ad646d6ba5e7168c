#pragma once

#include "core/ml/nn/segmenter_net.h"
#include "core/ml/training/trainer.h"

namespace pantomo::ml {

/// What is known of a batch. Weights are 1 for known and 0 for unknown.
struct SegmenterTruth {
    Tensor bits;      ///< [image, height, width], int32: bit s is set inside the tooth of slot s
    Tensor cellBits;  ///< the same for each cell
    Tensor numbers;   ///< [image, slot]: the slot whose number that tooth has in this view, which may be mirrored
    Tensor trusted;   ///< [image, slot]: weight of each tooth
    Tensor labelled;  ///< [image]: weight of the image's teeth as a whole
    Tensor panoramic; ///< [image]
    Tensor mixed;     ///< [image]
};

/// Runs the network on `images` and compares it with the truth. No shape depends on the data, so a GPU never waits.
Losses segmenterLosses(SegmenterNet& network, const Tensor& images, const SegmenterTruth& truth);

} // namespace pantomo::ml
