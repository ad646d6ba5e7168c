#pragma once

#include "core/domain/tooth_id.h"
#include "core/imaging/overlay/odontogram_symbols.h"
#include "core/imaging/overlay/tooth_marks.h"

#include <set>

namespace pantomo {

/// The dental chart as the viewer sees the patient, for the screen and for the page. Between the two rows of permanent
/// teeth it has either the deciduous teeth or the permanent teeth's surface diagrams. It needs a QGuiApplication.
class Odontogram {
public:
    Odontogram() = default;
    /// Shows the deciduous rows if a deciduous site has a tooth or a finding.
    Odontogram(const Analysis& teeth, const Review& review);

    /// Width to height, for the teeth to have their natural shape.
    static constexpr double aspect = 3.7;

    /// Shows the deciduous rows even if they are empty.
    void setDeciduousForced(bool isForced) { isDeciduousForced_ = isForced; }
    bool showsDeciduous() const { return isDeciduousForced_ || hasDeciduous_; }

    /// A site's part of a chart that fills `area`. Empty for a deciduous site that is not shown.
    QRectF getCell(int site, const QRectF& area) const;
    /// 0 if there is none.
    int findSite(QPointF point, const QRectF& area) const;

    /// `ink` is the colour of text and of outlines; `selected` is a tooth id or 0.
    void paint(QPainter& painter, const QRectF& area, Notation notation, const QColor& ink, int selected = 0) const;

private:
    void paintSite(QPainter& painter, int site, const QRectF& area, const SymbolPalette& palette) const;
    QRectF getToothBox(int site, const QRectF& area) const;

    std::map<int, SiteSymbols> sites_;
    std::map<int, ToothMark> marks_; ///< by site, for what the symbols do not show
    std::set<int> supernumerarySites_;
    std::vector<std::vector<int>> bridges_;
    bool hasDeciduous_ = false;
    bool isDeciduousForced_ = false;
};

} // namespace pantomo
