#include "ui/teaching/package_dialog.h"

#include "core/base/qt/convert.h"
#include "core/features/study/package.h"
#include "core/features/study/teaching/class_packages.h"
#include "ui/common/tr.h"

#include <QFileDialog>

namespace pantomo {

QString askForPackageFile(QWidget* parent, const StudyReader& reader) {
    const QString htmlExtension = ".html";
    const QString desktopExtension = toQt(packageExtension);
    const QString desktopFilter = tr("For Pantomo (*%1)").arg(desktopExtension);
    QString selectedFilter;
    QString file = QFileDialog::getSaveFileName(
        parent, tr("Save the reader's package"), pathToQt(makeReaderFileNames({reader}).front()),
        tr("For any browser (*.html)") + ";;" + desktopFilter, &selectedFilter, QFileDialog::DontConfirmOverwrite);
    if (file.isEmpty() || file.endsWith(desktopExtension))
        return file;
    if (file.endsWith(htmlExtension))
        file.chop(htmlExtension.size());
    return file + (selectedFilter == desktopFilter ? desktopExtension : htmlExtension);
}

} // namespace pantomo
