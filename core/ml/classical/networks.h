#pragma once

#include <string>
#include <vector>

namespace pantomo::caries {

/// A network that deep features can be taken from.
struct Network {
    std::string id;
    std::string title;
    int side = 0;        ///< of its input, in pixels
    std::string hubName; ///< its weights on Hugging Face; empty if their makers publish none there
    int megabytes = 0;
    std::vector<std::string> layers; ///< from the input on. A layer that is a map is averaged over its places.
    std::string usualLayer;          ///< the paper's
};

/// Stands for a model file of Pantomo's: a ViT encoder, or the trunk of a classifier or segmenter.
inline constexpr const char* ownEncoder = "encoder";

/// The paper's eight in its order, then ownEncoder.
const std::vector<Network>& networks();
/// Throws Error, which lists the ids, for an unknown one.
const Network& network(std::string_view id);

struct NetworkChoice {
    std::string id;
    std::string layer;
    std::string weights; ///< a Hugging Face name, a folder or a file; empty for the usual ones
};

/// From "ID[:LAYER][=WEIGHTS]". Throws Error for an unknown network or layer.
NetworkChoice parseNetwork(const std::string& text);
/// The place of the chosen layer among the network's. Throws Error if it has none of that name.
std::size_t layerIndex(const NetworkChoice& choice);
/// Such as "ResNet-50", with the layer and the weights where they are not the usual ones.
std::string describe(const NetworkChoice& choice);

} // namespace pantomo::caries
