#pragma once

#include "core/domain/analysis.h"
#include "core/ml/io/model_file.h"
#include "core/ml/nn/region_net.h"
#include "core/ml/nn/segmenter_net.h"

#include <opencv2/core/mat.hpp>

namespace pantomo::ml {

/// Outlines and numbers the teeth of a radiograph with a trained network, on the CPU. Tensors named "implants.*" and
/// "deciduous.*" are optional heads for implants and deciduous teeth. The manifest's "mirror" (default true) averages
/// the outputs for the radiograph and its mirror image, and "arch_order" (default false) numbers the teeth by their
/// order and spacing.
class Segmenter {
public:
    explicit Segmenter(const ModelFile& model);

    /// Reads only `picture`; the masks are in the coordinates of `pixels`. The result is sorted by tooth id.
    Analysis segment(const cv::Mat& pixels, const Box& picture);

private:
    struct Candidate;
    /// Returns the probability of each slot as [row, column, slot], at stride 4.
    Tensor computeNumberMap(const SegmenterMaps& maps) const;
    std::vector<Candidate> findTeeth(const SegmenterMaps& maps, const Tensor& numberMap);
    /// Adds the implants to `candidates`, and removes the teeth that outline the same objects.
    void addImplants(const SegmenterMaps& maps, const Tensor& numberMap, std::vector<Candidate>& candidates);
    void markDeciduousTeeth(const SegmenterMaps& maps, std::vector<Candidate>& candidates);
    /// Returns each candidate's slot, or -1.
    std::vector<int> assignSlots(const std::vector<Candidate>& candidates) const;
    Mask createFullSizeMask(const Candidate& candidate, const Box& picture) const;

    std::string id_;
    cv::Size input_;
    double centreThreshold_;
    double maskThreshold_;
    bool usesMirror_;
    bool usesArchOrder_;
    SegmenterNet network_;
    RegionNet implantNetwork_{nullptr};   ///< null if the model finds no implants
    double implantThreshold_;             ///< of the mean probability over an implant's mask
    RegionNet deciduousNetwork_{nullptr}; ///< null if the model gives only permanent numbers
    double deciduousThreshold_;           ///< of the mean probability over a tooth's mask
};

} // namespace pantomo::ml
