#pragma once

#include "core/formats/models/model_selection.h"

namespace pantomo {

/// Decides which model outlines a project's teeth and which one answers for each condition.
///
/// The project keeps a copy of every model that it has activated under models/, and the choice in models/active.json.
/// A condition is answered by the caries predictor, else by the most recently activated classifier that assesses it,
/// else by the shipped classifier.
class ActiveModels {
public:
    /// An empty path stands for no project, which uses the shipped models.
    explicit ActiveModels(const Path& projectDirectory);

    ModelSelection getSelection() const;
    /// Whether one of the project's own models of this kind is active.
    bool hasOwnModel(ModelKind kind) const;
    /// The project's copies, active or not.
    std::vector<Path> listStoredFiles() const;

    /// Has the engine load the model, then copies it into the project and activates it: for `conditions`, or if that is
    /// empty for all that it assesses. Stored analyses stay until their radiographs are analysed again.
    void activate(const Path& file, const std::vector<std::string>& conditions = {});
    /// Deactivates the project's own models of this kind.
    void reset(ModelKind kind);

private:
    struct Entry {
        ModelKind kind;
        std::string fileName;
        std::vector<std::string> conditions; ///< empty for all
    };
    void save() const;

    Path directory_;
    std::vector<Entry> entries_; ///< in order of precedence
};

} // namespace pantomo
