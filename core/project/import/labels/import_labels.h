#pragma once

#include "core/base/progress.h"
#include "core/formats/annotations/class_names.h"
#include "core/project/storage/project.h"

namespace pantomo {

struct LabelImport {
    Path source;  ///< a file or directory that an AnnotationFormat reads
    Path dataSet; ///< for a list of COCO results: the file that names its images and categories
    Path images;  ///< where the images are, if not where the labels say
    /// Makes it a prediction layer of this outside model. A list of results always is one.
    std::string model;
    double minScore = 0.5; ///< an outside model's threshold
    ClassMapping mapping;
};

/// Imports the images if need be, and adds the labels as new layers, so that nobody's work is changed. Findings without
/// a tooth number are linked to teeth, for which an image is analysed if it has none. `set` is the result of
/// readLabelledSet() for the request. Calls `onError` for each file that fails, counts it, and continues.
ImportSummary importLabels(Project& project, const LabelImport& request, const LabelledSet& set,
                           const Progress& progress, const Failed& onError);

/// The counts of radiographs, teeth and findings in one line, followed by the summary's entries unless it is clean.
std::string formatLabelSummary(const ImportSummary& summary);

} // namespace pantomo
