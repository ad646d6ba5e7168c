#pragma once

#include "core/ml/nn/classifier_net.h"
#include "core/ml/training/examples.h"
#include "core/ml/training/findings.h"
#include "core/ml/training/trainer.h"

#include <atomic>

namespace pantomo::ml {

/// Holds the classifier's training images on the device and draws augmented batches from them.
class ClassifierBatches {
public:
    ClassifierBatches(const Examples& examples, const Recipe& recipe, const FindingReader& reader,
                      const Progress& progress, torch::Device device);

    Losses lossOfNext(ClassifierNet& network, Random& random) const;
    std::uint32_t labelChecksum() const { return checksum_; }
    int getUnplacedLabelCount() const { return unplacedLabelCount_; }

private:
    struct Batch;
    void store(std::int64_t index, const cv::Mat& pixels, const FindingReader& reader);
    Batch draw(Random& random) const;
    /// Darkens the bone around an apex in some images and labels it, since real lesions are few.
    void paintLesions(Batch& batch, std::int64_t condition, double share, Random& random) const;

    const Examples& examples_;
    const Recipe& recipe_;
    cv::Size stored_;
    std::uint32_t checksum_ = 0;
    std::atomic<int> unplacedLabelCount_ = 0;
    std::vector<double> cumulativeWeights_; ///< of drawing each image
    Tensor pictures_;
    Tensor territories_;
    Tensor outlines_;      ///< [image, row, column]: bit c is set inside a finding of condition c
    Tensor outlined_;      ///< [image, condition]: 1 where those bits are known
    Tensor labels_;        ///< [image, slot, condition]: 1, 0, or -1 for unknown
    Tensor teacherLabels_; ///< the same shape: the probability in the data set's file, or -1
    /// For each image, the slot and root tip of each tooth but the third molars, from -1 to 1 in the stored picture.
    std::vector<std::vector<std::pair<int, cv::Point2f>>> apices_;
};

} // namespace pantomo::ml
