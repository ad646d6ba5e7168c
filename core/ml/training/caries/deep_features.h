#pragma once

#include "core/ml/classical/request.h"

namespace pantomo::caries {

struct FoundNetwork {
    NetworkChoice choice;
    Path file; ///< its weights
};

/// Finds or downloads the weights of the request's networks. Throws Error if one that was asked for by name has none.
/// Whatever the user should know of the choice is added to `caveats`.
std::vector<FoundNetwork> findNetworks(const Request& request, const Reporter& reporter,
                                       std::vector<std::string>& caveats);

struct DeepFeatures {
    cv::Mat rows;   ///< CV_32F, one for each image
    int cached = 0; ///< how many came from the cache
};

/// The cache, if a folder is given, knows images by their pixels and weights by their file's path, size and time.
/// It is written as the work goes on, so a run that was stopped resumes. What is damaged in it is computed again.
DeepFeatures deepFeatures(const FoundNetwork& network, const std::vector<cv::Mat>& images, const Path& cache,
                          const Progress& progress);

} // namespace pantomo::caries
