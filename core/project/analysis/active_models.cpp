#include "core/project/analysis/active_models.h"

#include "core/base/folder_walk.h"
#include "core/base/ids.h"
#include "core/base/json_values.h"
#include "core/project/analysis/engine.h"

namespace pantomo {
namespace {

constexpr const char* selectionFileName = "active.json";
constexpr std::array activatableKinds = {ModelKind::Segmenter, ModelKind::CariesPredictor, ModelKind::Classifier};

} // namespace

ActiveModels::ActiveModels(const Path& projectDirectory) {
    if (projectDirectory.empty())
        return;
    directory_ = projectDirectory / "models";
    const Path file = directory_ / selectionFileName;
    if (!exists(file)) { // in project format 1, the file that is named after its kind is the active one
        for (const ModelKind kind : activatableKinds)
            if (const std::string name = getModelKindId(kind) + ".safetensors"; exists(directory_ / name))
                entries_.push_back({kind, name});
        return;
    }
    try {
        const nlohmann::json stored = json::parseFile(file, mebibyte);
        for (const nlohmann::json& entry : stored.at("models"))
            for (const ModelKind kind : activatableKinds)
                if (entry.at("kind") == getModelKindId(kind))
                    entries_.push_back({kind, toUtf8(json::path(entry.at("file")).filename()), entry.at("conditions")});
    } catch (const nlohmann::json::exception&) {
        throw Error("%1: the list of active models is damaged. Delete the file, and activate the models again", file);
    }
}

ModelSelection ActiveModels::getSelection() const {
    ModelSelection selection{getShippedModel(ModelKind::Segmenter)};
    for (const Entry& entry : entries_) {
        if (entry.kind == ModelKind::Segmenter)
            selection.segmenter = directory_ / toPath(entry.fileName);
        else
            selection.addSource(directory_ / toPath(entry.fileName), entry.conditions);
    }
    selection.addSource(getShippedModel(ModelKind::Classifier));
    return selection;
}

bool ActiveModels::hasOwnModel(ModelKind kind) const {
    return std::ranges::contains(entries_, kind, &Entry::kind);
}

std::vector<Path> ActiveModels::listStoredFiles() const {
    if (!is_directory(directory_))
        return {};
    return filesUnder(directory_, [](const Path& file) { return file.extension() == ".safetensors"; });
}

void ActiveModels::activate(const Path& file, const std::vector<std::string>& conditions) {
    const ModelManifest manifest = loadManifest(file);
    if (!std::ranges::contains(activatableKinds, manifest.kind))
        throw Error("%1: this model is a %2, and only a segmenter or a classifier can be active", file,
                    getModelKindId(manifest.kind));
    for (const std::string& condition : conditions)
        if (!std::ranges::contains(manifest.conditions, condition))
            throw Error("%1: this model does not assess '%2'; it assesses: %3", file, condition,
                        joined(manifest.conditions));
    if (manifest.kind != ModelKind::CariesPredictor && conditions.empty() &&
        manifest.id == loadManifest(getShippedModel(manifest.kind)).id)
        return reset(manifest.kind);

    ModelSelection trial{file};
    if (manifest.kind != ModelKind::Segmenter) {
        trial.segmenter = getShippedModel(ModelKind::Segmenter);
        trial.addSource(file);
    }
    Engine().check(trial);
    const std::string fileName = manifest.id + ".safetensors";
    create_directories(directory_);
    writeFile(directory_ / fileName, readFile(file, largestModelFile));
    std::erase_if(entries_, [&](const Entry& entry) {
        return entry.fileName == fileName || (entry.kind == manifest.kind && entry.kind != ModelKind::Classifier);
    });
    entries_.insert(entries_.begin(), {manifest.kind, fileName, conditions});
    std::ranges::stable_partition(entries_, [](const Entry& entry) { return entry.kind != ModelKind::Classifier; });
    save();
}

void ActiveModels::reset(ModelKind kind) {
    if (std::erase_if(entries_, [kind](const Entry& entry) { return entry.kind == kind; }) > 0)
        save();
}

void ActiveModels::save() const {
    nlohmann::json models = nlohmann::json::array();
    for (const Entry& entry : entries_)
        models.push_back(
            {{"kind", getModelKindId(entry.kind)}, {"file", entry.fileName}, {"conditions", entry.conditions}});
    writeFile(directory_ / selectionFileName, nlohmann::json{{"models", models}}.dump(2));
}

} // namespace pantomo
