#pragma once

class QWidget;

namespace pantomo {

/// Opens the installed manual in a window of its own. It needs no network connection.
void showManual(QWidget* parent);

} // namespace pantomo
