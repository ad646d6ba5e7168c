#include "core/ml/classical/request.h"

#include "core/domain/fdi.h"

#include <nlohmann/json.hpp>

namespace pantomo {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextureSettings, levels, distance)
} // namespace pantomo

namespace pantomo::caries {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NetworkChoice, id, layer, weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabelledTooth, file, box, carious, patient, radiograph, number, weight,
                                   modelProbability, modelThreshold, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, teeth, offsets, caveats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, sample, networks, weightsFolder, cache, texture, folds, seed, learner,
                                   predictor)

int toothType(int number) {
    return fdi::isPatientRight(number) ? number : fdi::mirrored(number);
}

std::string encode(const Request& request) {
    std::string bytes;
    nlohmann::json::to_cbor(request, bytes);
    return bytes;
}

Request decodeRequest(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes);
}

} // namespace pantomo::caries
