#include "core/imaging/network_crop.h"

#include "core/imaging/display.h"
#include "core/imaging/mask_image.h"

#include <opencv2/imgproc.hpp>

namespace pantomo {

NetworkCrops::NetworkCrops(const cv::Mat& pixels, const Box& picture, int side) : picture_(picture), side_(side) {
    const cv::Mat radiograph = pixels(toRect(picture_));
    levels_ = applyWindow(radiograph, automaticWindow(radiograph));
}

cv::Mat NetworkCrops::around(Box tooth, CropContext context) const {
    tooth.x -= picture_.x;
    tooth.y -= picture_.y;
    return squared(cutOut(levels_, cropArea(tooth, levels_.size(), context)), side_);
}

cv::Mat squared(const cv::Mat& picture, int side) {
    cv::Mat square;
    cv::resize(picture, square, {side, side}, 0, 0, picture.rows > side ? cv::INTER_AREA : cv::INTER_LINEAR);
    return square;
}

} // namespace pantomo
