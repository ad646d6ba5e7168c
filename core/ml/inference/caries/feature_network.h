#pragma once

#include "core/base/progress.h"
#include "core/ml/classical/networks.h"
#include "core/ml/nn/imagenet_nets.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::caries {

/// A network up to the chosen layer, which turns tooth images into deep features. Use it from one thread.
class FeatureNetwork {
public:
    /// `tensors` are those of `file`. Throws Error if they are not the chosen network's.
    FeatureNetwork(const NetworkChoice& choice, const Path& file, const ml::TensorMap& tensors);
    /// One of the paper's eight.
    FeatureNetwork(const NetworkChoice& choice, const ml::WeightSource& weights);

    int width() const { return width_; }
    /// One row of CV_32F for each 8-bit grey image of any size.
    cv::Mat features(const std::vector<cv::Mat>& images, const Progress& progress = noProgress) const;

private:
    void useEncoder(const NetworkChoice& choice, const Path& file, const ml::TensorMap& tensors);
    void useImageNet(const NetworkChoice& choice, const ml::WeightSource& weights);
    torch::Tensor run(const cv::Mat* images, std::size_t count) const;
    void warmUp();

    ml::Steps steps_;
    int side_;
    int width_ = 0;
};

} // namespace pantomo::caries
