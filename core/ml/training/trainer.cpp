#include "core/ml/training/trainer.h"

#include "core/base/message.h"
#include "core/ml/training/team.h"

namespace pantomo::ml {

using torch::Tensor;

Trainer::Trainer(torch::nn::Module& network, const Schedule& schedule, Supervisor& supervisor, const Path& output,
                 const nlohmann::json& manifest, TensorMap more)
    : network_(network), schedule_(schedule), supervisor_(supervisor), identity_(manifest.dump()),
      checkpoint_(Path(output).concat(".checkpoint")), everything_(std::move(more)) {
    for (const auto& item : network.named_parameters()) {
        const Tensor& weight = item.value();
        Group& group = groups_[{item.key().starts_with("trunk.") ? schedule.trunkRate : 1.0,
                                weight.dim() > 1 ? schedule.weightDecay : 0.0}];
        group.weights.push_back(weight);
        group.means.push_back(everything_["mean." + item.key()] = torch::zeros_like(weight));
        group.squares.push_back(everything_["square." + item.key()] = torch::zeros_like(weight));
    }
    for (const auto& [name, tensor] : stateOf(network)) {
        current_.push_back(everything_[name] = tensor);
        if (schedule.averaged)
            averaged_.push_back(everything_["average." + name] = tensor.clone());
    }
    if (team::most(std::filesystem::exists(checkpoint_) ? 1 : 0) == 1)
        resume();
    else
        saveCheckpoint(); // an output that cannot be written is found now, not after hours
}

void Trainer::resume() {
    TensorFile file = readTensors(checkpoint_);
    if (file.metadata["run"] != identity_)
        throw Error("%1: this checkpoint is from another recipe or other data; delete it or choose another output",
                    checkpoint_);
    copyState(file.tensors, everything_, checkpoint_);
    step_ = std::stoi(file.metadata["step"]);
    supervisor_.log(message("Resuming after step %1", step_));
}

void Trainer::saveCheckpoint() const {
    if (team::leads())
        writeTensors(checkpoint_, {everything_, {{"run", identity_}, {"step", std::to_string(step_)}}});
    team::wait();
}

void Trainer::discardCheckpoint() const {
    if (team::leads())
        std::filesystem::remove(checkpoint_);
    team::wait();
}

void Trainer::update() {
    const torch::NoGradGuard noGradients;
    const double done = static_cast<double>(step_) / schedule_.steps;
    const double warmth = std::min(1.0, (step_ + 1) / std::max(1.0, schedule_.warmUpSteps));
    const double rate = schedule_.learningRate * warmth * (0.01 + 0.495 * (1 + std::cos(std::numbers::pi * done)));
    ++step_;
    const Tensor count = torch::full({}, step_, current_.front().options());
    for (auto& [settings, group] : groups_) {
        std::vector<Tensor> gradients;
        gradients.reserve(group.weights.size());
        for (const Tensor& weight : group.weights)
            gradients.push_back(std::exchange(weight.mutable_grad(), {}));
        team::average(gradients);
        // torch::optim::AdamW would launch ten kernels for each tensor.
        at::_fused_adamw_(group.weights, gradients, group.means, group.squares, {},
                          std::vector(gradients.size(), count), rate * settings.first, schedule_.betas[0],
                          schedule_.betas[1], settings.second, 1e-8, false, false);
    }
    if (schedule_.averaged) {
        const double memory = std::min(0.1 * step_, 0.06 * schedule_.steps); // in steps
        at::_foreach_lerp_(averaged_, current_, 1 / (1 + memory));
    }
}

void Trainer::report(const Losses& losses) {
    for (const auto& [name, loss] : losses)
        sums_[name] = summed_ == 0 ? loss.detach() : sums_[name] + loss.detach();
    ++summed_;
    const int interval = std::clamp(schedule_.steps / 40, 1, 100);
    if (step_ % interval != 0 && step_ < schedule_.steps)
        return;
    std::string line = message("Step %1, mean losses:", step_);
    double total = 0;
    for (const auto& [name, sum] : sums_) {
        const double mean = sum.item<double>() / summed_;
        total += mean;
        line += ' ' + name + message(" %1", std::round(mean * 1e4) / 1e4);
    }
    if (!std::isfinite(total))
        throw Error("training diverged by step %1; lower the recipe's learning rate", step_);
    summed_ = 0;
    supervisor_.record(total);
    if (step_ % (5 * interval) == 0 || step_ == schedule_.steps)
        supervisor_.log(line);
}

void Trainer::run(const std::function<Losses(Random&)>& batchLoss, const std::function<void()>& between) {
    using Clock = std::chrono::steady_clock;
    auto saved = Clock::now();
    network_.train();
    try {
        supervisor_.check(step_);
        for (between(); step_ < schedule_.steps; between()) {
            Random random(schedule_.seed + (std::uint64_t{1} << 32) * team::rank(), step_);
            torch::manual_seed(random.next() >> 1);
            const Losses losses = batchLoss(random);
            Tensor total;
            for (const auto& [name, loss] : losses)
                total = total.defined() ? total + loss : loss;
            total.backward();
            update();
            supervisor_.check(step_);
            report(losses);
            if (team::most(step_ == schedule_.steps || Clock::now() - saved > std::chrono::minutes(2) ? 1 : 0) == 1) {
                saveCheckpoint();
                saved = Clock::now();
            }
        }
    } catch (const Cancelled&) {
        saveCheckpoint();
        throw;
    }
    if (schedule_.averaged)
        at::_foreach_copy_(current_, averaged_);
}

} // namespace pantomo::ml
