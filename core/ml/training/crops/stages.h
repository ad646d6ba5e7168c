#pragma once

#include "core/formats/models/crop_set.h"
#include "core/ml/training/crops/grid_recipe.h"

/// The stages of a grid. Each trains one network, and leaves it in the run's folder under the stage's name.
namespace pantomo::ml {

struct Experiment {
    GridRecipe recipe;
    CropSet set;
    Path folder;

    Path fileOf(const std::string& stage) const { return folder / (stage + ".safetensors"); }
    /// What a stage's result depends on, as the start of its manifest.
    nlohmann::json identity(nlohmann::json particulars) const;
    /// Whether the stage's file is there. Throws Error if it came from another identity.
    bool finished(const std::string& stage, const nlohmann::json& identity) const;
};

/// The masked autoencoder of one crop type. It sees the training and the unlabelled split, and no other.
class Pretraining {
public:
    Pretraining(const Experiment& experiment, CropContext context) : experiment_(experiment), context_(context) {}

    std::string name() const { return std::string("autoencoder-") + contextId(context_); }
    double work() const;
    void run(Supervisor& supervisor) const;

private:
    std::int64_t crops() const;
    void drawReconstructions(MaskedAutoencoder& network, torch::Device device) const;

    const Experiment& experiment_;
    CropContext context_;
};

/// The paper's equation 3, as a mean over the conditions. `answers` is 1, 0 or -1 for unknown, and an unknown adds
/// nothing. The MCC is that of the whole team's batch, from counts that are sums of probabilities.
Losses conditionLosses(const Tensor& logits, const Tensor& answers, double bceWeight);

/// A classifier of some conditions, from one crop type and one start. It keeps the epoch with the best mean MCC on the
/// validation split. Its manifest has "validation" and "best_epochs", with an entry for each condition.
class FineTuning {
public:
    /// `conditions` are places in the data set's list.
    FineTuning(const Experiment& experiment, CropContext context, Start start, std::vector<std::int64_t> conditions);

    std::string name() const;
    CropContext context() const { return context_; }
    Start start() const { return start_; }
    const std::vector<std::int64_t>& conditions() const { return conditions_; }
    double work() const;
    /// `weights` are the start's; empty for none.
    void run(Supervisor& supervisor, const Path& weights) const;

    /// The logits and the answers of a whole split, each [crop, condition]. `tick` is called for each batch.
    std::pair<Tensor, Tensor> score(VitClassifier& network, Split split, const std::function<void()>& tick) const;

private:
    /// The training crops with a known answer; one with a positive answer is listed `copies` times.
    std::vector<std::uint32_t> trainingCrops(int copies) const;

    const Experiment& experiment_;
    CropContext context_;
    Start start_;
    std::vector<std::int64_t> conditions_;
    std::int64_t epochCrops_;
};

} // namespace pantomo::ml
