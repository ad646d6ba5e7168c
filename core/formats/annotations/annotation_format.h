#pragma once

#include "core/base/output.h"
#include "core/domain/review.h"
#include "core/formats/annotations/labelled_set.h"

#include <memory>
#include <span>

namespace pantomo {

/// One radiograph of an exported data set.
struct AnnotatedImage {
    std::string stem; ///< of its files
    std::string split;
    const Analysis& analysis;
    const Review& review;
    bool isMirrored = false;
};

/// Writes the label files of one data set into an OutputDirectory. The caller writes the images, as PNG.
class AnnotationWriter {
public:
    virtual ~AnnotationWriter() = default;

    /// Relative to the output directory. Any thread may call it.
    virtual Path getImagePath(const AnnotatedImage& image) const = 0;
    virtual void add(const AnnotatedImage& image) = 0;
    /// Writes the files that describe the whole set, and returns a warning for the user or an empty string.
    virtual std::string finish() { return {}; }
};

/// A label format that Pantomo imports and exports. To add one, implement this and list it in getAll().
class AnnotationFormat {
public:
    struct Info {
        std::string id;         ///< on the command line
        std::string outputKind; ///< exports of the same kind replace each other
        std::string exportName;
        std::string importName; ///< empty for a variant that another format reads
        std::string filePatterns;
        std::string importHelp;
        bool allowsSixteenBits = false;
        bool storesCautions = false;
    };

    virtual ~AnnotationFormat() = default;

    /// In the current language.
    virtual Info getInfo() const = 0;
    /// `source` is an existing file or directory.
    virtual bool canRead(const Path& source) const = 0;
    /// `dataSet` names the images and categories of a list of results.
    virtual LabelledSet read(const Path& source, const Path& dataSet) const = 0;
    /// `output` must outlive the writer.
    virtual std::unique_ptr<AnnotationWriter> createWriter(const OutputDirectory& output, bool isSynthetic) const = 0;

    /// In the order in which canRead() is tried.
    static std::span<const AnnotationFormat* const> getAll();
    /// Null if no format has this id.
    static const AnnotationFormat* findById(std::string_view id);
    /// For a file dialog: all formats, then each one.
    static std::string getImportFilter();
    /// One line for each format.
    static std::string getImportHelp();
};

/// Reads `source` with the first format that accepts it. Throws Error if none does or the set has no image.
LabelledSet readLabelledSet(const Path& source, const Path& dataSet = {});

} // namespace pantomo
