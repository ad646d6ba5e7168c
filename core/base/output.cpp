#include "core/base/output.h"

#include "core/base/message.h"
#include "core/base/output_manifest.h"

#include <algorithm>
#include <format>
#include <future>
#include <libdeflate.h>
#include <ranges>

namespace pantomo {
namespace {

namespace fs = std::filesystem;

/// Manifests are grouped by privacy, so that the mixing rule reads only the group that conflicts.
Path getManifestGroup(const Path& directory, Privacy privacy) {
    return directory / outputManifestDirectory / std::to_string(std::to_underlying(privacy));
}

/// Applies the overwrite rule to one output in one directory.
class OutputTransaction {
public:
    /// `key` identifies the output within the directory. It is hashed, as it may contain a patient's name.
    OutputTransaction(Path directory, std::string_view key, const OutputOrigin& origin)
        : directory_(std::move(directory)), origin_(origin),
          manifestName_(std::format("{:08x}{:x}.json", libdeflate_crc32(0, key.data(), key.size()),
                                    libdeflate_adler32(1, key.data(), key.size()))) {
        for (const Privacy privacy : {Privacy::Unspecified, Privacy::Identified, Privacy::DeIdentified})
            if (const Path file = getManifestGroup(directory_, privacy) / manifestName_; exists(file))
                if (auto manifest = OutputManifest::read(file); manifest && earlierFile_.empty()) {
                    earlier_ = std::move(*manifest);
                    earlierFile_ = file;
                }
        std::erase_if(earlier_.checksums, [this](const auto& entry) { return !holdsData(resolve(entry.first)); });
        requireEarlierOutputReplaceable();
        requireSamePrivacy();
    }

    /// Throws unless the file is missing, empty, part of the earlier output or already has `checksum`.
    void requireReplaceable(const std::string& relative, const std::string& checksum) const {
        const Path file = resolve(relative);
        if (is_directory(file))
            throw Error("%1: this is a directory, and a file is to be written there", file);
        if (holdsData(file) && !earlier_.checksums.contains(relative) && computeFileChecksum(file) != checksum)
            throw Error(
                "%1: this file is not an earlier output of the same kind, so it is not replaced. Choose another "
                "name or directory, or delete the file",
                file);
    }

    void commit(const Path& stagingDirectory) const {
        OutputManifest manifest{origin_};
        std::future<void> flushed = std::async(std::launch::async, flushTree, stagingDirectory);
        for (const auto& entry : fs::recursive_directory_iterator(stagingDirectory)) {
            if (entry.is_directory() || entry.path().parent_path().parent_path().filename() == outputManifestDirectory)
                continue;
            const std::string relative = toUtf8(entry.path().lexically_relative(stagingDirectory));
            const std::string checksum = computeFileChecksum(entry.path());
            requireReplaceable(relative, checksum);
            manifest.checksums[relative] = {checksum};
        }
        flushed.get();

        // A kill during the swap leaves old and new files, so the manifest lists both until the swap is complete.
        OutputManifest combined = manifest;
        for (const auto& [relative, checksums] : earlier_.checksums)
            combined.checksums[relative].insert_range(checksums);
        const Path manifestFile = getManifestGroup(directory_, origin_.privacy) / manifestName_;
        create_directories(manifestFile.parent_path());
        combined.write(manifestFile);
        if (!earlierFile_.empty() && earlierFile_ != manifestFile)
            remove(earlierFile_);

        for (const std::string& relative : std::views::keys(earlier_.checksums))
            if (!manifest.checksums.contains(relative))
                removeWithEmptyParents(toPath(relative));
        std::set<Path> parents;
        for (const std::string& relative : std::views::keys(manifest.checksums)) {
            const Path file = resolve(relative);
            if (parents.insert(file.parent_path()).second)
                create_directories(file.parent_path());
            if (exists(file))
                permissions(stagingDirectory / toPath(relative), status(file).permissions());
            rename(stagingDirectory / toPath(relative), file);
        }
        std::ranges::for_each(parents, flushToDisk);
        if (!earlier_.checksums.empty())
            manifest.write(manifestFile);
    }

private:
    static bool holdsData(const Path& file) { return is_regular_file(file) && file_size(file) > 0; }
    Path resolve(const std::string& relative) const { return directory_ / toPath(relative); }

    void requireEarlierOutputReplaceable() const {
        for (const auto& [relative, checksums] : earlier_.checksums) {
            const Path file = resolve(relative);
            if (earlier_.origin.kind != origin_.kind)
                throw Error("%1: this file is an output of another kind (%2), so it is not replaced. Choose another "
                            "name or directory",
                            file, earlier_.origin.kind);
            if (earlier_.origin.source != origin_.source)
                throw Error("%1: this file was exported from another project, so it is not replaced. Choose another "
                            "name or directory",
                            file);
            if (!checksums.contains(computeFileChecksum(file)))
                throw Error(
                    "%1: this file has been edited since it was exported, so it is not replaced. Choose another "
                    "name or directory, or move the file away",
                    file);
        }
    }

