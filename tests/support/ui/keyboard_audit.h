#pragma once

#include <QStringList>

class QWidget;

namespace pantomo::test {

/// What would stop somebody who has only a keyboard, or a screen reader, in this window as it now shows: controls
/// without a name, controls that neither Tab nor a key reaches, and keys with two meanings.
QStringList keyboardFaults(QWidget& window);

/// The window's commands that its shortcut sheet leaves out, or lists without keys.
QStringList missingFromSheet(QWidget& window);

} // namespace pantomo::test
