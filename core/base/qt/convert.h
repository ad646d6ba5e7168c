#pragma once

#include "core/base/files.h"

#include <QString>

namespace pantomo {

QString toQt(std::string_view utf8);
QString pathToQt(const Path& path);
Path pathFromQt(const QString& path);

/// Equal for names that differ only in the case of their letters or in how their accents are encoded.
std::string caseFolded(std::string_view name);

} // namespace pantomo
