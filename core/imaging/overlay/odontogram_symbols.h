#pragma once

#include "core/domain/charting.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace pantomo {

/// What an odontogram draws in one site.
struct SiteSymbols {
    enum class Occupant { Unknown, NoneFound, Tooth, Missing, Pontic, Implant };

    int site = 0; ///< FDI
    Occupant occupant = Occupant::Unknown;
    std::map<std::string, Verdict> findings; ///< by condition id; present and unsure ones only
    ToothCharting charting;
};

/// Dental charts draw disease in red and existing treatment in blue.
struct SymbolPalette {
    explicit SymbolPalette(const QColor& inkColour);

    QColor ink;
    QColor disease;
    QColor treatment;
};

/// Whether paintToothSymbols() has a symbol of its own for `condition`.
bool hasChartSymbol(std::string_view condition);

/// Draws the side view of a site into `box`, crown towards the occlusal plane. Unsure findings are drawn pale.
void paintToothSymbols(QPainter& painter, const SiteSymbols& symbols, const QRectF& box, const SymbolPalette& palette);

/// Draws the five-surface diagram into the square `box`: occlusal in the centre, mesial towards the midline, and buccal
/// towards the tooth's side view.
void paintSurfaceDiagram(QPainter& painter, const SiteSymbols& symbols, const QRectF& box,
                         const SymbolPalette& palette);

} // namespace pantomo
