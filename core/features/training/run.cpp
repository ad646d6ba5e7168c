#include "core/features/training/run.h"

#include "core/base/json_values.h"
#include "core/features/training/segmenter_cycle.h"
#include "core/formats/models/crop_set.h"
#include "core/project/analysis/active_models.h"

namespace pantomo::training {
namespace {

constexpr const char* settingsName = "run.json";

std::string writeData(Project& project, const RunSettings& settings, const Path& folder, const Progress& progress,
                      const Failed& failed) {
    const nlohmann::json recipe = pantomo::json::parseFile(settings.recipe, mebibyte);
    writeFile(folder / "recipe.json", recipe.dump(2));
    if (settings.segmenter) {
        copy_file(ActiveModels(project.folder()).getSelection().segmenter, folder / "start.safetensors");
        return writeTeethSets(project, folder / "data", progress, failed);
    }
    const nlohmann::json::json_pointer side("/network/side");
    if (!recipe.contains(side) || recipe[side] < CropSet::smallestSide || recipe[side] > CropSet::largestSide)
        throw Error("%1: this recipe cannot be used: %2", settings.recipe,
                    message("its network needs a 'side' from %1 to %2", CropSet::smallestSide, CropSet::largestSide));
    return writeDataSet(project, folder / "data", {recipe[side], settings.layers}, progress, failed);
}

} // namespace

Run Run::create(Project& project, const RunSettings& settings, const Progress& progress, const Failed& failed) {
    create_directories(project.folder() / "training");
    Path folder;
    for (std::size_t number = runsOf(project.folder()).size() + 1; folder.empty() || !create_directory(folder);
         ++number)
        folder = project.folder() / "training" / ("run-" + std::to_string(number));
    try {
        const nlohmann::json stored = {{"segmenter", settings.segmenter},
                                       {"crops", settings.crops},
                                       {"starts", settings.starts},
                                       {"device", settings.device},
                                       {"data", writeData(project, settings, folder, progress, failed)}};
        writeFile(folder / settingsName, stored.dump(2));
    } catch (...) {
        std::error_code ignored;
        remove_all(folder, ignored);
        throw;
    }
    return Run(folder);
}

Run::Run(Path folder) : folder_(std::move(folder)) {
    const nlohmann::json stored = pantomo::json::parseFile(folder_ / settingsName, mebibyte);
    try {
        settings_ = {stored.at("segmenter"), folder_ / "recipe.json", stored.at("crops"), stored.at("starts"),
                     stored.at("device")};
        dataSummary_ = stored.at("data");
    } catch (const nlohmann::json::exception& error) {
        throw Error("%1: the file is damaged: %2", folder_ / settingsName, error.what());
    }
}

std::vector<std::string> Run::arguments() const {
    const auto inside = [&](const char* name) { return toUtf8(absolute(folder_ / name)); };
    std::vector<std::string> arguments = {"train", isSegmenter() ? "segmenter" : "grid", "--recipe",
                                          inside("recipe.json"), "--device=" + settings_.device};
    if (isSegmenter())
        arguments.insert(arguments.end(), {"--labelled", inside("data/labelled.json"), "--predicted",
                                           inside("data/predicted.json"), "--start", inside("start.safetensors"),
                                           "--journal", toUtf8(journal()), "--out", toUtf8(model())});
    else
        arguments.insert(arguments.end(), {inside("data"), "--out", toUtf8(folder_), "--crops=" + settings_.crops,
                                           "--starts=" + settings_.starts});
    return arguments;
}

std::vector<Run> runsOf(const Path& project) {
    std::vector<Run> runs;
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator(project / "training", none)) {
        try {
            runs.emplace_back(entry.path());
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): its data is still being written, or it is no run
        }
    }
    std::ranges::sort(runs, {}, [](const Run& run) { return std::pair(run.name().size(), run.name()); });
    return runs;
}

} // namespace pantomo::training
