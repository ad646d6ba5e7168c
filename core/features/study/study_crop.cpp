#include "core/features/study/study_crop.h"

#include "core/base/message.h"
#include "core/imaging/crop.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/picture_area.h"
#include "core/imaging/radiograph.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace pantomo {
namespace {

Crop encode(const cv::Mat& pixels, const Box& target) {
    Crop crop{{}, target};
    cv::imencode(".png", pixels, crop.png);
    return crop;
}

cv::Rect getInnerArea(const cv::Rect& picture) {
    const cv::Point margin(cvCeil(0.10 * picture.width), cvCeil(0.08 * picture.height));
    return {picture.tl() + margin, picture.br() - margin};
}

} // namespace

Crop cropForReaders(const cv::Mat& radiograph, const Box& tooth) {
    const cv::Rect inner = getInnerArea({{}, radiograph.size()});
    const cv::Rect own = toRect(tooth) & cv::Rect({}, radiograph.size());
    const cv::Rect context = toRect(cropArea(tooth, radiograph.size(), CropContext::More)) & inner;
    const cv::Rect area = context | own;

    // What lies between the two parts takes the darkest value shown, so that it does not widen the contrast window.
    double darkest = 0;
    cv::minMaxLoc(radiograph(context.empty() ? own : context), &darkest);
    cv::Mat pixels(area.size(), radiograph.type(), cv::Scalar(darkest));
    for (const cv::Rect& shown : {area & inner, own})
        if (!shown.empty())
            radiograph(shown).copyTo(pixels(shown - area.tl()));
    return encode(pixels, toBox(own - area.tl()));
}

std::vector<std::uint8_t> encodeWholeImage(const cv::Mat& radiograph, const std::vector<Box>& teeth) {
    const cv::Rect bounds({}, radiograph.size());
    std::vector<cv::Rect> visibleAreas = {getInnerArea(toRect(pictureArea(radiograph))) & getInnerArea(bounds)};
    double darkest = 0;
    if (!visibleAreas.front().empty())
        cv::minMaxLoc(radiograph(visibleAreas.front()), &darkest);
    for (const Box& tooth : teeth)
        visibleAreas.push_back(toRect(tooth) & bounds);
    cv::Mat pixels(radiograph.size(), radiograph.type(), cv::Scalar(darkest));
    for (const cv::Rect& area : visibleAreas)
        if (!area.empty())
            radiograph(area).copyTo(pixels(area));
    return encode(pixels, {}).png;
}

Crop cropFromFile(const Path& file) {
    const Radiograph image = loadRadiograph(file);
    if (image.hasBurnedInText)
        throw Error("%1: this file declares burned-in text, which may name the patient", file);
    const cv::Mat& pixels = image.pixels;
    if (pixels.cols >= 1000 && pixels.size().aspectRatio() >= 1.5)
        throw Error("%1: this looks like a whole radiograph, whose margin may name the patient; import it into the "
                    "project instead",
                    file);
    return encode(pixels, {});
}

cv::Mat pixelsOf(const Crop& crop) {
    if (crop.png.empty())
        return {};
    cv::Mat pixels = cv::imdecode(crop.png, cv::IMREAD_ANYDEPTH);
    if (pixels.empty())
        throw Error("the image of this case is damaged");
    return pixels;
}

} // namespace pantomo
