#pragma once

#include "core/base/files.h"
#include "core/domain/analysis.h"

#include <fstream>
#include <functional>
#include <map>
#include <optional>

namespace pantomo {

/// The results of a batch analysis so far, in a private directory. A killed run resumes from them, and several
/// processes share one batch through them. Each process appends to a file of its own, one line for each image.
class AnalysisJournal {
public:
    struct Record {
        std::optional<Analysis> analysis; ///< empty if the image failed
        std::string error;
        bool isMirrored = false;
        std::string digest; ///< of the pixels
    };

    /// A record is found again only for the same `modelId`, and an image with the same path, size and modification
    /// time.
    AnalysisJournal(Path directory, std::string modelId);

    const Path& getDirectory() const { return directory_; }
    bool contains(const Path& image) const { return locations_.contains(computeKey(image)); }
    void append(const Path& image, const Record& record);
    Record read(const Path& image) const;

    /// Calls `merge` and deletes the directory if every image has a record, including those that other processes have
    /// appended. Of the processes that share the batch, only the last one to finish merges.
    void finish(const std::vector<Path>& images, const std::function<void()>& merge);

private:
    std::string computeKey(const Path& image) const;
    void readIndex();

    Path directory_;
    std::string modelId_;
    std::vector<Path> files_;
    std::map<std::string, std::pair<std::size_t, std::streamoff>> locations_; ///< index in `files_`, and offset
    mutable std::map<Path, std::string> keys_; ///< so that an image that changes during the run keeps its record
    std::ofstream output_;
};

} // namespace pantomo
