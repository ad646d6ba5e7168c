#include "core/ml/training/classifier_batches.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/crop.h"
#include "core/imaging/picture_area.h"
#include "core/ml/data/augmentation.h"
#include "core/ml/data/pictures.h"
#include "core/ml/data/regions.h"
#include "core/ml/nn/segmenter_net.h"
#include "core/ml/training/checksum.h"
#include "core/ml/training/mixed_precision.h"

namespace pantomo::ml {

struct ClassifierBatches::Batch {
    std::vector<std::int64_t> chosen;
    Tensor grid;
    Tensor images;
    Tensor territories;
    Tensor cells; ///< [image, condition, row, column]: how much of the cell is outlined
    Tensor outlined;
    Tensor labels;
    Tensor teacherLabels;
};

namespace {

/// Training keeps this much more than the dentition, so that augmented views have real surroundings.
constexpr double surround = 1.25;

cv::Point apexOf(const Tooth& tooth) {
    const Box& box = tooth.mask.box();
    const int y = fdi::isUpper(tooth.number) ? box.y : box.bottom() - 1;
    int x = box.x;
    while (x < box.right() && !tooth.mask.contains(x, y))
        ++x;
    return {x, y};
}

/// Gives each deciduous tooth the slot of its successor if that is absent, since the network assesses it there.
Analysis renumberDeciduousTeeth(Analysis analysis) {
    for (Tooth& tooth : analysis.teeth)
        if (fdi::isDeciduous(tooth.number) &&
            !std::ranges::contains(analysis.teeth, successorOf(tooth.number), &Tooth::number))
            tooth.number = successorOf(tooth.number);
    return analysis;
}

/// Positives are rare, so they weigh three times as much.
Tensor crossEntropy(const Tensor& logits, const Tensor& truth) {
    return torch::binary_cross_entropy_with_logits(logits, truth, {}, {}, at::Reduction::None) * (1 + 2 * truth);
}

} // namespace

ClassifierBatches::ClassifierBatches(const Examples& examples, const Recipe& recipe, const FindingReader& reader,
                                     const Progress& progress, torch::Device device)
    : examples_(examples), recipe_(recipe), stored_(cv::Size2d(recipe.input) * surround),
      apices_(examples.training().size()) {
    const std::int64_t count = std::ssize(examples.training());
    const nlohmann::json& conditions = recipe.settings.at("conditions");
    pictures_ = torch::empty({count, stored_.height, stored_.width}, torch::kByte);
    territories_ = torch::empty({count, stored_.height / 2, stored_.width / 2}, torch::kChar);
    outlines_ = torch::empty(territories_.sizes(), torch::kInt);
    outlined_ = torch::zeros({count, std::ssize(conditions)});
    labels_ = -torch::ones({count, toothSlots, std::ssize(conditions)});
    teacherLabels_ = labels_.clone();
    examples.load(progress, [&](std::int64_t index, const cv::Mat& pixels) { store(index, pixels, reader); });
    for (std::int64_t condition = 0; condition < std::ssize(conditions); ++condition)
        if (torch::maximum(labels_, teacherLabels_).select(2, condition).max().item<float>() < 0.5)
            throw Error("no training tooth has '%1'. Give its labels, list the name that data.yaml has for it under "
                        "\"names\" in the recipe, or take it out of the recipe",
                        conditions[condition]["id"].get<std::string>());
    // An image is drawn more often by the largest factor among the conditions that it has.
    Tensor factors = torch::ones({count}, torch::kDouble);
    for (std::int64_t index = 0; index < std::ssize(conditions); ++index)
        factors = torch::maximum(factors, conditions[index].value("oversampling", 1.0) *
                                              (labels_.select(2, index) == 1).any(1).to(torch::kDouble));
    double total = 0;
    for (std::int64_t index = 0; index < count; ++index)
        cumulativeWeights_.push_back(total += examples.getWeight(index) * factors[index].item<double>());
    checksum_ = recipe.teacherWeight > 0 ? checksumOf({outlines_, outlined_, labels_, teacherLabels_})
                                         : checksumOf({outlines_, outlined_, labels_});
    for (Tensor* tensor : {&pictures_, &territories_, &outlines_, &outlined_, &labels_, &teacherLabels_})
        *tensor = tensor->to(device);
}

void ClassifierBatches::store(std::int64_t index, const cv::Mat& pixels, const FindingReader& reader) {
    const Example& example = examples_.training()[index];
    const Analysis analysis = renumberDeciduousTeeth(example.analysis);
    const Box picture = pictureArea(pixels);
    const Box area = dentitionArea(analysis.teeth, picture);
    const int marginX = cvRound(area.width * (surround - 1) / 2);
    const int marginY = cvRound(area.height * (surround - 1) / 2);
    const Box view{area.x - marginX, area.y - marginY, area.width + 2 * marginX, area.height + 2 * marginY};
    const Viewport viewport{view, stored_ / 2};
    pictures_[index] = trainingPicture(cutOut(pixels, view), stored_);
    territories_[index] = toTensor(territoryMap(analysis.teeth, viewport, picture));
    for (const Tooth& tooth : analysis.teeth) {
        const cv::Point apex = apexOf(tooth) - cv::Point(view.x, view.y);
        if (const auto slot = slotOf(tooth.number); slot && fdi::position(tooth.number) < 8)
            apices_[index].emplace_back(*slot,
                                        cv::Point2d(2.0 * apex.x / view.width - 1, 2.0 * apex.y / view.height - 1));
    }

    cv::Mat bits(viewport.size, CV_32S, cv::Scalar(0));
    int condition = 0;
    for (const Findings& findings : reader.read(example.file, analysis)) {
        outlined_[index][condition] = findings.outlines.has_value();
        for (const Mask& outline : findings.outlines.value_or(std::vector<Mask>()))
            viewport.setBit(bits, outline, condition);
        for (const auto& [number, present] : findings.teeth)
            if (const auto slot = slotOf(number))
                labels_.accessor<float, 3>()[index][*slot][condition] = present ? 1 : 0;
        unplacedLabelCount_ += findings.unplacedRowCount;
        const std::string id = recipe_.settings.at("conditions").at(condition).at("id");
        for (const Tooth& tooth : analysis.teeth)
            if (const auto taught = std::ranges::find(tooth.predictions, id, &Prediction::condition);
                recipe_.teacherWeight > 0 && taught != tooth.predictions.end() && slotOf(tooth.number))
                teacherLabels_.accessor<float, 3>()[index][*slotOf(tooth.number)][condition] =
                    static_cast<float>(taught->probability);
        ++condition;
    }
    outlines_[index] = toTensor(bits);
}

ClassifierBatches::Batch ClassifierBatches::draw(Random& random) const {
    Batch batch;
    std::vector<cv::Matx23f> views;
    for (int index = 0; index < recipe_.batch; ++index) {
        batch.chosen.push_back(drawIndex(cumulativeWeights_, random));
        views.push_back(randomView({0.82 / surround, 1.18 / surround, 0.2, 0.1, 8}, random.chance(0.5), random));
    }
    const Tensor indices = upload(batch.chosen, pictures_.device());
    batch.grid = samplingGrid(views, recipe_.input, 0.03, pictures_.device());
    batch.images = viewPictures(pictures_.index_select(0, indices), batch.grid);
    batch.territories = viewLabels(territories_.index_select(0, indices), batch.grid, 4);
    batch.outlined = outlined_.index_select(0, indices);
    batch.labels = labels_.index_select(0, indices);
    batch.teacherLabels = teacherLabels_.index_select(0, indices);
    const Tensor shifts = torch::arange(outlined_.size(1), outlines_.options()).view({1, -1, 1, 1});
    const Tensor bits = viewLabels(outlines_.index_select(0, indices), batch.grid, 2).unsqueeze(1);
    batch.cells =
        torch::avg_pool2d((bits.bitwise_right_shift(shifts) & 1).to(torch::kFloat), ClassifierNetImpl::cellSize / 2);
    return batch;
}

void ClassifierBatches::paintLesions(Batch& batch, std::int64_t condition, double share, Random& random) const {
    for (std::int64_t image = 0; image < recipe_.batch; ++image) {
        const auto& apices = apices_[batch.chosen[image]];
        if (apices.empty() || !random.chance(share))
            continue;
        const auto& [slot, apex] = apices[random.below(apices.size())];
        const double radiusY = std::exp(random.uniform(std::log(0.028), std::log(0.085)));
        const double radiusX = radiusY * random.uniform(0.4, 0.75);
        const double outwards = radiusY * random.uniform(-0.1, 0.6) * (slot < toothSlots / 2 ? -1 : 1);
        const Tensor x = (batch.grid[image].select(2, 0) - apex.x - radiusX * random.uniform(-0.3, 0.3)) / radiusX;
        const Tensor y = (batch.grid[image].select(2, 1) - apex.y - outwards) / radiusY;
        const Tensor radius = torch::hypot(x, y) + 0.12 * smoothNoise(batch.images.narrow(0, image, 1), 24)[0][0];
        const Tensor lesion = ((1 - radius) * random.uniform(3, 12)).sigmoid();
        // The root itself is not dissolved, so it stands out against the lesion.
        const Tensor teeth = (batch.territories[image] > 0).to(torch::kFloat).unsqueeze(0).unsqueeze(0);
        const Tensor root = torch::upsample_bilinear2d(teeth, lesion.sizes(), false)[0][0];
        batch.images[image].mul_(1 - random.uniform(0.1, 0.35) * lesion * (1 - random.uniform(0.2, 0.7) * root));
        batch.cells[image][condition]
            .add_(torch::avg_pool2d(lesion.unsqueeze(0), ClassifierNetImpl::cellSize)[0])
            .clamp_max_(1);
        batch.labels[image][slot][condition].fill_(1);
    }
}

Losses ClassifierBatches::lossOfNext(ClassifierNet& network, Random& random) const {
    Batch batch = draw(random);
    const nlohmann::json& conditions = recipe_.settings.at("conditions");
    for (std::int64_t condition = 0; condition < std::ssize(conditions); ++condition)
        if (conditions[condition].contains("painted_at_apex"))
            paintLesions(batch, condition, conditions[condition]["painted_at_apex"], random);
    batch.images = standardised(batch.images);
    if (recipe_.settings.value("local_contrast", false))
        batch.images = evenlyContrasted(batch.images);
    ClassifierMaps maps;
    {
        const MixedPrecision fast(batch.images.device());
        maps = network(batch.images, batch.territories);
    }

    const Tensor inView = (maps.share.sum({2, 3}) > 4).unsqueeze(2);
    const Tensor known = inView & (batch.labels >= 0);
    const Tensor teeth =
        (crossEntropy(maps.teeth, batch.labels.clamp_min(0)) * known).sum() / (recipe_.batch * toothSlots);
    const auto byCondition = [&](const Tensor& values) { return (values.sum({2, 3}) * batch.outlined).sum(0); };
    const Tensor drawn = maps.evidence.sigmoid();
    const Tensor dice =
        1 - (2 * byCondition(drawn * batch.cells) + 1) / (byCondition(drawn.square() + batch.cells.square()) + 1);
    // Small lesions count as much as whole teeth, and a condition counts as far as it is outlined.
    const Tensor cells =
        byCondition(crossEntropy(maps.evidence, batch.cells)) / (byCondition(batch.cells) + 10 * recipe_.batch);
    const Tensor coverage = batch.outlined.mean(0);
    Losses losses = {{"teeth", recipe_.settings.value("tooth_weight", 2.0) * teeth},
                     {"dice", 0.5 * (dice * coverage).sum()},
                     {"cells", 0.2 * (cells * coverage).sum()}};
    if (recipe_.teacherWeight > 0) { // a teacher's probability counts only where no label is known
        const Tensor taught = inView & (batch.labels < 0) & (batch.teacherLabels >= 0);
        const Tensor errors = torch::binary_cross_entropy_with_logits(maps.teeth, batch.teacherLabels.clamp_min(0), {},
                                                                      {}, at::Reduction::None);
        losses["teacher"] = recipe_.teacherWeight * (errors * taught).sum() / (recipe_.batch * toothSlots);
    }
    return losses;
}

} // namespace pantomo::ml
