#include "core/ml/inference/segmenter.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/crop.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/picture_area.h"
#include "core/ml/data/pictures.h"
#include "core/ml/inference/arch_numbering.h"

#include <opencv2/imgproc.hpp>

namespace pantomo::ml {
namespace {

constexpr int maxCandidateCount = 64;
constexpr int minCandidateArea = 6;

/// The mean of a stride-4 number map over a stride-2 mask.
SlotProbabilities averageOverMask(const Mask& mask, const Tensor& cellProbabilities) {
    const auto cells = cellProbabilities.accessor<float, 3>();
    SlotProbabilities means{};
    const double weight = 1.0 / static_cast<double>(mask.area());
    for (int y = mask.box().y; y < mask.box().bottom(); ++y)
        for (int x = mask.box().x; x < mask.box().right(); ++x)
            if (mask.contains(x, y))
                for (int channel = 0; channel < std::ssize(means); ++channel)
                    means[channel] += weight * cells[y / 2][x / 2][channel];
    return means;
}

double computeCentroidColumn(const Mask& mask) {
    double sum = 0;
    for (int y = mask.box().y; y < mask.box().bottom(); ++y)
        for (int x = mask.box().x; x < mask.box().right(); ++x)
            sum += mask.contains(x, y) ? x : 0;
    return sum / static_cast<double>(mask.area());
}

bool isSameTooth(const Mask& a, const Mask& b) {
    return static_cast<double>(overlap(a, b)) > 0.6 * static_cast<double>(std::min(a.area(), b.area()));
}

/// Returns a null module if the model has no tensors with this prefix.
RegionNet loadRegionNet(const ModelFile& model, const std::string& prefix) {
    if (!model.weights.contains(prefix + "logits.weight"))
        return nullptr;
    RegionNet network;
    copyState(model.weights, stateOf(*network), model.path, prefix);
    freeze(*network);
    return network;
}

/// The probabilities of the first image's region, at stride 2.
cv::Mat predictRegion(RegionNet& network, const SegmenterMaps& maps) {
    const Tensor map = network(maps.trunk)[0].sigmoid().contiguous();
    return cv::Mat(static_cast<int>(map.size(0)), static_cast<int>(map.size(1)), CV_32F, map.data_ptr()).clone();
}

/// Numbers the permanent molars behind a second deciduous molar from 6, without gaps. The network learnt from labels
/// in which that deciduous molar is the 6. `teeth` are sorted by number, and stay so.
void renumberChildsMolars(std::vector<Tooth>& teeth) {
    for (int quadrant = 1; quadrant <= 4; ++quadrant) {
        if (!std::ranges::contains(teeth, 10 * (quadrant + 4) + 5, &Tooth::number))
            continue;
        int nextNumber = 10 * quadrant + 6;
        for (Tooth& tooth : teeth)
            if (fdi::quadrant(tooth.number) == quadrant && tooth.number >= nextNumber)
                tooth.number = nextNumber++;
    }
}

/// In a smaller image an incisor is under 4 pixels wide, and enlarged noise resembles teeth.
bool isTooSmall(const Box& picture) {
    return picture.width < 192 || picture.height < 96;
}

/// On an image that is no panoramic radiograph, the network finds scattered teeth with low scores.
Caution determineCaution(const SegmenterMaps& maps, const std::vector<Tooth>& teeth) {
    double scoreSum = 0;
    for (const Tooth& tooth : teeth)
        scoreSum += tooth.score;
    if (maps.panoramic.mean().item<float>() < 0 || scoreSum < 0.4 * static_cast<double>(teeth.size()))
        return Caution::Unrecognised;
    if (teeth.empty())
        return Caution::NoTeeth;
    return maps.mixed.mean().item<float>() > 0 ? Caution::MixedDentition : Caution::None;
}

} // namespace

/// A detection before it has a number, on the network's stride-2 map.
struct Segmenter::Candidate {
    ArchCandidate arch;
    cv::Point origin;      ///< of `probabilities`
    cv::Mat probabilities; ///< that a pixel is inside
    Mask mask;
    ToothKind kind = ToothKind::Natural;
    bool isDeciduous = false;

    int getToothId(int slot) const {
        constexpr int deciduousOffset = 40;
        return toothId(fdi::permanent()[slot] + (isDeciduous ? deciduousOffset : 0), kind);
    }

