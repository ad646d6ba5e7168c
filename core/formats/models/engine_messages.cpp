#include "core/formats/models/engine_messages.h"

#include "core/base/message.h"
#include "core/formats/annotations/rle.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace pantomo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeatMap, area, columns, rows, strengths)

/// A mask is its bounding box and its run lengths within that box, so that decoding needs no image size.
static void to_json(nlohmann::json& entry, const Mask& mask) {
    const Box& box = mask.box();
    const Mask local({0, 0, box.width, box.height}, mask.pixels());
    entry = {{"box", box}, {"runs", encodeRuns(local.runs(box.width, box.height))}};
}

static void from_json(const nlohmann::json& entry, Mask& mask) {
    const Box box = entry.at("box");
    const auto runs = decodeRuns(entry.at("runs").get<std::string>());
    const Mask local = box.empty() ? Mask() : Mask::fromRuns(runs, box.width, box.height);
    const Box& tight = local.box();
    mask = Mask({box.x + tight.x, box.y + tight.y, tight.width, tight.height}, local.pixels());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prediction, condition, probability, threshold, evidence, experimental, outline,
                                   model)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tooth, number, mask, score, predictions)

namespace engine {
namespace {

using nlohmann::json;

std::optional<double> optionalNumber(const json& value) {
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

} // namespace

json encodePath(const Path& path) {
    return toUtf8(path) | std::ranges::to<std::vector<std::uint8_t>>();
}

Path decodePath(const json& bytes) {
    return toPath(bytes.get<std::vector<std::uint8_t>>() | std::ranges::to<std::string>());
}

std::string encodeRequest(const Request& request) {
    json sources = json::array();
    for (const ConditionSource& source : request.models.sources)
        sources.push_back({{"file", encodePath(source.file)}, {"conditions", source.conditions}});
    return json{
        {"segmenter", encodePath(request.models.segmenter)}, {"sources", sources}, {"image", encodePath(request.image)}}
        .dump();
}

Request decodeRequest(std::string_view line) {
    const json encoded = json::parse(line);
    Request request{{decodePath(encoded.at("segmenter"))}, decodePath(encoded.at("image"))};
    for (const json& source : encoded.at("sources"))
        request.models.sources.push_back({decodePath(source.at("file")), source.at("conditions")});
    return request;
}

json encodeReply(const Analysis& analysis) {
    return json{{"width", analysis.width},
                {"height", analysis.height},
                {"model", analysis.model},
                {"caution", cautionId(analysis.caution)},
                {"teeth", analysis.teeth}};
}

json encodeReply(const ModelInfo& model) {
    json conditions = json::array();
    for (const ConditionReliability& each : model.conditions)
        conditions.push_back({{"condition", each.condition},
                              {"threshold", each.threshold},
                              {"mcc", each.mcc},
                              {"sensitivity", each.sensitivity},
                              {"precision", each.precision},
                              {"positives", each.positives},
                              {"experimental", each.experimental},
                              {"tuned", each.tunedOnThem}});
    return json{{"id", model.id}, {"conditions", conditions}};
}

Analysis decodeAnalysis(const json& reply) {
    return {reply.at("width"), reply.at("height"), reply.at("model"),
            cautionFromId(reply.at("caution").get<std::string>()), reply.at("teeth")};
}

ModelInfo decodeModelInfo(const json& reply) {
    ModelInfo model{reply.at("id")};
    for (const json& each : reply.at("conditions"))
        model.conditions.push_back({each.at("condition"), each.at("threshold"), optionalNumber(each.at("mcc")),
                                    optionalNumber(each.at("sensitivity")), optionalNumber(each.at("precision")),
                                    each.at("positives"), each.at("experimental"), each.at("tuned")});
    return model;
}

} // namespace engine
} // namespace pantomo
