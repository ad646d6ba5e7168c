#pragma once

#include "core/base/files.h"

#include <map>
#include <torch/types.h>

namespace pantomo::ml {

using TensorMap = std::map<std::string, torch::Tensor>;

/// The content of a .safetensors file. The format holds only numbers and text, so reading one runs no code.
struct TensorFile {
    TensorMap tensors;
    std::map<std::string, std::string> metadata;
};

/// Adds the CRC-32 of the tensors' bytes to the metadata, as "crc32".
void writeTensors(const Path& path, const TensorFile& file);

/// Throws Error with the file's name and the cause, also if it has a "crc32" that does not match.
TensorFile readTensors(const Path& path);

} // namespace pantomo::ml
