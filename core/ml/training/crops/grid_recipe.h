#pragma once

#include "core/ml/nn/vit.h"
#include "core/ml/training/crops/grid_job.h"
#include "core/ml/training/trainer.h"

namespace pantomo::ml {

/// How one kind of network is trained. The batch is the whole team's.
struct Phase {
    int epochs = 0;
    int batch = 0;
    int epochCrops = 0; ///< ends an epoch early; 0 for no limit
    double warmUpEpochs = 0;
    Schedule optimiser; ///< without its steps

    int stepsPerEpoch(std::int64_t crops) const;
    Schedule schedule(std::int64_t crops) const;
};

struct GridRecipe {
    nlohmann::json settings; ///< as read, with the job's overrides
    std::uint64_t seed = 0;
    VitShape vit;
    std::string imagenet;

    Phase pretraining;
    VitShape decoder;
    double masked = 0;
    double leastArea = 0; ///< of a random resized crop

    Phase fineTuning;
    bool sharedTrunk = false;
    int oversampling = 1;
    double bceWeight = 0;
    double rotation = 0; ///< in degrees
    double jitter = 0;
};

/// Throws Error with the file's name and the cause.
GridRecipe readGridRecipe(const GridJob& job);

} // namespace pantomo::ml
