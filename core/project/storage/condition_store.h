#pragma once

#include "core/domain/condition_catalog.h"
#include "core/project/storage/project.h"

namespace pantomo {

/// The project's conditions, with built-in names and definitions in the current language.
ConditionCatalog loadConditionCatalog(const Project& project);

/// Edits a project's conditions. An id never changes, so labels, verdicts and studies keep their meaning.
class ConditionStore {
public:
    explicit ConditionStore(Project& project) : project_(project) {}

    ConditionCatalog load() const { return loadConditionCatalog(project_); }
    /// Returns the id, which is derived from the name if `condition.id` is empty. Throws Error if the id, the name or
    /// an alias is invalid or belongs to another condition.
    std::string add(Condition condition);
    /// Stores every field but the key for the condition with `condition.id`. Throws as add() does.
    void update(const Condition& condition);
    /// Appends the built-in conditions that the project lacks.
    void addBuiltIn();

private:
    Project& project_;
};

} // namespace pantomo
