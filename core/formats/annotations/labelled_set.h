#pragma once

#include "core/base/files.h"
#include "core/base/import_summary.h"
#include "core/domain/analysis.h"

#include <functional>
#include <map>
#include <opencv2/core/types.hpp>

namespace pantomo {

/// An outline in somebody's labels. The name of its class tells whether it is a tooth or a finding.
struct LabelledShape {
    std::string name;
    Mask mask; ///< empty if the shape covers no pixel of the image
    double score = 1;
    std::vector<std::string> findings; ///< names of what is present on this tooth
    std::vector<Prediction> predictions;
    std::vector<std::string> denied; ///< names of what is said not to be present
    bool isMarker = false;           ///< a point or a line, which locates its object without outlining it
    std::string group;               ///< shapes of one image with the same non-empty group belong to one tooth
    std::string emptyReason;         ///< why `mask` is empty, if the cause is known
};

struct LabelledImage {
    Path directory;  ///< the base of `statedPath` if that is relative
    Path statedPath; ///< the image's path as the label file gives it
    cv::Size size;   ///< as the labels state it; empty if they do not
    std::string split;
    std::size_t shapeCount = 0;
    /// Masks are large, so they are made for one image at a time. Throws Error with the file and the cause.
    std::function<std::vector<LabelledShape>(cv::Size)> shapes;
    /// Returns the bytes of the image file; set only if the label file embeds them.
    std::function<std::string()> readEmbeddedImage;
    Caution caution = Caution::None;
    bool isMirrored = false; ///< the label file carries the mirror caution

    Path getStatedFile() const { return (directory / statedPath).lexically_normal(); }
};

/// What COCO, YOLO and LabelMe files have in common.
struct LabelledSet {
    /// The classes that the set annotates wherever they occur.
    std::vector<std::string> classes;
    /// The number of shapes of each class, and of each finding that is an attribute of a tooth's shape.
    std::map<std::string, std::size_t> classCounts;
    std::vector<LabelledImage> images;
    bool detections = false;        ///< a model's raw results, with weak and repeated ones among them
    bool onlyDiseasedTeeth = false; ///< the other teeth are not outlined
    /// The label files that were read, and the files and shapes that are not part of `images`.
    ImportSummary summary;

    /// Throws Error if the set exceeds the maximum number of classes.
    void countClass(const std::string& name, std::size_t count = 1);
};

/// "train", "validation" or "test" if a component of `relativePath` names a split; otherwise empty.
std::string getSplitOfPath(const Path& relativePath);

/// The message of an Error, or a sentence for the user in place of a library's own text.
std::string describeReadError(const std::exception& error);

} // namespace pantomo
