#include "core/ml/training/examples.h"

#include "core/base/message.h"
#include "core/imaging/radiograph.h"

#include <ATen/Parallel.h>

namespace pantomo::ml {
namespace {

bool isHeldOut(const Path& file, double share) {
    std::uint64_t hash = 0;
    for (const char letter : toUtf8(file.stem()))
        hash = Random(hash, static_cast<unsigned char>(letter)).next();
    return Random(hash).chance(share);
}

} // namespace

cv::Mat Example::loadPixels() const {
    cv::Mat pixels = loadRadiograph(file).pixels;
    if (pixels.size() != cv::Size(analysis.width, analysis.height))
        throw Error("%1: the image is %2 x %3, but its teeth were outlined on %4 x %5", file, pixels.cols, pixels.rows,
                    analysis.width, analysis.height);
    return pixels;
}

Examples::Examples(const TrainingJob& job, const Recipe& recipe, const std::function<bool(const Example&)>& usable) {
    for (const DataSet& set : job.data) {
        for (CocoImage& image : readCoco(set.teeth)) {
            Example example{std::move(image), set.origin};
            const bool held = set.origin != Origin::Synthetic && isHeldOut(example.file, recipe.heldOut);
            if (usable(example))
                (held ? heldOut_ : training_).push_back(std::move(example));
        }
    }
    std::map<Origin, int> counts;
    for (const Example& example : training_)
        ++counts[example.origin];
    double total = 0;
    for (const Example& example : training_)
        cumulativeWeights_.push_back(total += recipe.shares.at(example.origin) / counts[example.origin]);
    if (total <= 0)
        throw Error(
            "there is nothing to train on: no usable image has an origin to which the recipe gives a sampling weight");
}

void Examples::load(const Progress& progress, const std::function<void(std::int64_t, const cv::Mat&)>& prepare) const {
    constexpr std::int64_t chunk = 64;
    for (std::int64_t first = 0; first < std::ssize(training_); first += chunk) {
        progress(first, training_.size());
        at::parallel_for(first, std::min(first + chunk, std::ssize(training_)), 1,
                         [&](std::int64_t begin, std::int64_t end) {
                             for (std::int64_t index = begin; index < end; ++index)
                                 prepare(index, training_[index].loadPixels());
                         });
    }
    progress(training_.size(), training_.size());
}

std::int64_t drawIndex(const std::vector<double>& cumulativeWeights, Random& random) {
    return std::ranges::upper_bound(cumulativeWeights, random.uniform(0, cumulativeWeights.back())) -
           cumulativeWeights.begin();
}

std::int64_t Examples::draw(Random& random) const {
    return drawIndex(cumulativeWeights_, random);
}

nlohmann::json Examples::summary() const {
    const auto count = [&](Origin origin) { return std::ranges::count(training_, origin, &Example::origin); };
    return {{"labelled", count(Origin::Labelled)},
            {"predicted", count(Origin::Predicted)},
            {"synthetic", count(Origin::Synthetic)},
            {"held_out", heldOut_.size()}};
}

} // namespace pantomo::ml
