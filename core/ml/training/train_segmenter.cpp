#include "core/domain/tooth_matching.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/picture_area.h"
#include "core/ml/data/augmentation.h"
#include "core/ml/data/pictures.h"
#include "core/ml/data/regions.h"
#include "core/ml/inference/segmenter.h"
#include "core/ml/io/pretrained.h"
#include "core/ml/training/checksum.h"
#include "core/ml/training/examples.h"
#include "core/ml/training/segmenter_loss.h"
#include "core/ml/training/team.h"

#include <bit>

namespace pantomo::ml {
namespace {

/// Holds the training images on the device and draws augmented batches from them.
class Batches {
public:
    Batches(const Examples& examples, const Recipe& recipe, const TrainingJob& job, torch::Device device);
    Losses lossOfNext(SegmenterNet& network, Random& random) const;
    std::uint32_t labelChecksum() const { return checksum_; }

private:
    /// Turns a view into one that is no upright panoramic.
    static cv::Matx23f spoiled(const cv::Matx23f& view, Random& random);

    const Examples& examples_;
    const Recipe& recipe_;
    Tensor pictures_;
    Tensor bits_;
    Tensor trusted_;
    Tensor mixed_;
    std::uint32_t checksum_ = 0;
};

Batches::Batches(const Examples& examples, const Recipe& recipe, const TrainingJob& job, torch::Device device)
    : examples_(examples), recipe_(recipe) {
    const std::int64_t count = std::ssize(examples.training());
    const cv::Size stored = recipe.input * 5 / 4;
    const int labelRows = static_cast<int>(std::bit_ceil(static_cast<unsigned>(recipe.input.height)));
    const cv::Size labels(2 * labelRows, labelRows);
    pictures_ = torch::empty({count, stored.height, stored.width}, torch::kByte);
    bits_ = torch::empty({count, labels.height, labels.width}, torch::kInt);
    trusted_ = torch::ones({count, toothSlots});
    mixed_ = torch::zeros({count});
    // A predicted tooth with a lower score is neither taught nor counted as background.
    const double trustedScore = recipe.settings.value("trusted_score", 0.65);
    const std::string mixedPrefix = recipe.settings.value("mixed_dentition_prefix", "");
    examples.load(job.loading, [&](std::int64_t index, const cv::Mat& pixels) {
        const Example& example = examples.training()[index];
        const Viewport viewport{pictureArea(pixels), labels};
        cv::Mat bits(labels, CV_32S, cv::Scalar(0));
        for (const Tooth& tooth : example.analysis.teeth) {
            if (const auto slot = slotOf(tooth.number)) {
                viewport.setBit(bits, tooth.mask, *slot);
                trusted_[index][*slot] = tooth.score >= trustedScore;
            }
        }
        pictures_[index] = trainingPicture(pixels(toRect(viewport.view)), stored);
        bits_[index] = toTensor(bits);
        mixed_[index] = example.analysis.caution == Caution::MixedDentition ||
                        (!mixedPrefix.empty() && toUtf8(example.file.filename()).starts_with(mixedPrefix));
    });
    checksum_ = checksumOf({bits_, trusted_, mixed_});
    for (Tensor* tensor : {&pictures_, &bits_, &trusted_, &mixed_})
        *tensor = tensor->to(device);
}

cv::Matx23f Batches::spoiled(const cv::Matx23f& view, Random& random) {
    if (random.chance(0.4)) // a close-up, like an intraoral film
        return randomView({0.1, 0.3, 0.6, 0.6, 180}, false, random);
    const float sign = random.chance(0.5) ? 1.F : -1.F;
    return view *
           (random.chance(0.5) ? cv::Matx33f(0, sign, 0, sign, 0, 0, 0, 0, 1) : cv::Matx33f::diag({sign, -1, 1}));
}

Losses Batches::lossOfNext(SegmenterNet& network, Random& random) const {
    enum Kind : std::int64_t { Panoramic, Turned, Negative, Clutter };
    std::vector<std::int64_t> chosen;
    std::vector<std::int64_t> kinds;
    std::vector<std::int64_t> numbers;
    std::vector<cv::Matx23f> views;
    for (int index = 0; index < recipe_.batch; ++index) {
        chosen.push_back(examples_.draw(random));
        // Labelled images are cropped close to the jaws; most machines show more around them.
        const bool close = examples_.training()[chosen.back()].origin == Origin::Labelled;
        const ViewRange range{close ? 0.88 : 0.72, close ? 1.4 : 1.15, 0.2, 0.12, 6};
        const bool mirrored = random.chance(0.5);
        views.push_back(randomView(range, mirrored, random));
        for (int slot = 0; slot < toothSlots; ++slot)
            numbers.push_back(mirrored ? slot ^ 8 : slot);
        const double odd = random.uniform();
        kinds.push_back(odd < 0.03 ? Turned : odd < 0.04 ? Negative : odd < 0.06 ? Clutter : Panoramic);
        if (kinds.back() == Turned)
            views.back() = spoiled(views.back(), random);
    }
    const torch::Device device = pictures_.device();
    const Tensor indices = upload(chosen, device);
    const Tensor kind = upload(kinds, device);
    const Tensor grid = samplingGrid(views, recipe_.input, 0.035, device);
    Tensor images = viewPictures(pictures_.index_select(0, indices), grid);
    images = torch::where(kind.view({-1, 1, 1, 1}) == +Negative, 1 - images, images);
    if (std::ranges::count(kinds, Clutter) > 0)
        images = torch::where(kind.view({-1, 1, 1, 1}) == +Clutter, clutter(images.narrow(0, 0, 1), random), images);

    const Tensor bits = bits_.index_select(0, indices);
    const Tensor panoramic = (kind == +Panoramic).to(torch::kFloat);
    const Tensor mixed = mixed_.index_select(0, indices);
    return segmenterLosses(network, standardised(images),
                           {viewLabels(bits, grid, 1), viewLabels(bits, grid, SegmenterNetImpl::cellSize),
                            upload(numbers, device).view({-1, toothSlots}), trusted_.index_select(0, indices),
                            panoramic * (1 - mixed), // children's teeth carry wrong numbers
                            panoramic, mixed});
}

/// The mean over the held-out permanent teeth that people outlined; a missed or misnumbered tooth scores 0.
std::optional<double> heldOutDice(const ModelFile& model, const Examples& examples, const Progress& progress) {
    Segmenter segmenter(model);
    double sum = 0;
    int count = 0;
    for (std::size_t index = 0; index < examples.heldOut().size(); ++index) {
        progress(index, examples.heldOut().size());
        const Example& example = examples.heldOut()[index];
        if (example.origin != Origin::Labelled)
            continue;
        const cv::Mat pixels = example.loadPixels();
        const Analysis found = segmenter.segment(pixels, pictureArea(pixels));
        for (const Tooth& tooth : example.analysis.teeth) {
            count += slotOf(tooth.number) ? 1 : 0;
            if (const Tooth* same = findTooth(found, tooth.number))
                sum += 2 - 2 / (1 + intersectionOverUnion(tooth.mask, same->mask));
        }
    }
    return count > 0 ? std::optional(std::round(1e4 * sum / count) / 1e4) : std::nullopt;
}

} // namespace

void trainSegmenter(const TrainingJob& job) {
    const Recipe recipe = readRecipe(job, "segmenter");
    Supervisor supervisor(job);
    supervisor.begin("segmenter", recipe.schedule.steps);
    const torch::Device device = supervisor.device();
    torch::manual_seed(recipe.schedule.seed);
    SegmenterNet network(recipe.trunk);
    const Path start = job.start.empty() ? Path() : pretrainedWeights(job.start, job.loading);
    const bool continued = !start.empty() && readTensors(start).tensors.contains("trunk.layer4.0.conv1.conv.weight");
    if (continued)
        copyState(readModel(start, ModelKind::Segmenter).weights, stateOf(*network), start);
    else if (!start.empty())
        network->trunk()->loadStart(start);
    place(*network, device);

    const Examples examples(job, recipe, [](const Example& example) {
        return example.origin != Origin::Predicted || example.analysis.caution == Caution::None ||
               example.analysis.caution == Caution::MixedDentition; // these keep the warning alive
    });
    nlohmann::json manifest = recipe.settings;
    manifest["images"] = examples.summary();
    manifest["centre_threshold"] = recipe.settings.value("centre_threshold", 0.3);
    manifest["mask_threshold"] = recipe.settings.value("mask_threshold", 0.5);
    const Batches batches(examples, recipe, job, device);
    manifest["checksums"] = {{"labels", batches.labelChecksum()}, {"start", checksumOf(start)}};
    Trainer trainer(*network, recipe.schedule, supervisor, job.output, manifest);
    trainer.run([&](Random& random) { return batches.lossOfNext(network, random); });
    if (const auto dice = heldOutDice({job.output, {}, manifest, stateOf(*network)}, examples, job.loading)) {
        manifest["dice"] = *dice;
        supervisor.log(message("Dice on the held-out outlines: %1", *dice));
        if (continued) {
            manifest["dice_at_start"] = *heldOutDice(readModel(start, ModelKind::Segmenter), examples, job.loading);
            supervisor.log(message("The model that it started from: %1", manifest["dice_at_start"].get<double>()));
        }
    }
    if (team::leads())
        writeModel(job.output, ModelKind::Segmenter, manifest, compact(stateOf(*network)));
    trainer.discardCheckpoint();
}

} // namespace pantomo::ml
