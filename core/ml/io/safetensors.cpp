#include "core/ml/io/safetensors.h"

#include "core/base/message.h"
#include "core/formats/models/model_manifest.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <zlib.h>

namespace pantomo::ml {
namespace {

using nlohmann::json;
static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using TypeName = std::pair<std::string_view, torch::Dtype>;
constexpr std::array<TypeName, 4> typeNames = {
    {{"F32", torch::kFloat}, {"F16", torch::kHalf}, {"BF16", torch::kBFloat16}, {"I64", torch::kLong}}};

std::string checksum(std::string_view bytes) {
    std::array<char, 9> digits{};
    std::snprintf(digits.data(), digits.size(), "%08lx",
                  crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
    return digits.data();
}

torch::Tensor readTensor(const std::string& name, const json& entry, std::string_view data) {
    const auto typeName = entry.at("dtype").get<std::string>();
    const auto* type = std::ranges::find(typeNames, typeName, &TypeName::first);
    if (type == typeNames.end())
        throw Error("tensor '%1' has the unsupported type %2", name, typeName);
    const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
    if (begin > end || end > data.size())
        throw Error("it is cut short");
    auto bytes = static_cast<double>(torch::elementSize(type->second));
    for (const std::int64_t size : shape)
        bytes *= static_cast<double>(size);
    if (bytes != static_cast<double>(end - begin) || std::ranges::any_of(shape, [](auto size) { return size < 0; }))
        throw Error("tensor '%1' does not fill its shape", name);
    torch::Tensor tensor = torch::empty(shape, type->second);
    std::copy_n(data.data() + begin, end - begin, static_cast<char*>(tensor.data_ptr()));
    return tensor;
}

TensorFile parse(std::string_view bytes) {
    std::uint64_t length = 0;
    if (bytes.size() < sizeof length + 2 || bytes[sizeof length] != '{')
        throw Error("it has no safetensors header");
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    if (length > bytes.size())
        throw Error("it is cut short");
    const json header = json::parse(bytes.substr(0, length));
    bytes.remove_prefix(length);
    TensorFile file;
    for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__")
            entry.get_to(file.metadata);
        else
            file.tensors[name] = readTensor(name, entry, bytes);
    }
    if (file.metadata.contains("crc32") && file.metadata["crc32"] != checksum(bytes))
        throw Error("its checksum does not match, so it is damaged");
    return file;
}

} // namespace

void writeTensors(const Path& path, const TensorFile& file) {
    json header;
    std::string data;
    for (const auto& [name, given] : file.tensors) {
        const torch::Tensor tensor = given.detach().cpu().contiguous();
        const auto type = static_cast<std::size_t>(
            std::ranges::find(typeNames, tensor.scalar_type(), &TypeName::second) - typeNames.begin());
        header[name] = {{"dtype", typeNames.at(type).first},
                        {"shape", tensor.sizes().vec()},
                        {"data_offsets", {data.size(), data.size() + tensor.nbytes()}}};
        data.append(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes());
    }
    header["__metadata__"] = file.metadata;
    header["__metadata__"]["crc32"] = checksum(data);
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});
    writeFile(path, std::string(length.data(), length.size()) + text + data);
}

TensorFile readTensors(const Path& path) {
    const std::string bytes = readFile(path, largestModelFile);
    try {
        return parse(bytes);
    } catch (const std::exception& error) {
        throw Error("%1: these weights cannot be read: %2", path, error.what());
    }
}

} // namespace pantomo::ml
