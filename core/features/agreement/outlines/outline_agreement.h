#pragma once

#include "core/base/progress.h"
#include "core/features/agreement/outlines/annotations.h"
#include "core/formats/documents/table.h"

namespace pantomo {

/// Agreement of two annotators, or of all.
struct OutlineMetrics {
    std::size_t radiographCount = 0;
    std::size_t matchedCount = 0;   ///< pairs of outlines of one tooth
    std::size_t unmatchedCount = 0; ///< outlines that the pair's other annotator lacks
    Estimate dice;                  ///< the mean over the matched pairs
    Estimate detectionF1;
    Estimate numberAgreement; ///< the fraction of matched pairs with one number
    Estimate numberKappa;     ///< Cohen's for two annotators; Fleiss' in Gwet's generalisation for all
};

/// Counts over all pairs of annotators, for one tooth number or one radiograph.
struct OutlineTally {
    std::size_t matchedCount = 0;
    std::size_t unmatchedCount = 0;
    std::size_t sameNumberCount = 0;
    double diceSum = 0;

    void merge(const OutlineTally& other);
};

struct OutlineAgreement {
    std::vector<std::string> annotators;
    AnnotationLoader::Counts counts;
    std::size_t patientCount = 0;
    bool isSynthetic = false;
    OutlineMetrics overall;
    std::map<std::pair<std::size_t, std::size_t>, OutlineMetrics> pairs; ///< those who share a radiograph
    std::map<int, OutlineTally> teeth;                                   ///< by the most frequent tooth id
    std::map<Id, OutlineTally> radiographs;
};

struct OutlineResampling {
    int resampleCount = 2000;
    std::uint64_t seed = 1;
};

/// Uses the radiographs with two or more selected annotations. The 95% intervals resample patients; annotators are
/// fixed.
OutlineAgreement measureOutlineAgreement(Project& project, const AnnotationSelection& selection,
                                         const OutlineResampling& resampling, const Progress& progress);

/// By annotator pair, by tooth, and by radiograph with the lowest agreement first. They name no patient and no file.
std::vector<ResultTable> makeOutlineTables(const OutlineAgreement& agreement);
std::string formatOutlineJson(const OutlineAgreement& agreement);

} // namespace pantomo
