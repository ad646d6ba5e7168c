#include "ui/shell/layout_memory.h"

#include <QSettings>
#include <QSplitter>

namespace pantomo {

void rememberSplitters(QWidget* page, const QString& name) {
    const QList<QSplitter*> splitters = page->findChildren<QSplitter*>();
    for (qsizetype index = 0; index < splitters.size(); ++index) {
        // The count is part of the key, so that a later version's page does not take another splitter's state.
        const QString key = QString("layout/%1-%2-of-%3").arg(name).arg(index + 1).arg(splitters.size());
        QSplitter* splitter = splitters[index];
        splitter->restoreState(QSettings().value(key).toByteArray());
        QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                         [splitter, key] { QSettings().setValue(key, splitter->saveState()); });
    }
}

} // namespace pantomo
