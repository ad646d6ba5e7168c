#pragma once

#include "core/features/study/protocol.h"
#include "core/project/storage/study_store.h"

namespace pantomo {

/// Draws all tasks of a new reader from the protocol's seed and the reader's name: one session for each arm that the
/// reader reads. Within a group, the arm of the first session is assigned in permuted blocks, and the later sessions
/// follow in cyclic order.
std::vector<StudyTask> drawReadingOrder(const StudyStore& store, const Protocol& protocol, const Rater& person);

} // namespace pantomo
