#pragma once

#include "core/base/files.h"
#include "core/domain/analysis.h"
#include "core/domain/model_info.h"
#include "core/formats/models/model_selection.h"

/// The requests to `pantomo-engine serve`, one JSON line each, and the values of its result events.
namespace pantomo::engine {

struct Request {
    ModelSelection models;
    Path image; ///< to analyse; empty to ask for the ModelInfo
};

/// A path's bytes need not be valid UTF-8, which a JSON string requires.
nlohmann::json encodePath(const Path& path);
Path decodePath(const nlohmann::json& bytes);

std::string encodeRequest(const Request& request);
Request decodeRequest(std::string_view line);

nlohmann::json encodeReply(const Analysis& analysis);
nlohmann::json encodeReply(const ModelInfo& model);

Analysis decodeAnalysis(const nlohmann::json& reply);
ModelInfo decodeModelInfo(const nlohmann::json& reply);

} // namespace pantomo::engine
