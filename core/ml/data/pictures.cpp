#include "core/ml/data/pictures.h"

#include <opencv2/imgproc.hpp>

namespace pantomo::ml {

cv::Mat resized(const cv::Mat& pixels, cv::Size size) {
    cv::Mat result;
    cv::resize(pixels, result, {std::min(size.width, pixels.cols), std::min(size.height, pixels.rows)}, 0, 0,
               cv::INTER_AREA);
    if (result.size() != size)
        cv::resize(result, result, size, 0, 0, cv::INTER_CUBIC);
    return result;
}

torch::Tensor toTensor(const cv::Mat& image) {
    static const std::map<int, torch::Dtype> types = {
        {CV_8UC1, torch::kByte}, {CV_8SC1, torch::kChar}, {CV_32SC1, torch::kInt}, {CV_32FC1, torch::kFloat}};
    torch::Tensor tensor = torch::empty({image.rows, image.cols}, types.at(image.type()));
    image.copyTo(cv::Mat(image.size(), image.type(), tensor.data_ptr()));
    return tensor;
}

torch::Tensor standardised(const torch::Tensor& images) {
    const torch::Tensor centred = images - images.mean({1, 2, 3}, true);
    return centred * (centred.square().mean({1, 2, 3}, true) + 1e-8).rsqrt();
}

torch::Tensor evenlyContrasted(const torch::Tensor& images) {
    const auto around = [](const torch::Tensor& values) {
        const torch::Tensor coarse = torch::avg_pool2d(torch::avg_pool2d(values, 16), 5, 1, 2, false, false);
        return torch::upsample_bilinear2d(coarse, {values.size(2), values.size(3)}, false);
    };
    const torch::Tensor detail = images - around(images);
    return detail * (around(detail.square()) + 0.1).rsqrt();
}

torch::Tensor networkInput(const cv::Mat& pixels, cv::Size size) {
    cv::Mat values;
    resized(pixels, size).convertTo(values, CV_32F);
    return standardised(toTensor(values).view({1, 1, size.height, size.width}));
}

torch::Tensor trainingPicture(const cv::Mat& pixels, cv::Size size) {
    cv::Mat bytes;
    cv::normalize(resized(pixels, size), bytes, 0, 255, cv::NORM_MINMAX, CV_8U);
    return toTensor(bytes);
}

} // namespace pantomo::ml