    /// An implant's score omits the probability of its site, which only its neighbours determine.
    double computeScore(int slot) const {
        const double sharpness = probabilities.dot(probabilities) / cv::sum(probabilities)[0];
        return std::sqrt(arch.confidence * (kind == ToothKind::Implant ? 1 : arch.probabilities[slot])) * sharpness;
    }
};

Segmenter::Segmenter(const ModelFile& model)
    : id_(model.id), input_(model.manifest.at("width"), model.manifest.at("height")),
      centreThreshold_(model.manifest.at("centre_threshold")), maskThreshold_(model.manifest.at("mask_threshold")),
      usesMirror_(model.manifest.value("mirror", true)), usesArchOrder_(model.manifest.value("arch_order", false)),
      network_(model.manifest.at("trunk").get<std::vector<int>>()),
      implantThreshold_(model.manifest.value("implant_threshold", 0.8)),
      deciduousThreshold_(model.manifest.value("deciduous_threshold", 0.5)) {
    copyState(model.weights, stateOf(*network_), model.path);
    freeze(*network_);
    implantNetwork_ = loadRegionNet(model, "implants.");
    deciduousNetwork_ = loadRegionNet(model, "deciduous.");
}

Tensor Segmenter::computeNumberMap(const SegmenterMaps& maps) const {
    const Tensor logits = maps.numbers.permute({0, 2, 3, 1}).unflatten(3, {2, 2, -1}); // jaw, side and position
    return (usesMirror_ ? (logits[0] + logits[1].flip({1, 3})) / 2 : logits[0]).flatten(2).softmax(2);
}

std::vector<Segmenter::Candidate> Segmenter::findTeeth(const SegmenterMaps& maps, const Tensor& numberMap) {
    Tensor heat = maps.centres[0].sigmoid().unsqueeze(0);
    if (usesMirror_)
        heat = (heat + maps.centres[1].sigmoid().flip(1)) / 2;
    const Tensor peaks = (heat * (heat == torch::max_pool2d(heat, 3, 1, 1))).flatten();
    const auto [strengths, strongest] = peaks.topk(std::min<std::int64_t>(maxCandidateCount, peaks.numel()));
    const Tensor cells = strongest.masked_select(strengths >= centreThreshold_);
    if (cells.numel() == 0)
        return {};
    const Tensor rows = cells.floor_divide(heat.size(2));
    const Tensor columns = cells % heat.size(2);
    const MaskWindows windows = network_->masksAt(maps, torch::zeros_like(cells), rows, columns);
    Tensor inside = windows.logits.sigmoid();
    if (usesMirror_) {
        const MaskWindows mirrored = network_->masksAt(maps, torch::ones_like(cells), rows, heat.size(2) - 1 - columns);
        inside = (inside + mirrored.logits.sigmoid().flip(2)) / 2;
    }
    inside = inside.contiguous();

    std::vector<Candidate> candidates;
    for (std::int64_t index = 0; index < cells.numel(); ++index) {
        Candidate found;
        found.origin = {windows.columns[index][0].item<int>(), windows.rows[index][0].item<int>()};
        found.probabilities = cv::Mat(static_cast<int>(inside.size(1)), static_cast<int>(inside.size(2)), CV_32F,
                                      inside[index].data_ptr())
                                  .clone();
        found.mask = largestPart(found.probabilities > maskThreshold_, found.origin);
        if (found.mask.area() < minCandidateArea ||
            std::ranges::any_of(candidates, [&](const Candidate& kept) { return isSameTooth(kept.mask, found.mask); }))
            continue;
        found.arch = {computeCentroidColumn(found.mask), strengths[index].item<double>(),
                      averageOverMask(found.mask, numberMap)};
        candidates.push_back(std::move(found));
    }
    return candidates;
}

void Segmenter::addImplants(const SegmenterMaps& maps, const Tensor& numberMap, std::vector<Candidate>& candidates) {
    constexpr int minImplantArea = 16;
    const cv::Mat probabilities = predictRegion(implantNetwork_, maps);
    cv::Mat labels;
    cv::Mat statistics;
    cv::Mat centroids;
    const int labelCount =
        cv::connectedComponentsWithStats(probabilities > maskThreshold_, labels, statistics, centroids, 4);
    for (int label = 1, implantCount = 0; label < labelCount && implantCount < toothSlots; ++label) {
        const int* const box = statistics.ptr<int>(label);
        const cv::Rect window = cv::Rect(box[cv::CC_STAT_LEFT] - 2, box[cv::CC_STAT_TOP] - 2,
                                         box[cv::CC_STAT_WIDTH] + 4, box[cv::CC_STAT_HEIGHT] + 4) &
                                cv::Rect({}, labels.size());
        const cv::Mat isInside = labels(window) == label;
        const double confidence = cv::mean(probabilities(window), isInside)[0];
        if (box[cv::CC_STAT_AREA] < minImplantArea || confidence < implantThreshold_)
            continue;
        Candidate implant{
            {}, window.tl(), probabilities(window).clone(), toMask(isInside, window.tl()), ToothKind::Implant};
        implant.probabilities.setTo(0, (labels(window) != 0) & ~isInside);
        const auto isImplant = [&](const Candidate& tooth) {
            return tooth.kind == ToothKind::Natural &&
                   static_cast<double>(overlap(tooth.mask, implant.mask)) >
                       0.5 * static_cast<double>(std::min(tooth.mask.area(), implant.mask.area()));
        };
        // The number map is trained on teeth, so a tooth detected in the implant's position has the better estimate.
        const auto tooth = std::ranges::find_if(candidates, isImplant);
        implant.arch = {centroids.at<double>(label, 0), confidence,
                        smoothAlongArch(tooth != candidates.end() ? tooth->arch.probabilities
                                                                  : averageOverMask(implant.mask, numberMap))};
        implant.arch.isAlwaysInOrder = true;
        std::erase_if(candidates, isImplant);
        candidates.push_back(std::move(implant));
        ++implantCount;
    }
}

void Segmenter::markDeciduousTeeth(const SegmenterMaps& maps, std::vector<Candidate>& candidates) {
    const cv::Mat probabilities = predictRegion(deciduousNetwork_, maps);
    for (Candidate& candidate : candidates) {
        candidate.isDeciduous =
            candidate.kind == ToothKind::Natural &&
            cv::mean(cutOut(probabilities, candidate.mask.box()), viewOf(candidate.mask))[0] >= deciduousThreshold_;
        if (candidate.isDeciduous)
            candidate.arch.probabilities = restrictToDeciduous(candidate.arch.probabilities);
    }
}

std::vector<int> Segmenter::assignSlots(const std::vector<Candidate>& candidates) const {
    std::vector<int> assigned(candidates.size());
    // A deciduous tooth and its successor can both be present, so each dentition has its own slots.
    for (const bool isDeciduous : {false, true}) {
        std::vector<std::size_t> indices;
        std::vector<ArchCandidate> dentition;
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            if (candidates[index].isDeciduous == isDeciduous) {
                indices.push_back(index);
                dentition.push_back(candidates[index].arch);
            }
        }
        const std::vector<int> dentitionSlots =
            usesArchOrder_ ? assignSlotsAlongArch(dentition) : assignSlotsIndependently(dentition);
        for (std::size_t index = 0; index < indices.size(); ++index)
            assigned[indices[index]] = dentitionSlots[index];
    }
    return assigned;
}

