#include "core/base/qt/convert.h"

namespace pantomo {

QString toQt(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString pathToQt(const Path& path) {
    return toQt(toUtf8(path));
}

Path pathFromQt(const QString& path) {
    return toPath(path.toStdString());
}

std::string caseFolded(std::string_view name) {
    return toQt(name).normalized(QString::NormalizationForm_KC).simplified().toCaseFolded().toStdString();
}

} // namespace pantomo
