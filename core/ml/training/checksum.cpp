#include "core/ml/training/checksum.h"

#include "core/formats/models/model_manifest.h"

#include <zlib.h>

namespace pantomo::ml {

std::uint32_t checksumOf(std::initializer_list<torch::Tensor> tensors) {
    uLong sum = 0;
    for (const torch::Tensor& tensor : tensors)
        sum = crc32_z(sum, static_cast<const Bytef*>(tensor.const_data_ptr()), tensor.nbytes());
    return static_cast<std::uint32_t>(sum);
}

std::uint32_t checksumOf(const Path& file) {
    const std::string bytes = file.empty() ? "" : readFile(file, largestModelFile);
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace pantomo::ml