Mask Segmenter::createFullSizeMask(const Candidate& candidate, const Box& picture) const {
    const double scaleX = 2.0 * picture.width / input_.width;
    const double scaleY = 2.0 * picture.height / input_.height;
    const Box& box = candidate.mask.box();
    const cv::Rect area = cv::Rect(cv::Point(cvFloor((box.x - 1) * scaleX), cvFloor((box.y - 1) * scaleY)),
                                   cv::Point(cvCeil((box.right() + 1) * scaleX), cvCeil((box.bottom() + 1) * scaleY))) &
                          cv::Rect(0, 0, picture.width, picture.height);
    const cv::Matx23d toWindow(1 / scaleX, 0, (area.x + 0.5) / scaleX - 0.5 - candidate.origin.x, 0, 1 / scaleY,
                               (area.y + 0.5) / scaleY - 0.5 - candidate.origin.y);
    cv::Mat probabilities;
    cv::warpAffine(candidate.probabilities, probabilities, toWindow, area.size(),
                   cv::INTER_CUBIC | cv::WARP_INVERSE_MAP);
    return largestPart(probabilities > maskThreshold_, area.tl() + cv::Point(picture.x, picture.y));
}

Analysis Segmenter::segment(const cv::Mat& pixels, const Box& picture) {
    if (isTooSmall(picture))
        return {pixels.cols, pixels.rows, id_, Caution::Unrecognised};
    const torch::InferenceMode inference;
    const Tensor image = networkInput(pixels(toRect(picture)), input_);
    const SegmenterMaps maps = network_(usesMirror_ ? torch::cat({image, image.flip(3)}) : image);
    const Tensor numberMap = computeNumberMap(maps);
    std::vector<Candidate> candidates = findTeeth(maps, numberMap);
    // The implant head was trained only on radiographs, and takes bright bars in other images for implants.
    constexpr float minPanoramicLogit = 2;
    if (implantNetwork_ && maps.panoramic.mean().item<float>() > minPanoramicLogit)
        addImplants(maps, numberMap, candidates);
    if (deciduousNetwork_)
        markDeciduousTeeth(maps, candidates);
    const std::vector<int> assigned = assignSlots(candidates);

    Analysis analysis{pixels.cols, pixels.rows, id_};
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const Candidate& candidate = candidates[index];
        const int slot = assigned[index];
        if (Mask mask = slot < 0 ? Mask() : createFullSizeMask(candidate, picture); !mask.empty())
            analysis.teeth.push_back({candidate.getToothId(slot), std::move(mask), candidate.computeScore(slot)});
    }
    std::ranges::sort(analysis.teeth, {}, &Tooth::number);
    analysis.caution = determineCaution(maps, analysis.teeth);
    if (analysis.caution == Caution::MixedDentition)
        renumberChildsMolars(analysis.teeth);
    if (analysis.caution == Caution::Unrecognised)
        analysis.teeth.clear();
    return analysis;
}

} // namespace pantomo::ml
