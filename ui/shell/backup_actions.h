#pragma once

#include "core/base/files.h"

class QMenu;
class QWidget;

namespace pantomo {

class AppContext;

/// Back up, restore and check a project.
void addBackupActions(QMenu* menu, AppContext& context, QWidget* window);

/// If the file is named like a backup, asks where to restore it and returns true.
bool offerToRestore(AppContext& context, const Path& file, QWidget* window);

} // namespace pantomo
