#pragma once

#include <QObject>

namespace pantomo {

/// For functions outside a class. The catalogues have no contexts.
inline QString tr(const char* text) {
    return QObject::tr(text);
}

} // namespace pantomo
