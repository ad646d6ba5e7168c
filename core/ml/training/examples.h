#pragma once

#include "core/base/random.h"
#include "core/formats/annotations/coco.h"
#include "core/ml/training/recipe.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::ml {

struct Example : CocoImage {
    Origin origin = Origin::Labelled;

    /// Throws Error if the image cannot be read or its size is not that of its teeth.
    cv::Mat loadPixels() const;
};

/// Draws an index with a probability that is proportional to its increment in `cumulativeWeights`.
std::int64_t drawIndex(const std::vector<double>& cumulativeWeights, Random& random);

/// The images of a job's data sets, split into those to train on and those held out.
class Examples {
public:
    /// Leaves out the images that `usable` refuses. An image is held out by its file name alone, so every run with
    /// the same share holds out the same ones.
    Examples(const TrainingJob& job, const Recipe& recipe, const std::function<bool(const Example&)>& usable);

    const std::vector<Example>& training() const { return training_; }
    const std::vector<Example>& heldOut() const { return heldOut_; }

    /// Calls `prepare` for each training image, on several threads.
    void load(const Progress& progress,
              const std::function<void(std::int64_t index, const cv::Mat& pixels)>& prepare) const;

    /// The index of a training image: an origin by its share, then any of its images.
    std::int64_t draw(Random& random) const;
    /// Proportional to the probability that draw() gives this image.
    double getWeight(std::int64_t index) const {
        return cumulativeWeights_[index] - (index > 0 ? cumulativeWeights_[index - 1] : 0);
    }

    /// Counts, for the manifest.
    nlohmann::json summary() const;

private:
    std::vector<Example> training_;
    std::vector<Example> heldOut_;
    std::vector<double> cumulativeWeights_;
};

} // namespace pantomo::ml
