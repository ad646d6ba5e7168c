#pragma once

#include "core/base/files.h"
#include "core/domain/condition.h"
#include "core/imaging/crop.h"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

/// A data set of tooth crops: a folder that needs no project, so it can be copied to a cluster. Its files are rows of
/// one length, so any crop is read without holding the others. It has no name, tag or image margin.
namespace pantomo {

/// Unlabelled crops serve only for pretraining.
enum class Split { Train, Validation, Test, Unlabelled };
inline constexpr std::array<const char*, 4> splitIds = {"train", "validation", "test", "unlabelled"};

/// "less" or "more".
const char* contextId(CropContext context);
CropContext contextFromId(std::string_view id);

struct CropLabels {
    static constexpr std::int8_t unknown = -1;

    std::uint32_t patient = 0;    ///< counted within the data set
    std::uint32_t radiograph = 0; ///< its id in the project
    int tooth = 0;
    std::vector<std::int8_t> answers; ///< for each condition: 1, 0 or unknown
};

class CropSetWriter {
public:
    /// `folder` is a staging directory, whose files are overwritten. `about` is added to the description.
    CropSetWriter(Path folder, int side, std::vector<Condition> conditions, nlohmann::json about);

    void add(Split split, const CropLabels& labels, const cv::Mat& less, const cv::Mat& more);
    /// Until this is called, the folder is no data set.
    void finish();

private:
    struct Part {
        std::array<std::ofstream, 3> files; ///< labels, less context, more context
        std::int64_t crops = 0;
        std::vector<std::int64_t> positives;
    };

    void check(const Part& part) const;

    Path folder_;
    std::vector<Condition> conditions_;
    nlohmann::json about_;
    std::array<Part, splitIds.size()> parts_;
    std::uint64_t fingerprint_ = 0;
};

class CropSet {
public:
    static constexpr int smallestSide = 16;
    static constexpr int largestSide = 512;

    /// Throws Error if the folder is no data set or a file of it is cut short.
    explicit CropSet(Path folder);

    /// Counts, seed, sources and a fingerprint of the content, for a model's manifest.
    const nlohmann::json& description() const { return description_; }
    const std::vector<Condition>& conditions() const { return conditions_; }
    int side() const { return side_; }
    std::int64_t size(Split split) const;
    std::int64_t positives(Split split, std::size_t condition) const;

    /// Reads one split. Each thread needs its own.
    class Reader {
    public:
        Reader(const CropSet& set, Split split, CropContext context);
        CropLabels labels(std::int64_t index);
        cv::Mat crop(std::int64_t index);

    private:
        void read(std::ifstream& file, std::int64_t index, void* row, std::size_t bytes) const;

        const CropSet& set_;
        std::ifstream labels_;
        std::ifstream crops_;
    };

private:
    Path folder_;
    nlohmann::json description_;
    std::vector<Condition> conditions_;
    int side_ = 0;
};

} // namespace pantomo
