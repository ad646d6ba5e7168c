#pragma once

#include <opencv2/core/mat.hpp>
#include <torch/types.h>

namespace pantomo::ml {

/// Averages where an axis shrinks and interpolates where it grows.
cv::Mat resized(const cv::Mat& pixels, cv::Size size);

/// A [rows, columns] tensor with its own copy of a single-channel image of 8-bit, 32-bit integer or float values.
torch::Tensor toTensor(const cv::Mat& image);

/// Mean 0 and deviation 1 for each image of an [image, 1, height, width] batch.
torch::Tensor standardised(const torch::Tensor& images);

/// Takes out the brightness and contrast of each pixel's surroundings, which differ between the jaws and between
/// machines more than a lesion differs from bone. `images` are standardised, with sides that divide by 16.
torch::Tensor evenlyContrasted(const torch::Tensor& images);

/// Any grey image as a batch of one that a network can read.
torch::Tensor networkInput(const cv::Mat& pixels, cv::Size size);

/// Any grey image stretched over 0 to 255 at the given size, as training keeps it in memory.
torch::Tensor trainingPicture(const cv::Mat& pixels, cv::Size size);

} // namespace pantomo::ml
