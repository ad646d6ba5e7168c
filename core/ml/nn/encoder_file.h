#pragma once

#include "core/base/files.h"
#include "core/ml/nn/vit.h"

namespace pantomo::ml {

/// Fills an encoder from a ViT of timm or transformers, supervised or a masked autoencoder, or from a Pantomo model
/// that has one. The three colours of the first layer are summed, the positions are resampled to the encoder's side,
/// and blocks beyond its depth are left out. Throws Error with the file's name and the cause.
void loadEncoderWeights(Vit& encoder, const Path& weights);

/// The encoder of a Pantomo autoencoder, or the first of a classifier from `train grid`. It takes vitInput().
Vit readEncoder(const Path& model);

} // namespace pantomo::ml
