#include "core/formats/models/model_manifest.h"

#include "core/base/ids.h"
#include "core/base/json_values.h"
#include "core/base/message.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <zlib.h>

namespace pantomo {
namespace {

const std::vector<std::string> modelKindIds = {"segmenter", "classifier", "caries", "autoencoder", "candidate"};

nlohmann::json parseJson(const std::string& text, const Path& file) {
    try {
        return pantomo::json::parseText(text);
    } catch (const Error& error) {
        throw Error("%1: these weights cannot be read: %2", file, error.what());
    }
}

/// The network is built before its weights are compared with it, so a few bytes could ask for all the memory.
void requireBuildable(const nlohmann::json& manifest, const Path& file) {
    constexpr int longestSide = 4096;
    constexpr int mostBlocks = 64;
    constexpr std::size_t mostStages = 4;
    const auto isUpTo = [](int most) {
        return [most](const nlohmann::json& value) { return value.is_number() && value >= 1 && value <= most; };
    };
    const nlohmann::json sides = {manifest.value("width", nlohmann::json(1)),
                                  manifest.value("height", nlohmann::json(1))};
    const nlohmann::json trunk = manifest.value("trunk", nlohmann::json::array());
    if (!std::ranges::all_of(sides, isUpTo(longestSide)) || trunk.size() > mostStages ||
        !std::ranges::all_of(trunk, isUpTo(mostBlocks)))
        throw Error("%1: the limit for a model is %2 pixels to a side, and %3 stages of %4 blocks", file, longestSide,
                    mostStages, mostBlocks);
}

} // namespace

const std::string& getModelKindId(ModelKind kind) {
    return idOf(kind, modelKindIds);
}

ModelManifest parseManifest(const std::map<std::string, std::string>& metadata, const Path& file) {
    const bool isPredictor = metadata.contains(cariesPredictorKey);
    const auto text = metadata.find(isPredictor ? cariesPredictorKey : manifestKey);
    ModelManifest manifest;
    nlohmann::json& fields = manifest.fields;
    if (text != metadata.end())
        fields = parseJson(text->second, file);
    if (!fields.is_object() || !fields["format"].is_number() || (!isPredictor && !fields["kind"].is_string()))
        throw Error("%1: these weights are not a Pantomo model: they have no manifest", file);
    if (fields["format"] > modelFormat)
        throw Error("%1: a newer Pantomo made this model (format %2; this one reads up to %3)", file,
                    fields["format"].dump(), modelFormat);
    requireBuildable(fields, file);
    try {
        manifest.kind = isPredictor ? ModelKind::CariesPredictor
                                    : fromId<ModelKind>(fields["kind"].get<std::string>(), modelKindIds);
        if (isPredictor)
            manifest.conditions = {"caries"};
        else if (manifest.kind == ModelKind::Classifier)
            for (const nlohmann::json& entry : fields.at("conditions"))
                if (!entry.value("withheld", false))
                    manifest.conditions.push_back(entry.at("id"));
    } catch (const std::exception& error) {
        throw Error("%1: the model's manifest is damaged: %2", file, error.what());
    }
    if (fields.contains("vit"))
        manifest.architecture = ModelArchitecture::VisionTransformer;
    const std::string content = (metadata.contains("crc32") ? metadata.at("crc32") : "") + text->second;
    manifest.id = std::format("{}-{:08x}", getModelKindId(manifest.kind),
                              crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()));
    return manifest;
}

ModelManifest loadManifest(const Path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw Error("%1: cannot be read: %2", file, std::generic_category().message(errno));
    std::uint64_t length = 0;
    stream.read(reinterpret_cast<char*>(&length), sizeof length);
    std::string text(length <= 16 * mebibyte ? length : 0, '\0');
    stream.read(text.data(), std::ssize(text));
    if (!text.starts_with('{'))
        throw Error("%1: these weights cannot be read: %2", file, message("it has no safetensors header"));
    try {
        return parseManifest(parseJson(text, file).value("__metadata__", std::map<std::string, std::string>()), file);
    } catch (const nlohmann::json::exception&) {
        throw Error("%1: these weights cannot be read: %2", file, message("it has no safetensors header"));
    }
}

nlohmann::json readManifest(const Path& file) {
    ModelManifest manifest = loadManifest(file);
    manifest.fields["id"] = manifest.id;
    return std::move(manifest.fields);
}

} // namespace pantomo
