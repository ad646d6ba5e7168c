#pragma once

#include "core/base/files.h"

/// Each gives the largest absolute difference from the values that reference.py left in `data`.
namespace pantomo::test {

/// `size` is "base" or "tiny".
double vitDifference(const Path& weights, const std::string& size, const Path& data);
/// Over the loss and every gradient.
double autoencoderDifference(const Path& data);
double classifierDifference(const Path& data);

/// Between two models. The keys' biases are left out: no output depends on them, so Adam moves them by rounding alone.
double weightDifference(const Path& first, const Path& second);

/// What a grid's classifier gives its first condition, on a fixed pattern.
double probabilityOnPattern(const Path& model);

} // namespace pantomo::test
