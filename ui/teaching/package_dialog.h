#pragma once

#include "core/project/storage/study_records.h"

#include <QString>

class QWidget;

namespace pantomo {

/// Asks for the file of one reader's package, whose extension selects the format. Empty if the user cancels.
QString askForPackageFile(QWidget* parent, const StudyReader& reader);

} // namespace pantomo
