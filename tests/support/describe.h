#pragma once

#include "core/base/qt/convert.h"
#include "core/domain/analysis.h"

#include <QStringList>

namespace pantomo::test {

/// Like "36:caries 48:included_impacted", sorted.
inline QString describe(const std::vector<ToothLabel>& labels) {
    QStringList pairs;
    for (const ToothLabel& label : labels)
        pairs += QString::number(label.tooth) + ':' + toQt(label.condition);
    pairs.sort();
    return pairs.join(' ');
}

} // namespace pantomo::test
