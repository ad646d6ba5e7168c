#include "core/ml/inference/caries/in_parallel.h"

#include <ATen/Parallel.h>
#include <atomic>
#include <future>
#include <opencv2/core/utility.hpp>

namespace pantomo::caries {
namespace {

class SerialLibraries {
public:
    SerialLibraries() {
        cv::setNumThreads(1);
        at::set_num_threads(1);
    }
    ~SerialLibraries() {
        cv::setNumThreads(openCv_);
        at::set_num_threads(torch_);
    }

private:
    int torch_ = at::get_num_threads();
    int openCv_ = cv::getNumThreads();
};

} // namespace

int threadCount() {
    return at::get_num_threads();
}

void inParallel(std::size_t count, const std::function<void(std::size_t)>& work, const Progress& progress) {
    const std::size_t threads = std::min<std::size_t>(threadCount(), count);
    const SerialLibraries serial;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto share = [&](const Progress& report) {
        at::init_num_threads();
        try {
            for (std::size_t task = next++; task < count; task = next++) {
                report(done, count);
                work(task);
                ++done;
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < threads; ++thread)
        others.push_back(std::async(std::launch::async, share, noProgress));
    share(progress);
    for (std::future<void>& other : others)
        other.get();
    progress(count, count);
}

} // namespace pantomo::caries
