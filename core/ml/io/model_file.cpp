#include "core/ml/io/model_file.h"

#include "core/base/message.h"
#include "core/formats/models/model_manifest.h"

namespace pantomo::ml {

void writeModel(const Path& path, ModelKind kind, nlohmann::json manifest, const TensorMap& weights) {
    manifest["format"] = modelFormat;
    manifest["kind"] = getModelKindId(kind);
    OutputFile output = createModelOutput(path, kind);
    writeTensors(output.getStagingPath(), {weights, {{manifestKey, manifest.dump()}}});
    output.commit();
}

TensorMap compact(TensorMap weights) {
    for (auto& [name, tensor] : weights)
        if (tensor.dim() == 4)
            tensor = tensor.to(torch::kHalf);
    return weights;
}

ModelFile readModel(const Path& path, ModelKind kind) {
    TensorFile file = readTensors(path);
    ModelManifest manifest = parseManifest(file.metadata, path);
    if (manifest.kind != kind)
        throw Error("%1: this model is a %2, and a %3 is needed", path, getModelKindId(manifest.kind),
                    getModelKindId(kind));
    return {path, manifest.id, std::move(manifest.fields), std::move(file.tensors), manifest.architecture};
}

TensorMap stateOf(const torch::nn::Module& network) {
    TensorMap state;
    for (const auto& group : {network.named_parameters(), network.named_buffers()})
        for (const auto& item : group)
            if (item.value().is_floating_point())
                state[item.key()] = item.value().detach();
    return state;
}

void copyState(const TensorMap& source, const TensorMap& target, const Path& origin, const std::string& prefix) {
    for (const auto& [name, tensor] : target) {
        const auto found = source.find(prefix + name);
        if (found == source.end() || found->second.sizes() != tensor.sizes())
            throw Error("%1: these weights are for another network: '%2' is missing or has another shape", origin,
                        name);
        tensor.copy_(found->second);
    }
}

} // namespace pantomo::ml
