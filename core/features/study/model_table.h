#pragma once

#include "core/base/import_summary.h"
#include "core/features/study/candidates.h"

namespace pantomo {

class Study;

/// The per-tooth output of a model that ran outside Pantomo.
struct ModelTable {
    struct Value {
        Answer answer = Answer::None;
        double probability = -1;    ///< negative if the table gives only a call
        bool isThresholded = false; ///< `answer` was derived from `probability`

        bool operator==(const Value&) const = default;
    };

    std::string name;
    double threshold = 0.5;
    std::map<std::tuple<Id, int, std::string>, Value> values; ///< by radiograph, FDI number and condition id
    ImportSummary summary;                                    ///< of the rows and columns

    ModelOutput getOutput(Id radiograph, int tooth, const std::vector<StudyCondition>& conditions) const;
};

/// Reads a table with the columns radiograph and tooth, and either condition with probability or answer, or one column
/// for each condition. A probability of at least `threshold` is a positive call unless the row has its own. Rows of
/// unknown radiographs or conditions are counted. Throws Error with the line for a bad or contradictory value.
ModelTable readModelTable(Project& project, const Path& file, std::string_view name, double threshold = 0.5);

/// Adds the model to `study` as a reader of its own, or fills in the cases that an earlier import left open. It is an
/// amendment once the protocol is frozen. Throws Error if no case has a value, or if a value would change.
ImportSummary importModelTable(Study& study, const ModelTable& table);

} // namespace pantomo
