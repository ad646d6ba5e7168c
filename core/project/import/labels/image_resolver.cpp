#include "core/project/import/labels/image_resolver.h"

#include "core/base/draft.h"
#include "core/base/folder_walk.h"
#include "core/base/message.h"
#include "core/imaging/pixel_digest.h"
#include "core/imaging/radiograph.h"
#include "core/project/import/import_radiograph.h"
#include "core/project/import/pixel_digest.h"

#include <QByteArray>

namespace pantomo {
namespace {

/// The trailing components of `path`, the longest first, up to the last "..". At most 12 are returned.
std::vector<Path> getPathSuffixes(const Path& path) {
    constexpr std::size_t maxSuffixCount = 12;
    std::vector<Path> suffixes;
    for (Path rest = path.lexically_normal().relative_path();
         rest.has_filename() && rest.filename() != ".." && suffixes.size() < maxSuffixCount; rest = rest.parent_path())
        suffixes.insert(suffixes.begin(), suffixes.empty() ? rest.filename() : rest.filename() / suffixes.front());
    return suffixes;
}

/// Label Studio writes local files as the URL "/data/local-files/?d=PATH", and uploads as "/data/upload/PATH".
Path decodeStorageUrl(const Path& path) {
    const std::string text = toUtf8(path);
    const std::size_t query = text.find("?d=");
    if (query == std::string::npos && !text.contains("://") && !text.starts_with("/data/upload/"))
        return path;
    const std::string encoded = query == std::string::npos ? text.substr(0, text.find('?')) : text.substr(query + 3);
    return toPath(QByteArray::fromPercentEncoding(QByteArray::fromStdString(encoded)).toStdString());
}

Path getFullStatedPath(const LabelledImage& image) {
    return (absolute(image.directory / ".") / decodeStorageUrl(image.statedPath)).lexically_normal();
}

bool isExistingFile(const Path& path) {
    std::error_code error;
    return is_regular_file(path, error);
}

} // namespace

ImageResolver::ImageResolver(Project& project, const LabelledSet& set, Path imageDirectory)
    : project_(project), cases_(project), imageDirectory_(std::move(imageDirectory)) {
    if (!imageDirectory_.empty() && !is_directory(imageDirectory_))
        throw Error("%1: there is no such file or directory", imageDirectory_);
    std::map<Path, std::map<Path, Path>> scopeByNameAndFile;
    for (const LabelledImage& image : set.images) {
        const Path file = getFullStatedPath(image);
        scopeByNameAndFile[file.filename()][file] = image.directory;
    }
    for (const auto& [name, scopeByFile] : scopeByNameAndFile) {
        if (scopeByFile.size() == 1)
            continue;
        for (const auto& [file, scope] : scopeByFile) {
            for (const Path& suffix : getPathSuffixes(file)) {
                ++imageCountByScopeAndSuffix_[{{}, toUtf8(suffix)}];
                if (!scope.empty())
                    ++imageCountByScopeAndSuffix_[{toUtf8(scope), toUtf8(suffix)}];
            }
        }
    }
}

bool ImageResolver::isUnique(const Path& suffix, const Path& scope) const {
    const auto found = imageCountByScopeAndSuffix_.find({toUtf8(scope), toUtf8(suffix)});
    return found == imageCountByScopeAndSuffix_.end() || found->second == 1;
}

RadiographRecord ImageResolver::resolve(const LabelledImage& image) {
    // An export has other pixels than its radiograph, since its margins are blanked.
    const auto exported = cases_.findByName({}, digestInExportName(toUtf8(image.statedPath.stem())));
    RadiographRecord record = exported.size() == 1 ? exported.front() : cases_.radiograph(resolveExternal(image));
    if (exported.size() != 1 && !record.orientation.isIdentity())
        throw Error("%1: the radiograph was flipped or rotated in this project, so the labels do not fit it",
                    image.statedPath);
    if (!image.size.empty() && image.size != cv::Size(record.width, record.height))
        throw Error("%1: the labels are for %2 x %3 pixels, but the upright image has %4 x %5", image.statedPath,
                    image.size.width, image.size.height, record.width, record.height);
    return record;
}

Id ImageResolver::resolveExternal(const LabelledImage& image) {
    if (image.readEmbeddedImage)
        return importEmbedded(image);
    if (const auto file = findByFullPath(image))
        return importRadiograph(project_, *file).id;
    const std::vector<Path> files = findByName(image);
    if (files.empty())
        return findInProject(image);
    std::map<std::string, Path> fileByDigest;
    for (const Path& file : files) {
        const cv::Mat pixels = loadRadiograph(file).pixels;
        if (image.size.empty() || pixels.size() == image.size)
            fileByDigest.try_emplace(pixelDigest(pixels), file);
        if (fileByDigest.size() > 1)
            throw Error("%1: several different images have this name, such as %2 and %3", image.statedPath,
                        fileByDigest.begin()->second, fileByDigest.rbegin()->second);
    }
    if (fileByDigest.empty())
        throw Error("%1: the labels are for %2 x %3 pixels, and %4 has another size", image.statedPath,
                    image.size.width, image.size.height, files.front());
    return importRadiograph(project_, fileByDigest.begin()->second).id;
}

Id ImageResolver::importEmbedded(const LabelledImage& image) {
    const Draft directory(project_.folder() / "embedded");
    create_directory(directory.path());
    const Path file = directory.path() / image.statedPath.filename();
    try {
        writeFile(file, image.readEmbeddedImage());
        return importRadiograph(project_, file).id;
    } catch (const Error& error) {
        std::string_view cause = error.what();
        if (const std::string prefix = toUtf8(file) + ": "; cause.starts_with(prefix))
            cause.remove_prefix(prefix.size());
        throw Error("%1, embedded in the label file: %2", image.getStatedFile(), cause);
    }
}

std::optional<Path> ImageResolver::findByFullPath(const LabelledImage& image) const {
    const Path file = getFullStatedPath(image);
    const std::size_t statedDepth = getPathSuffixes(decodeStorageUrl(image.statedPath)).size();
    std::vector<Path> suffixes = imageDirectory_.empty() ? std::vector<Path>() : getPathSuffixes(file);
    suffixes.resize(suffixes.size() - std::min(suffixes.size(), std::max(statedDepth, 1UZ) - 1));
    for (const Path& suffix : suffixes)
        if (isUnique(suffix) && isExistingFile(imageDirectory_ / suffix))
            return imageDirectory_ / suffix;
    return isExistingFile(file) ? std::optional(file) : std::nullopt;
}

std::vector<Path> ImageResolver::findByName(const LabelledImage& image) {
    const std::vector<Path> suffixes = getPathSuffixes(decodeStorageUrl(image.statedPath));
    if (suffixes.empty())
        return {};
    const auto search = [&](const Path& root, const Path& scope, bool isRecursive) -> std::vector<Path> {
        if (std::error_code error; !is_directory(root, error))
            return {};
        std::vector<Path> files;
        if (isRecursive && isUnique(suffixes.front(), scope)) {
            const auto [index, isNew] = filesByRootAndName_.try_emplace(root);
            if (isNew)
                for (Path& file : filesUnder(root, [](const Path& /*file*/) { return true; }))
                    index->second.emplace(file.filename(), std::move(file));
            for (auto [entry, end] = index->second.equal_range(suffixes.back()); entry != end; ++entry)
                if (entry->second.generic_string().ends_with('/' + suffixes.front().generic_string()))
                    files.push_back(entry->second);
        }
        for (const Path& suffix : suffixes)
            if (files.empty() && isUnique(suffix, scope) && isExistingFile(root / suffix))
                files.push_back(root / suffix);
        return files;
    };
    std::vector<Path> files = imageDirectory_.empty() ? std::vector<Path>() : search(imageDirectory_, {}, true);
    if (!files.empty())
        return files;
    const Path directory = absolute(image.directory / ".").lexically_normal();
    files = search(directory, image.directory, false);
    for (const char* name : {"images", "xrays"})
        files.append_range(search(directory / name, image.directory, true));
    if (files.empty())
        files = search((directory / ".." / "images").lexically_normal(), {}, true);
    // COCO's own layout has "annotations" beside one image directory for each split.
    if (files.empty() && (directory / "").parent_path().filename() == "annotations")
        files = search((directory / "..").lexically_normal(), {}, true);
    return files;
}

Id ImageResolver::findInProject(const LabelledImage& image) const {
    const Path name = decodeStorageUrl(image.statedPath).filename();
    if (!isUnique(name))
        throw Error("%1: the image is not there, and its name alone fits several images of the label set",
                    image.getStatedFile());
    std::vector<RadiographRecord> records = cases_.findByName(toUtf8(name), {});
    if (records.size() > 1 && !image.size.empty())
        std::erase_if(records, [&](const RadiographRecord& record) {
            return cv::Size(record.width, record.height) != image.size;
        });
    if (records.size() != 1)
        throw Error("%1: the image is not there, and the project has %2 radiographs of that name",
                    image.getStatedFile(), records.size());
    return records.front().id;
}

} // namespace pantomo
