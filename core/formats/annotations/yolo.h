#pragma once

#include "core/formats/annotations/labelled_set.h"

#include <set>

namespace pantomo {

/// What a set's description says about the rows of its label files.
struct YoloSchema {
    std::vector<std::string> names;     ///< by class index
    std::size_t keypointValueCount = 0; ///< the numbers that follow the box in each row of a pose set
};

/// Reads `names` and `kpt_shape` from a data.yaml.
YoloSchema readYoloSchema(const Path& dataYaml);

/// Where YOLO looks for an image's labels: `images` in its path becomes `labels`, and its extension `.txt`.
Path yoloLabelFile(const Path& image);

/// The trimmed lines of a label file, class list or image list, with any line ending.
std::vector<std::string> readYoloLines(const Path& file);

/// The boxes and polygons of one label file; of a pose row, the box. Throws Error with a bad row's line.
std::vector<LabelledShape> readYoloShapes(const Path& labelFile, const YoloSchema& schema, cv::Size image);

/// `source` is a data.yaml, a list of class names such as classes.txt, or a directory with images and label files.
/// Without class names, the classes are called "class 0" and so on.
LabelledSet readYoloSet(const Path& source);

/// Whether `source` is one of the things that readYoloSet() takes.
bool isYoloSource(const Path& source);

enum class YoloForm { Boxes, Polygons };

/// One line of a label file.
std::string yoloRow(int classIndex, const Mask& mask, YoloForm form, cv::Size image);

/// A data.yaml that lists images/train, images/val and images/test, each only if it is in `splitDirectories`.
std::string yoloDescription(const std::vector<std::string>& names, const std::set<std::string>& splitDirectories,
                            const std::string& comment);

} // namespace pantomo
