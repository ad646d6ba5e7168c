#include "core/imaging/overlay/odontogram.h"

#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"

#include <QPainter>
#include <algorithm>

namespace pantomo {
namespace {

// Fractions of the chart's height.
constexpr double jawFraction = 0.49;
constexpr double mixedPermanentFraction = 0.3;
constexpr double labelFraction = 0.075;
constexpr double surfaceDiagramFraction = 0.105;

} // namespace

Odontogram::Odontogram(const Analysis& teeth, const Review& review) : bridges_(findBridges(review)) {
    using Occupant = SiteSymbols::Occupant;
    for (const int site : emptySites(teeth))
        if (review.verdict({site, missingTooth}) != Verdict::Absent)
            sites_[site].occupant = Occupant::NoneFound;
    for (const auto& [finding, verdict] : review.verdicts) {
        const int site = siteOf(finding.tooth);
        if (verdict == Verdict::Absent)
            continue;
        SiteSymbols& symbols = sites_[site];
        const bool isSupernumerary = kindOf(finding.tooth) == ToothKind::Supernumerary;
        if (finding.condition == missingTooth && verdict == Verdict::Present)
            symbols.occupant = Occupant::Missing;
        else if (verdict == Verdict::Unsure || isSupernumerary || !hasChartSymbol(finding.condition))
            marks_[site] = std::max(marks_[site], markOf(verdict));
        if (!isSupernumerary)
            symbols.findings[finding.condition] = verdict;
    }
    for (const auto& [tooth, charting] : readCharting(review)) {
        if (kindOf(tooth) == ToothKind::Supernumerary)
            continue;
        SiteSymbols& symbols = sites_[siteOf(tooth)];
        symbols.charting = charting;
        if (charting.prosthesis == Prosthesis::Pontic || charting.prosthesis == Prosthesis::Implant)
            symbols.occupant = charting.prosthesis == Prosthesis::Pontic ? Occupant::Pontic : Occupant::Implant;
    }
    for (const Tooth& tooth : teeth.teeth) {
        Occupant& occupant = sites_[siteOf(tooth.number)].occupant;
        if (kindOf(tooth.number) == ToothKind::Supernumerary)
            supernumerarySites_.insert(siteOf(tooth.number));
        else if (occupant != Occupant::Tooth)
            occupant = kindOf(tooth.number) == ToothKind::Natural ? Occupant::Tooth : Occupant::Implant;
    }
    for (const Finding& finding : proposedFindings(teeth))
        if (finding.condition != missingTooth && !review.verdict(finding))
            marks_[siteOf(finding.tooth)] = ToothMark::Proposed;
    for (auto& [site, symbols] : sites_) {
        symbols.site = site;
        hasDeciduous_ = hasDeciduous_ || fdi::isDeciduous(site);
    }
}

QRectF Odontogram::getCell(int site, const QRectF& area) const {
    if (!fdi::isPermanent(site) && !showsDeciduous())
        return {};
    const double midlineGap = area.width() * 0.012;
    const double width = (area.width() - midlineGap) / 16;
    const double x =
        fdi::isPatientRight(site) ? (8 - fdi::position(site)) * width : (7 + fdi::position(site)) * width + midlineGap;
    const double permanentFraction = showsDeciduous() ? mixedPermanentFraction : jawFraction;
    const double height = fdi::isPermanent(site) ? permanentFraction : jawFraction - permanentFraction;
    const double edgeOffset = fdi::isPermanent(site) ? 0 : permanentFraction;
    const double y = fdi::isUpper(site) ? edgeOffset : 1 - edgeOffset - height;
    return {area.left() + x, area.top() + y * area.height(), width, height * area.height()};
}

QRectF Odontogram::getToothBox(int site, const QRectF& area) const {
    const double apicalMargin = area.height() * labelFraction;
    const double occlusalMargin = area.height() * (showsDeciduous() ? 0.008 : surfaceDiagramFraction + 0.02);
    return fdi::isUpper(site) ? getCell(site, area).adjusted(0, apicalMargin, 0, -occlusalMargin)
                              : getCell(site, area).adjusted(0, occlusalMargin, 0, -apicalMargin);
}

int Odontogram::findSite(QPointF point, const QRectF& area) const {
    for (const int site : fdi::all())
        if (getCell(site, area).contains(point))
            return site;
    return 0;
}

void Odontogram::paint(QPainter& painter, const QRectF& area, Notation notation, const QColor& ink,
                       int selected) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const SymbolPalette palette(ink);
    const double labelHeight = area.height() * labelFraction;
    QFont font = painter.font();
    font.setPixelSize(std::max(9, qRound(labelHeight * 0.8)));
    painter.setFont(font);
    QColor faint = ink;
    faint.setAlpha(45);
    painter.setPen(QPen(faint, labelHeight / 14));
    painter.drawLine(QLineF(area.left(), area.center().y(), area.right(), area.center().y()));
    painter.drawLine(QLineF(area.center().x(), area.top(), area.center().x(), area.bottom()));
    for (const std::vector<int>& bridge : bridges_) {
        const QRectF first = getToothBox(bridge.front(), area);
        const double y = first.center().y() + first.height() * (fdi::isUpper(bridge.front()) ? 0.29 : -0.29);
        painter.setPen(QPen(palette.treatment, first.height() / 9, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(QLineF(first.center().x(), y, getToothBox(bridge.back(), area).center().x(), y));
    }
    for (const int site : fdi::all()) {
        const QRectF cell = getCell(site, area);
        if (cell.isEmpty())
            continue;
        if (site == siteOf(selected)) {
            painter.setPen(QPen(ink, 1));
            painter.setBrush(faint);
            painter.drawRoundedRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
        }
        const auto symbols = sites_.find(site);
        const bool isOccupied = symbols != sites_.end() && symbols->second.occupant >= SiteSymbols::Occupant::Tooth &&
                                symbols->second.occupant != SiteSymbols::Occupant::Missing;
        QColor textColour = ink;
        textColour.setAlpha(isOccupied || site == siteOf(selected) ? 255 : 130);
        painter.setPen(textColour);
        QString label = toQt(toothLabel(
            toothId(site, supernumerarySites_.contains(site) ? ToothKind::Supernumerary : ToothKind::Natural),
            notation));
        if (symbols != sites_.end() && !symbols->second.charting.note.empty())
            label += '*';
        painter.drawText(QRectF(cell.left(), fdi::isUpper(site) ? cell.top() : cell.bottom() - labelHeight,
                                cell.width(), labelHeight),
                         Qt::AlignCenter | Qt::TextDontClip, label);
        paintSite(painter, site, area, palette);
    }
    painter.restore();
}

void Odontogram::paintSite(QPainter& painter, int site, const QRectF& area, const SymbolPalette& palette) const {
    const SiteSymbols symbols = sites_.contains(site) ? sites_.at(site) : SiteSymbols{site};
    const QRectF box = getToothBox(site, area);
    paintToothSymbols(painter, symbols, box, palette);
    if (!showsDeciduous()) {
        const QRectF cell = getCell(site, area);
        const double side = area.height() * surfaceDiagramFraction;
        const double margin = area.height() * 0.008;
        paintSurfaceDiagram(painter, symbols,
                            {cell.center().x() - side / 2,
                             fdi::isUpper(site) ? cell.bottom() - side - margin : cell.top() + margin, side, side},
                            palette);
    }
    if (const auto mark = marks_.find(site); mark != marks_.end()) {
        const double radius = std::max(3.5, box.width() * 0.11);
        paintMark(painter, mark->second,
                  {box.right() - radius * 1.5, fdi::isUpper(site) ? box.top() + radius : box.bottom() - radius},
                  radius);
    }
}

} // namespace pantomo
