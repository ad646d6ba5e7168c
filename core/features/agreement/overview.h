#pragma once

#include "core/formats/documents/table.h"

/// What a coordinator is told about a study apart from its results, none of which these show.
namespace pantomo {

class Study;

/// A few lines on its state, its cases and its rules.
std::string describeStudy(const Study& study);

/// A warning for each model that the primary comparison names and the study does not have. It may be a misspelling,
/// or a model whose table will be imported later.
std::vector<std::string> describeMissingModels(const Study& study);

/// A row for each of Study::people().
ResultTable progressTable(const Study& study);

} // namespace pantomo
