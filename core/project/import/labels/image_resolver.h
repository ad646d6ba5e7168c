#pragma once

#include "core/formats/annotations/labelled_set.h"
#include "core/project/storage/case_store.h"

namespace pantomo {

/// Finds the radiograph that a label file describes, for every format, and imports it if the project lacks it.
///
/// An image that Pantomo exported goes back to its radiograph. Otherwise the order is: the embedded image, the stated
/// path, and then a name that fits exactly one image of the stated size, on disk or else in the project. A name or a
/// partial path that two images of the set share never matches.
class ImageResolver {
public:
    /// `imageDirectory` is the user's choice, or empty.
    ImageResolver(Project& project, const LabelledSet& set, Path imageDirectory);

    /// Throws Error with the stated path and the cause if no image or more than one fits.
    RadiographRecord resolve(const LabelledImage& image);

private:
    Id resolveExternal(const LabelledImage& image);
    Id importEmbedded(const LabelledImage& image);
    std::optional<Path> findByFullPath(const LabelledImage& image) const;
    std::vector<Path> findByName(const LabelledImage& image);
    Id findInProject(const LabelledImage& image) const;
    /// Whether only one image of the set ends with `suffix`; with a `scope`, only one whose label file lies there.
    bool isUnique(const Path& suffix, const Path& scope = {}) const;

    Project& project_;
    CaseStore cases_;
    Path imageDirectory_;
    std::map<std::pair<std::string, std::string>, int> imageCountByScopeAndSuffix_;
    std::map<Path, std::multimap<Path, Path>> filesByRootAndName_;
};

} // namespace pantomo
