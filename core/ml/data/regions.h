#pragma once

#include "core/domain/analysis.h"

#include <opencv2/core/mat.hpp>
#include <optional>

namespace pantomo::ml {

/// The networks' slot for a permanent tooth, from 0 to 31.
std::optional<int> slotOf(int number);

/// Shows `view` of the image at `size`: the part of a mask that lies in it, by the centre of each new pixel.
struct Viewport {
    Box view;
    cv::Size size;

    /// Where the mask lands, and there 1 for inside and 0 for outside.
    std::pair<cv::Rect, cv::Mat> project(const Mask& mask) const;
    /// Sets one bit of a CV_32S image of this size wherever the mask lands.
    void setBit(cv::Mat& bits, const Mask& mask, int bit) const;
};

/// What the classifier looks at: all the teeth with room for their apices, and never so little of the picture that a
/// few teeth would be magnified. It may reach outside the image.
Box dentitionArea(const std::vector<Tooth>& teeth, const Box& picture);

/// A CV_8S map of each pixel's owner: the index in `masks` plus 1 inside a mask, the negative of that in the bone and
/// space nearest to it, and 0 far from every mask. There are at most 127 masks, and null entries are skipped.
cv::Mat drawTerritories(const std::vector<const Mask*>& masks, const Viewport& viewport, const Box& picture);

/// The territories of the permanent teeth, indexed by slot.
cv::Mat territoryMap(const std::vector<Tooth>& teeth, const Viewport& viewport, const Box& picture);

} // namespace pantomo::ml
