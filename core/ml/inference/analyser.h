#pragma once

#include "core/base/files.h"
#include "core/domain/analysis.h"
#include "core/domain/model_info.h"

#include <memory>
#include <opencv2/core/mat.hpp>

namespace pantomo {
struct ModelSelection;
}

namespace pantomo::ml {

class Segmenter;
struct MapRegion;

/// The whole analysis of a radiograph: teeth, numbers and conditions. Use it from one thread, since LibTorch gives
/// each calling thread a team of its own.
class Analyser {
public:
    /// Throws Error if a model cannot be used.
    explicit Analyser(const ModelSelection& models);
    /// With an empty `classifier` path, only the teeth are found. A `caries` predictor takes that condition over from
    /// the classifier.
    Analyser(const Path& segmenter, const Path& classifier, const Path& caries = {});
    ~Analyser();

    Analysis analyse(const cv::Mat& pixels);
    const ModelInfo& model() const { return model_; }

private:
    struct Source;
    /// Replaces the predictions of all natural teeth, and returns the regions that look like root fragments.
    std::vector<MapRegion> predictConditions(const cv::Mat& pixels, const Box& picture, Analysis& analysis);

    std::unique_ptr<Segmenter> segmenter_;
    std::vector<Source> sources_;
    ModelInfo model_;
};

} // namespace pantomo::ml
