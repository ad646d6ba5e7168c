#pragma once

#include "app/commands/command.h"
#include "core/domain/review.h"
#include "core/project/storage/project.h"

namespace pantomo {

/// Adds `chart`, `annotate` and `write` to the `case` command. `authenticate` throws if the reader may not edit.
void addCaseEditingCommands(CLI::App& caseCommand,
                            const std::function<void(Project&, const std::string& reader)>& authenticate);

/// A JSON array with the verdicts and the charting of each tooth that has any, in the names that `case chart` accepts.
std::string formatChartingJson(const Review& review);

} // namespace pantomo
