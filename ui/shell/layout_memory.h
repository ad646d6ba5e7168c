#pragma once

class QString;
class QWidget;

namespace pantomo {

/// Puts a page's splitters where the user last left them, and from now on remembers where they are moved to.
void rememberSplitters(QWidget* page, const QString& name);

} // namespace pantomo
