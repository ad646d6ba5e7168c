#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace pantomo::test {

/// A network's features, as "ID[:LAYER][=WEIGHTS]" names them. With no weights, they are random ones that
/// tests/benchmarks/caries/peer.py draws too.
cv::Mat featuresOf(const std::string& network, const std::vector<cv::Mat>& images);

/// Writes the model file of a tiny, untrained masked autoencoder whose encoder is 16 wide.
void writeTinyAutoencoder(const std::string& file);

} // namespace pantomo::test