    void requireSamePrivacy() const {
        if (origin_.privacy == Privacy::Unspecified)
            return;
        const bool identified = origin_.privacy == Privacy::Identified;
        std::error_code missing;
        for (const auto& entry : fs::directory_iterator(
                 getManifestGroup(directory_, identified ? Privacy::DeIdentified : Privacy::Identified), missing)) {
            const auto other = entry.path() == earlierFile_ ? std::nullopt : OutputManifest::read(entry.path());
            if (!other)
                continue;
            if (std::ranges::none_of(other->checksums,
                                     [this](const auto& file) { return exists(resolve(file.first)); }))
                remove(entry.path()); // its files are gone, and its paths may name patients
            else if (identified)
                throw Error("%1: this directory holds a de-identified export. Choose another directory for files that "
                            "identify patients",
                            directory_);
            else
                throw Error("%1: this directory holds files that identify patients. Choose another directory for a "
                            "de-identified export",
                            directory_);
        }
    }

    void removeWithEmptyParents(Path relative) const {
        remove(directory_ / relative);
        for (std::error_code notEmpty; !notEmpty && !(relative = relative.parent_path()).empty();)
            remove(directory_ / relative, notEmpty);
    }

    Path directory_;
    OutputOrigin origin_;
    std::string manifestName_;
    Path earlierFile_;
    OutputManifest earlier_; ///< only its files that still exist
};

/// Reports a file system failure in `action` as an Error that names `target`.
void runWriting(const Path& target, const auto& action) {
    try {
        action();
    } catch (const std::system_error& error) {
        throw Error("%1: cannot be written: %2", target, error.code().message());
    }
}

OutputTransaction beginDirectoryOutput(const Path& directory, const OutputOrigin& origin) {
    return {directory, "directory/" + origin.kind, origin};
}

OutputTransaction beginFileOutput(const Path& file, const OutputOrigin& origin) {
    return {file.parent_path(), "file/" + toUtf8(file.filename()), origin};
}

bool isDevice(const Path& file) {
    std::error_code ignored;
    return is_other(file, ignored);
}

} // namespace

OutputDirectory::OutputDirectory(const Path& directory, OutputOrigin origin)
    : directory_(directory), origin_(std::move(origin)), staging_(directory / "staging") {
    runWriting(directory_, [this] {
        beginDirectoryOutput(directory_, origin_);
        create_directories(staging_.path());
        Draft::removeAbandoned(directory_);
    });
}

Path OutputDirectory::stage(const Path& relative) const {
    Path path = staging_.path() / relative;
    runWriting(directory_ / relative, [&] { create_directories(path.parent_path()); });
    return path;
}

void OutputDirectory::write(const Path& relative, std::string_view bytes) const {
    writeUnflushed(stage(relative), bytes, directory_ / relative);
}

void OutputDirectory::requireReplaceable(std::initializer_list<Path> relativePaths) const {
    const OutputTransaction transaction = beginDirectoryOutput(directory_, origin_);
    for (const Path& relative : relativePaths)
        transaction.requireReplaceable(toUtf8(relative), {});
}

void OutputDirectory::commit() {
    runWriting(directory_, [this] {
        beginDirectoryOutput(directory_, origin_).commit(staging_.path());
        remove_all(staging_.path());
    });
}

OutputFile::OutputFile(const Path& file, OutputOrigin origin)
    : file_(isDevice(file) ? file : weakly_canonical(absolute(file))), origin_(std::move(origin)),
      staging_(isDevice(file) ? fs::temp_directory_path() / "staging" : file_),
      stagingPath_(staging_.path() / file_.filename()) {
    runWriting(file, [this] {
        if (!isDevice(file_))
            beginFileOutput(file_, origin_).requireReplaceable(toUtf8(file_.filename()), {});
        create_directory(staging_.path());
        createPrivateDirectory(staging_.path());
        Draft::removeAbandoned(staging_.path().parent_path());
    });
}

void OutputFile::commit() {
    runWriting(file_, [this] {
        if (isDevice(file_))
            writeFile(file_, readFile(stagingPath_, file_size(stagingPath_)));
        else
            beginFileOutput(file_, origin_).commit(staging_.path());
        remove_all(staging_.path());
    });
}

void OutputFile::write(std::string_view bytes) {
    writeUnflushed(stagingPath_, bytes, file_);
    commit();
}

} // namespace pantomo
