#pragma once

#include "core/base/random.h"

#include <opencv2/core/matx.hpp>
#include <opencv2/core/types.hpp>
#include <torch/types.h>

/// Random changes of training batches. They run on the batch's device and draw from LibTorch's generator.
namespace pantomo::ml {

/// How far a training view may differ from the stored picture.
struct ViewRange {
    double nearest = 1;  ///< the smallest field of view, as a share of the picture
    double farthest = 1; ///< the largest
    double aspect = 0;   ///< the most that the log of the aspect ratio changes
    double shift = 0;    ///< as a share of half the picture
    double degrees = 0;
};

/// Maps a view to the picture, both running from -1 to 1.
cv::Matx23f randomView(const ViewRange& range, bool mirrored, Random& random);

/// Where each pixel of each view lies in its picture, with a smooth random warp: [image, row, column, xy].
torch::Tensor samplingGrid(const std::vector<cv::Matx23f>& views, cv::Size size, double warp, torch::Device device);

/// Samples 8-bit [image, row, column] pictures and varies their tone, sharpness and noise as machines do.
/// The result is [image, 1, row, column], from 0 to 1.
torch::Tensor viewPictures(const torch::Tensor& pictures, const torch::Tensor& grid);

/// Samples integer [image, row, column] maps at the centre of each `stride` x `stride` block; 0 outside the map.
torch::Tensor viewLabels(const torch::Tensor& maps, const torch::Tensor& grid, int stride);

/// Smooth standard normal noise over each image, drawn at `rows` x 2 `rows` points.
torch::Tensor smoothNoise(const torch::Tensor& images, std::int64_t rows);

/// Blotches, edges and gradients like those of a photograph, in the shape and range of `like`.
torch::Tensor clutter(const torch::Tensor& like, Random& random);

/// Host values as a vector on the device.
template <class T>
torch::Tensor upload(const std::vector<T>& values, torch::Device device) {
    return torch::tensor(values).to(device, /*non_blocking=*/true);
}

} // namespace pantomo::ml
