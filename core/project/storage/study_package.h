#pragma once

#include "core/project/storage/study_records.h"

namespace pantomo {

struct PackageTask {
    std::string token;
    bool practice = false;
    int tooth = 0;      ///< 0 unless the protocol lets readers see it
    Answers aidAnswers; ///< these two are empty unless the session is aided
    std::vector<double> aidProbabilities;
    std::size_t screen = 0;  ///< tasks of one whole-radiograph case share it
    std::optional<Id> image; ///< the whole image, if the protocol shows one
    Box imageTarget;
};

struct PackageResponse {
    std::string token; ///< random; recognises a response that was merged before
    std::size_t position = 0;
    Answers answers;
    int milliseconds = 0;
    std::vector<int> grades;
    std::vector<double> confidences;
};

/// The file in which a reader labels away from the project. It is an SQLite database without a write-ahead log, so
/// the one file holds every confirmed answer whenever it is copied.
class PackageFile {
public:
    /// Throws Error for any other kind of file, or a damaged one. A package of format 1 stays in that format, so that
    /// it can be merged from read-only media and returned to a coordinator who has the earlier release.
    static PackageFile open(const Path& file);
    /// The file must not exist. `brief` is JSON.
    static PackageFile create(const Path& file, std::string_view brief);

    Database& database() { return database_; }
    std::string brief() const;

    void addTask(const PackageTask& task, const Crop& crop);
    std::vector<PackageTask> tasks() const;
    Crop crop(std::size_t position) const;

    Id addImage(Bytes png);
    std::vector<std::uint8_t> getImage(Id image) const;

    /// `response.token` is ignored; a random one is assigned.
    void addResponse(const PackageResponse& response);
    /// Oldest first.
    std::vector<PackageResponse> responses() const;

private:
    explicit PackageFile(Database database);

    Database database_;
    bool isFormat1_;
};

} // namespace pantomo
