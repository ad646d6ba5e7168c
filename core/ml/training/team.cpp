#include "core/ml/training/team.h"

#include <ATen/Parallel.h>
#include <mpi.h>
#include <thread>
#include <torch/csrc/utils/tensor_flatten.h>

namespace pantomo::ml::team {
namespace {

struct {
    bool joined = false;
    int rank = 0;
    int size = 1;
    int rankOnMachine = 0;
} state;

/// Through main memory, so that MPI need not know of GPUs.
torch::Tensor added(const torch::Tensor& own) {
    const torch::Tensor total =
        own.detach().to(torch::kCPU, torch::kFloat, false, true, torch::MemoryFormat::Contiguous);
    MPI_Allreduce(MPI_IN_PLACE, total.data_ptr(), static_cast<int>(total.numel()), MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    return total.to(own.device());
}

} // namespace

void join() {
    if (std::getenv("PMI_RANK") == nullptr && std::getenv("PMIX_RANK") == nullptr)
        return;
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    state.joined = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &state.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &state.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int neighbours = 1;
    MPI_Comm_rank(machine, &state.rankOnMachine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    at::set_num_threads(
        std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / neighbours, 1, at::get_num_threads()));
}

void leave() {
    if (std::exchange(state.joined, false))
        MPI_Finalize();
}

int rank() {
    return state.rank;
}

int size() {
    return state.size;
}

int rankOnMachine() {
    return state.rankOnMachine;
}

std::pair<std::int64_t, std::int64_t> share(std::int64_t count) {
    return {count * rank() / size(), count * (rank() + 1) / size()};
}

int most(int value) {
    if (size() > 1)
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

torch::Tensor sum(const torch::Tensor& own) {
    return size() == 1 ? own : added(own) + size() * (own - own.detach());
}

void average(const std::vector<torch::Tensor>& tensors) {
    if (size() == 1)
        return;
    const torch::Tensor mean = added(torch::utils::flatten_dense_tensors(tensors)) / size();
    at::_foreach_copy_(tensors, torch::utils::unflatten_dense_tensors(mean, tensors));
}

} // namespace pantomo::ml::team
