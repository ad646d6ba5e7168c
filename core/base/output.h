#pragma once

#include "core/base/draft.h"

#include <optional>

/// The one overwrite rule for everything that Pantomo writes to a path that a user names.
///
/// An output is written to a staging path and moved into place by commit(); without commit() nothing changes. A
/// manifest in the hidden directory `.pantomo-outputs` records the paths and checksums of each output. An existing file
/// is replaced only if it is empty, already has the new content, or is an unedited part of an earlier output of the
/// same kind and source. Otherwise the constructor or commit() throws an Error that names the file.
namespace pantomo {

/// Identified and de-identified outputs are never written to the same directory.
enum class Privacy { Unspecified, Identified, DeIdentified };

struct OutputOrigin {
    std::string kind;   ///< such as "coco" or "study-export"
    std::string source; ///< Project::getUuid(), or empty for an output that comes from no project
    Privacy privacy = Privacy::Unspecified;
};

inline constexpr const char* outputManifestDirectory = ".pantomo-outputs";

/// A set of files that replaces the earlier output of its kind in the directory. Files of that output which are not
/// written again are removed; all other files stay. Several threads may call stage() and write() at once.
class OutputDirectory {
public:
    /// Creates the directory if it is missing.
    OutputDirectory(const Path& directory, OutputOrigin origin);

    /// The root of the staged files. Everything under it at commit() is part of the output.
    const Path& getStagingDirectory() const { return staging_.path(); }
    /// The staging path for `relative`, with its parent directories created.
    Path stage(const Path& relative) const;
    void write(const Path& relative, std::string_view bytes) const;
    /// Applies the overwrite rule to these paths now, for a caller that knows them before long work.
    void requireReplaceable(std::initializer_list<Path> relativePaths) const;
    void commit();

private:
    Path directory_;
    OutputOrigin origin_;
    Draft staging_;
};

/// A single file, independent of other outputs in its directory, which must exist. A device or a pipe, such as
/// /dev/stdout, receives the bytes at commit().
class OutputFile {
public:
    /// Checks the overwrite rule at once, so construct it before long work.
    OutputFile(const Path& file, OutputOrigin origin);

    /// Nothing exists at this path until the caller writes it. It has the file name of the target.
    const Path& getStagingPath() const { return stagingPath_; }
    void commit();
    /// Stages `bytes` and commits them.
    void write(std::string_view bytes);

private:
    Path file_;
    OutputOrigin origin_;
    Draft staging_;
    Path stagingPath_;
};

} // namespace pantomo
