#pragma once

#include "core/domain/review.h"
#include "core/formats/annotations/labelled_set.h"

#include <iosfwd>
#include <set>

namespace pantomo {

struct CocoImage {
    Path file; ///< stored relative to the COCO file's folder
    Analysis analysis;
};

/// Builds a COCO data set of teeth one image at a time, keeping only their compressed masks. Categories are named by
/// FDI number.
class CocoWriter {
public:
    /// Image paths are written relative to the directory of `file`.
    explicit CocoWriter(Path file, std::string description = "Teeth from Pantomo");

    /// `isMirrored` adds the mirror caution to the image's entry.
    void add(const Path& image, const Analysis& analysis, const Review& review = {}, bool isMirrored = false);
    std::string getText() const;
    /// For sets too large for memory: appends the annotations so far to `spill`, and write() later copies them back.
    void moveAnnotationsTo(std::ostream& spill);
    void write(std::ostream& output, std::istream& spill) const;
    /// Replaces the file unconditionally, so use it for staging paths; pass getText() to an OutputFile otherwise.
    void save() const { writeFile(file_, getText()); }

private:
    Path file_;
    std::string description_;
    std::set<int> categories_;
    std::string images_;
    std::string annotations_;
    int imageCount_ = 0;
    int annotationCount_ = 0;
};

/// Reads the natural teeth of a data set for training, with polygons or either form of run lengths. Leaves out the
/// images that are marked with Caution::ContradictingQuadrants. Throws Error with the file's name and the cause.
std::vector<CocoImage> readCoco(const Path& file);

/// Reads any COCO data set, or DENTEX's with its three levels of categories. A list of results holds no images or
/// categories, and takes them from `dataSet`. Throws Error with the file's name and the cause.
LabelledSet readCocoSet(const Path& file, const Path& dataSet = {});

/// Whether a file is a list of COCO results, which needs a data set.
bool isResultList(const Path& file);

} // namespace pantomo
