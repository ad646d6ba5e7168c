#pragma once

#include "core/project/import/import_radiograph.h"

class QWidget;

namespace pantomo {

class AppContext;

/// Asks for each of `conflicts` in turn whether the stored radiograph keeps its patient or moves to the file's.
/// Cancelling leaves the remaining radiographs as they are. Returns at once. `onReassigned` receives the file of each
/// completed reassignment.
void askAboutPatientConflicts(AppContext& context, QWidget* parent, std::vector<PatientConflict> conflicts,
                              const std::function<void(const Path&)>& onReassigned = {});

} // namespace pantomo
