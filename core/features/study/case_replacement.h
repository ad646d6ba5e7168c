#pragma once

#include "core/base/progress.h"
#include "core/features/study/sampling.h"
#include "core/features/study/study.h"

#include <variant>

/// The coordinator's check of the crops, before any reader has seen them.
namespace pantomo {

/// Writes each case's crop as CODE.png, and each whole image as whole/CODE.png under the code of its first case.
void exportCrops(Study& study, const Path& directory, const Progress& progress = noProgress);

/// Throws Error once the protocol is frozen, the study is closed or a package is out.
void requireEditableCases(const Study& study);

/// What the coordinator chooses in place of a hand-picked tooth or of a ready-made crop. std::monostate requests a
/// seeded draw from the case's stratum, which is the only choice for the other sampling methods.
using CaseChoice = std::variant<std::monostate, ToothPick, Path>;

/// Replaces the case `code`, keeping the code. With CaseUnit::Radiograph it replaces all cases of the radiograph by
/// cases with new codes, and draws the readers' orders again. A replaced tooth is never drawn again.
/// Returns the models that have no output for the new case, such as those imported from a table.
std::vector<std::string> replaceCase(Study& study, std::string_view code, const CaseChoice& choice = {},
                                     const Progress& progress = noProgress);

/// Removes the case `code`; with CaseUnit::Radiograph, all cases of its radiograph.
void removeCase(Study& study, std::string_view code);

} // namespace pantomo
