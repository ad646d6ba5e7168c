#pragma once

#include <QList>
#include <QString>

class QWidget;

namespace pantomo {

/// "Open" for "&Open", and "開く" for "開く(&O)".
QString withoutMnemonic(QString text);

/// Keys, and what they do.
using KeyHints = QList<std::pair<QString, QString>>;
/// Puts keys that a widget takes by itself into the shortcut sheet. Actions and buttons get there without this.
void describeKeys(QWidget* widget, const KeyHints& hints);
KeyHints describedKeys(const QWidget* widget);

} // namespace pantomo
