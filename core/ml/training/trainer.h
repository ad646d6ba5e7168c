#pragma once

#include "core/base/random.h"
#include "core/ml/io/model_file.h"
#include "core/ml/training/supervisor.h"

namespace pantomo::ml {

/// The named parts of one batch's loss. They are summed.
using Losses = std::map<std::string, torch::Tensor>;

/// AdamW with a linear warm-up and a cosine decay to a hundredth.
struct Schedule {
    int steps = 0;
    double warmUpSteps = 0;
    double learningRate = 0;
    double trunkRate = 1; ///< the share of the learning rate for the parameters named "trunk."
    double weightDecay = 0;
    std::array<double, 2> betas = {0.9, 0.99};
    bool averaged = false; ///< the run ends with a running average of its weights
    std::uint64_t seed = 0;
};

/// Trains one network, with the gradients averaged over the team. Each step draws its random numbers from the seed and
/// its own number, so a run that is resumed from its checkpoint ends as an unbroken one does.
class Trainer {
public:
    /// The network is already on its device. The checkpoint lies beside `output`, holds the tensors of `more` too, and
    /// is resumed only if it was made with the same `manifest`.
    Trainer(torch::nn::Module& network, const Schedule& schedule, Supervisor& supervisor, const Path& output,
            const nlohmann::json& manifest, TensorMap more = {});

    /// `between` is called before each step and after the last, and may be called again at the same step after a
    /// resume. Throws Cancelled or Paused once the checkpoint is written.
    void run(const std::function<Losses(Random&)>& batchLoss, const std::function<void()>& between = [] {});
    /// The steps that are done.
    int step() const { return step_; }
    /// For when the model is safely written.
    void discardCheckpoint() const;

private:
    /// Parameters that share a learning rate and a weight decay, with their Adam moments.
    struct Group {
        std::vector<torch::Tensor> weights;
        std::vector<torch::Tensor> means;
        std::vector<torch::Tensor> squares;
    };

    void update();
    void report(const Losses& losses);
    void saveCheckpoint() const;
    void resume();

    torch::nn::Module& network_;
    Schedule schedule_;
    Supervisor& supervisor_;
    std::string identity_;
    Path checkpoint_;
    std::map<std::pair<double, double>, Group> groups_; ///< by rate factor and weight decay
    std::vector<torch::Tensor> current_;
    std::vector<torch::Tensor> averaged_;
    TensorMap everything_; ///< what a checkpoint holds
    int step_ = 0;
    Losses sums_;
    int summed_ = 0;
};

} // namespace pantomo::ml
