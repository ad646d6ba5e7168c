#include "core/ml/training/caries/deep_features.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/formats/models/model_selection.h"
#include "core/ml/classical/caveats.h"
#include "core/ml/classical/tooth_images.h"
#include "core/ml/data/pictures.h"
#include "core/ml/inference/caries/feature_network.h"
#include "core/ml/io/pretrained.h"

#include <opencv2/core.hpp>
#include <random>

namespace pantomo::caries {
namespace {

Path weightsOf(const NetworkChoice& choice, const Path& folder, const Reporter& reporter) {
    const Network& chosen = network(choice.id);
    if (choice.weights.empty()) {
        if (!folder.empty())
            for (const Path& file : {folder / (choice.id + ".safetensors"), folder / choice.id / "model.safetensors"})
                if (exists(file))
                    return file;
        if (choice.id == ownEncoder)
            return getShippedModel(ModelKind::Classifier);
        if (chosen.hubName.empty())
            throw Error("the makers of %1 publish no weights on Hugging Face; put %2.safetensors into the folder of "
                        "weights",
                        chosen.title, chosen.id);
    }
    return ml::pretrainedWeights(choice.weights.empty() ? chosen.hubName : choice.weights,
                                 reporter.stage(message("Downloading %1, in MiB", chosen.title)));
}

std::vector<FoundNetwork> paperNetworks(const Path& folder, const Reporter& reporter,
                                        std::vector<std::string>& caveats) {
    std::vector<FoundNetwork> found;
    std::vector<std::string> missing;
    for (const Network& one : networks()) {
        try {
            const NetworkChoice choice = parseNetwork(one.id);
            if (one.id != ownEncoder || found.empty())
                found.push_back({choice, weightsOf(choice, folder, reporter)});
        } catch (const Error&) {
            missing.push_back(one.title);
        }
    }
    if (!missing.empty())
        caveats.push_back(makeCaveat("weights_missing", joined(missing)));
    return found;
}

Path cacheFolder(const Path& cache, const FoundNetwork& network) {
    const std::string identity =
        joined({toUtf8(canonical(network.file)), std::to_string(file_size(network.file)),
                std::to_string(last_write_time(network.file).time_since_epoch().count()), version()});
    return cache /
           joined({network.choice.id, network.choice.layer, std::to_string(std::hash<std::string>()(identity))}, "-");
}

/// Fills the rows of the images that one of the cache's files has.
void readCached(const Path& file, const std::multimap<std::int64_t, std::size_t>& wanted, std::vector<cv::Mat>& rows) {
    try {
        const ml::TensorMap tensors = ml::readTensors(file).tensors;
        const auto keys = tensors.at("images").accessor<std::int64_t, 1>();
        const auto values = tensors.at("features").accessor<float, 2>();
        for (std::int64_t row = 0; row < std::min(keys.size(0), values.size(0)); ++row)
            for (auto [image, end] = wanted.equal_range(keys[row]); image != end; ++image)
                rows[image->second] =
                    cv::Mat(1, static_cast<int>(values.size(1)), CV_32F, const_cast<float*>(values[row].data()))
                        .clone();
    } catch (const std::exception&) {
        std::error_code ignored;
        remove(file, ignored);
    }
}

} // namespace

std::vector<FoundNetwork> findNetworks(const Request& request, const Reporter& reporter,
                                       std::vector<std::string>& caveats) {
    if (!request.weightsFolder.empty() && !is_directory(request.weightsFolder))
        throw Error("%1: there is no such folder of weights", request.weightsFolder);
    std::vector<FoundNetwork> found;
    if (request.networks.empty())
        found = paperNetworks(request.weightsFolder, reporter, caveats);
    for (const NetworkChoice& choice : request.networks) {
        found.push_back({choice, weightsOf(choice, request.weightsFolder, reporter)});
        if (!is_regular_file(found.back().file))
            throw Error("%1: there is no such file of weights", found.back().file);
    }
    if (std::ranges::any_of(found, [](const FoundNetwork& one) { return one.choice.id == ownEncoder; }))
        caveats.push_back(makeCaveat("encoder_overlap"));
    return found;
}

DeepFeatures deepFeatures(const FoundNetwork& network, const std::vector<cv::Mat>& images, const Path& cache,
                          const Progress& progress) {
    std::vector<std::int64_t> keys;
    std::multimap<std::int64_t, std::size_t> wanted;
    for (const cv::Mat& image : images) {
        keys.push_back(static_cast<std::int64_t>(fingerprint(image)));
        wanted.emplace(keys.back(), keys.size() - 1);
    }
    std::vector<cv::Mat> rows(images.size());
    const Path folder = cache.empty() ? cache : cacheFolder(cache, network);
    if (!folder.empty()) {
        if (std::error_code error; !create_directories(folder, error) && error)
            throw Error("%1: the folder cannot be made: %2", folder, error.message());
        for (const auto& entry : std::filesystem::directory_iterator(folder))
            if (entry.path().extension() == ".safetensors")
                readCached(entry.path(), wanted, rows);
    }
    std::vector<int> missing;
    for (int image = 0; image < std::ssize(images); ++image)
        if (rows[image].empty())
            missing.push_back(image);

    constexpr std::ptrdiff_t perFile = 256;
    std::optional<FeatureNetwork> loaded;
    for (std::ptrdiff_t first = 0; first < std::ssize(missing); first += perFile) {
        if (!loaded)
            loaded.emplace(network.choice, network.file, ml::readTensors(network.file).tensors);
        const std::vector<int> part(missing.begin() + first,
                                    missing.begin() + std::min(first + perFile, std::ssize(missing)));
        const cv::Mat values = loaded->features(
            pick(images, part), [&](std::size_t done, std::size_t) { progress(first + done, missing.size()); });
        for (int row = 0; row < values.rows; ++row)
            rows[part[row]] = values.row(row);
        if (!folder.empty())
            ml::writeTensors(folder / (std::to_string(std::random_device()()) + ".safetensors"),
                             {{{"images", torch::tensor(pick(keys, part))}, {"features", ml::toTensor(values)}}, {}});
    }
    DeepFeatures features{.cached = static_cast<int>(images.size() - missing.size())};
    cv::vconcat(rows, features.rows);
    return features;
}

} // namespace pantomo::caries
