#pragma once

#include "core/features/training/data_set.h"

namespace pantomo::training {

struct RunSettings {
    bool segmenter = false; ///< else the grid
    Path recipe;            ///< a file
    std::string crops = "less,more";
    std::string starts = "none,imagenet,crops";
    std::string device = "cpu";
    LabelLayers layers;
};

/// A folder under a project's training/, with all that one run needs to be continued: its settings, its recipe and
/// its data as they were when it began.
class Run {
public:
    /// Makes the next free folder and writes the data into it. After a failure or a cancel, no run is left.
    static Run create(Project& project, const RunSettings& settings, const Progress& progress, const Failed& failed);
    /// Throws Error if the folder holds no run.
    explicit Run(Path folder);

    const Path& folder() const { return folder_; }
    std::string name() const { return toUtf8(folder_.filename()); }
    bool isSegmenter() const { return settings_.segmenter; }
    /// What was written for it, for the user.
    const std::string& dataSummary() const { return dataSummary_; }

    Path journal() const { return folder_ / "journal.jsonl"; }
    Path model() const { return folder_ / (isSegmenter() ? "segmenter.safetensors" : "classifier.safetensors"); }
    bool isFinished() const { return exists(model()); }

    /// For pantomo-trainer, to start or continue it.
    std::vector<std::string> arguments() const;

private:
    Path folder_;
    RunSettings settings_;
    std::string dataSummary_;
};

/// Oldest first.
std::vector<Run> runsOf(const Path& project);

} // namespace pantomo::training
