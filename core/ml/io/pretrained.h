#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

namespace pantomo::ml {

/// The safetensors file of a model that is given as a file, as a directory with a model.safetensors, or by its name on
/// Hugging Face, such as "facebook/vit-mae-base" or "facebook/vit-mae-base@REVISION".
///
/// A name is downloaded once into the hub's own cache, by the rules of huggingface_hub: HF_HOME, HF_HUB_CACHE,
/// HF_HUB_OFFLINE, HF_TOKEN and HF_ENDPOINT. Without a revision, it takes the commit in resources/hub-revisions.json,
/// or else stays at the commit of its first download. `progress` counts mebibytes. Throws Error with the name and the
/// cause.
Path pretrainedWeights(const std::string& nameOrPath, const Progress& progress = noProgress);

} // namespace pantomo::ml
