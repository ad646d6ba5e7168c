#pragma once

#include <torch/types.h>

/// The processes that an MPI launcher started to train one model together. Without a launcher the team is this process
/// alone, and MPI is never started. Every member makes the same calls in the same order, from its main thread.
namespace pantomo::ml::team {

/// Also shares a machine's cores among the members on it.
void join();
/// For an orderly end. A member that fails just exits, and the launcher then stops the others.
void leave();

int rank();
int size();
int rankOnMachine();
/// Only the leader writes files and messages.
inline bool leads() {
    return rank() == 0;
}

/// This member's part of `count` items, as the first and one past the last.
std::pair<std::int64_t, std::int64_t> share(std::int64_t count);

/// The largest of the members' values. It returns once all have arrived.
int most(int value);
inline void wait() {
    most(0);
}

/// The sum of the members' float tensors. A loss made from it has the whole batch's gradient once that is averaged.
torch::Tensor sum(const torch::Tensor& own);
/// Replaces each tensor by the members' mean.
void average(const std::vector<torch::Tensor>& tensors);

} // namespace pantomo::ml::team
