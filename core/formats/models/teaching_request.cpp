#include "core/formats/models/teaching_request.h"

#include "core/formats/models/engine_messages.h"

#include <nlohmann/json.hpp>

namespace pantomo::engine {

std::string encodeTeachingRequest(const TeachingRequest& request) {
    nlohmann::json cases = nlohmann::json::array();
    for (const TeachingCase& item : request.cases)
        cases.push_back(
            {{"image", encodePath(item.image)}, {"patient", item.patient}, {"teeth", encodeReply(item.teeth)}});
    return nlohmann::json{{"condition", request.condition},
                          {"base", encodePath(request.baseModel)},
                          {"output", encodePath(request.output)},
                          {"cases", cases},
                          {"digests", request.digests}}
        .dump();
}

TeachingRequest decodeTeachingRequest(std::string_view text) {
    const nlohmann::json encoded = nlohmann::json::parse(text);
    TeachingRequest request{encoded.at("condition"),
                            decodePath(encoded.at("base")),
                            decodePath(encoded.at("output")),
                            {},
                            encoded.at("digests")};
    for (const nlohmann::json& item : encoded.at("cases"))
        request.cases.push_back({decodePath(item.at("image")), item.at("patient"), decodeAnalysis(item.at("teeth"))});
    return request;
}

} // namespace pantomo::engine
