#include "core/ml/classical/tooth_images.h"

#include "core/base/random.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/radiograph.h"
#include "core/ml/classical/caveats.h"

#include <opencv2/imgproc.hpp>
#include <set>

namespace pantomo::caries {
namespace {

constexpr int leastSide = 8;
/// A larger image is shrunk to this, so that a folder of whole radiographs does not fill the memory.
constexpr double longestSide = 1024;

cv::Mat fileGreys(const cv::Mat& pixels) {
    cv::Mat greys = pixels.depth() == CV_8U ? pixels : radiographGreys(pixels);
    if (const double scale = longestSide / std::max(greys.rows, greys.cols); scale < 1)
        cv::resize(greys, greys, {cvCeil(greys.cols * scale), cvCeil(greys.rows * scale)}, 0, 0, cv::INTER_AREA);
    return greys;
}

struct Loaded {
    cv::Mat image; ///< empty if it is left out
    std::string patient;
    std::uint64_t source = 0;
};

std::vector<Loaded> readAll(const std::vector<LabelledTooth>& teeth, const Reporter& reporter) {
    const Progress progress = reporter.stage(message("Reading teeth"));
    std::vector<Loaded> loaded(teeth.size());
    Path open;
    cv::Mat greys;
    std::string patient;
    std::uint64_t source = 0;
    for (std::size_t place = 0; place < teeth.size(); ++place) {
        progress(place, teeth.size());
        const LabelledTooth& tooth = teeth[place];
        try {
            if (std::exchange(open, tooth.file) != tooth.file) {
                greys.release();
                const Radiograph radiograph = loadRadiograph(tooth.file);
                greys = tooth.box.empty() ? fileGreys(radiograph.pixels) : radiographGreys(radiograph.pixels);
                patient = radiograph.exposure.getIdentity().getKey();
                source = fingerprint(greys);
            }
            if (greys.empty())
                continue; // it was reported with the file's first tooth
            const cv::Mat image = tooth.box.empty() ? greys : toothImage(greys, tooth.box);
            if (!isUsable(image))
                throw Error("%1: the tooth's image is blank or smaller than %2 x %2 pixels", tooth.file, leastSide);
            loaded[place] = {image, tooth.patient.empty() ? patient : tooth.patient, source};
        } catch (const Error& error) {
            reporter.failed(tooth.name.empty() ? error.what() : tooth.name + ": " + error.what());
        }
    }
    progress(teeth.size(), teeth.size());
    return loaded;
}

void dropCopies(std::vector<Loaded>& loaded, const std::vector<LabelledTooth>& teeth, const Reporter& reporter) {
    std::map<std::uint64_t, std::size_t> firstWith;
    for (std::size_t place = 0; place < loaded.size(); ++place) {
        if (loaded[place].image.empty())
            continue;
        const std::size_t first = firstWith.try_emplace(fingerprint(loaded[place].image), place).first->second;
        if (first == place)
            continue;
        loaded[place].image.release();
        if (teeth[first].carious != teeth[place].carious) {
            loaded[first].image.release();
            reporter.failed(message("%1 and %2: the same image is labelled both carious and sound", teeth[first].file,
                                    teeth[place].file));
        }
    }
}

/// Returns how many it left out.
std::size_t dropLearnt(std::vector<Loaded>& loaded, const std::set<std::uint64_t>& learnt) {
    std::set<std::string> patients;
    for (const Loaded& tooth : loaded)
        if (learnt.contains(tooth.source) && !tooth.patient.empty())
            patients.insert(tooth.patient);
    std::size_t dropped = 0;
    for (Loaded& tooth : loaded) {
        if (learnt.contains(tooth.source) || patients.contains(tooth.patient)) {
            tooth.image.release();
            ++dropped;
        }
    }
    if (dropped > 0 && dropped == loaded.size())
        throw Error("the predictor was trained on all of these patients, so they cannot test it");
    return dropped;
}

} // namespace

cv::Mat toothImage(const cv::Mat& greys, const Box& tooth) {
    const int margin = std::max(tooth.width, tooth.height) / 10;
    const cv::Rect area = toRect(tooth) - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
    const cv::Rect inside = area & cv::Rect({}, greys.size());
    return inside.empty() ? cv::Mat() : greys(inside).clone();
}

cv::Mat radiographGreys(const cv::Mat& pixels) {
    return applyWindow(pixels, automaticWindow(pixels));
}

bool isUsable(const cv::Mat& image) {
    if (std::min(image.rows, image.cols) < leastSide)
        return false;
    double darkest = 0;
    double brightest = 0;
    cv::minMaxIdx(image, &darkest, &brightest);
    return darkest < brightest;
}

std::uint64_t fingerprint(const cv::Mat& image) {
    std::uint64_t hash = Random(image.rows, image.cols).next();
    for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.cols; x += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, image.ptr(y, x), std::min(8, image.cols - x));
            hash = Random(hash, word).next();
        }
    }
    return hash;
}

ToothImages loadTeeth(const Sample& sample, const Reporter& reporter, const std::set<std::uint64_t>& learnt) {
    std::vector<Loaded> loaded = readAll(sample.teeth, reporter);
    const std::size_t seen = dropLearnt(loaded, learnt);
    dropCopies(loaded, sample.teeth, reporter);
    ToothImages teeth{.caveats = sample.caveats};
    std::map<std::string, int> known;
    int patients = 0;
    int unknown = 0;
    for (int place = 0; place < std::ssize(loaded); ++place) {
        const auto& [image, name, source] = loaded[place];
        if (image.empty())
            continue;
        const int patient = name.empty() ? patients : known.try_emplace(name, patients).first->second;
        patients = std::max(patients, patient + 1);
        unknown += name.empty() ? 1 : 0;
        teeth.places.push_back(place);
        teeth.sources.insert(source);
        teeth.images.push_back(image);
        teeth.labels.push_back(toAnswer(sample.teeth[place].carious));
        teeth.patients.push_back(patient);
    }
    if (seen > 0)
        teeth.caveats.push_back(makeCaveat("training_patients", seen));
    if (const std::size_t lost = loaded.size() - seen - teeth.images.size(); lost > 0)
        teeth.caveats.push_back(makeCaveat("unusable_teeth", lost));
    if (unknown > 0)
        teeth.caveats.push_back(makeCaveat("unknown_patients", unknown));
    return teeth;
}

cv::Mat textureRows(const std::vector<cv::Mat>& images, const TextureSettings& settings) {
    cv::Mat rows(static_cast<int>(images.size()), std::tuple_size_v<TextureFeatures>, CV_32F);
    for (int row = 0; row < rows.rows; ++row)
        std::ranges::copy(textureFeatures(images[row], settings), rows.ptr<float>(row));
    return rows;
}

} // namespace pantomo::caries
