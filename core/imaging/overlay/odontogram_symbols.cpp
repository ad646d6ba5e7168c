#include "core/imaging/overlay/odontogram_symbols.h"

#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <array>

namespace pantomo {
namespace {

// Symbols are defined for a lower tooth with its occlusal surface at y = 0, its apex at y = 1 and mesial towards +x.
constexpr double cervicalLevel = 0.4;

bool isMolarSite(int site) {
    return fdi::position(site) >= (fdi::isPermanent(site) ? 6 : 4);
}

double getHalfWidth(int site) {
    return isMolarSite(site) ? 0.48 : fdi::position(site) <= 2 ? 0.27 : 0.32;
}

QPainterPath makeCrownShape(int site) {
    const int position = fdi::position(site);
    const double half = getHalfWidth(site);
    const double neck = half * 0.76;
    const double shoulder = position <= 2 ? 0.02 : 0.12;
    QPainterPath path({-neck, cervicalLevel});
    path.cubicTo(-half * 1.1, 0.3, -half * 1.1, shoulder, -half * 0.8, shoulder * 0.6);
    if (position >= 4) { // two cusps
        path.quadTo(-half * 0.45, -0.03, 0, 0.07);
        path.quadTo(half * 0.45, -0.03, half * 0.8, shoulder * 0.6);
    } else {
        path.quadTo(0, position == 3 ? -0.1 : 0, half * 0.8, shoulder * 0.6);
    }
    path.cubicTo(half * 1.1, shoulder, half * 1.1, 0.3, neck, cervicalLevel);
    path.closeSubpath();
    return path;
}

QPainterPath makeRootShape(int site) {
    const double neck = getHalfWidth(site) * 0.76;
    QPainterPath path({neck, cervicalLevel});
    if (isMolarSite(site)) {
        path.cubicTo(neck * 1.1, 0.6, neck * 1.05, 0.93, neck * 0.62, 0.95);
        path.cubicTo(neck * 0.3, 0.9, neck * 0.3, 0.58, 0, 0.56);
        path.cubicTo(-neck * 0.3, 0.58, -neck * 0.3, 0.9, -neck * 0.62, 0.95);
        path.cubicTo(-neck * 1.05, 0.93, -neck * 1.1, 0.6, -neck, cervicalLevel);
    } else {
        path.cubicTo(neck, 0.6, neck * 0.5, 1, 0, 1);
        path.cubicTo(-neck * 0.5, 1, -neck, 0.6, -neck, cervicalLevel);
    }
    path.closeSubpath();
    return path;
}

QPainterPath makeImplantShape() {
    QPolygonF outline;
    constexpr int threadCount = 10;
    for (const int side : {1, -1})
        for (int step = 0; step <= threadCount; ++step) {
            const int level = side == 1 ? step : threadCount - step;
            outline.append({side * (level % 2 == 0 ? 0.24 : 0.14) * (1 - 0.03 * level), cervicalLevel + 0.058 * level});
        }
    QPainterPath path;
    path.addPolygon(outline);
    path.closeSubpath();
    return path;
}

QColor withAlpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

/// The colour of a condition's symbol; invalid if the site does not have the condition.
QColor getSymbolColour(const SiteSymbols& symbols, const char* condition, const QColor& colour) {
    const auto finding = symbols.findings.find(condition);
    return finding == symbols.findings.end() ? QColor()
                                             : withAlpha(colour, finding->second == Verdict::Unsure ? 110 : 255);
}

class ToothSymbolPainter {
public:
    ToothSymbolPainter(QPainter& painter, const SiteSymbols& symbols, const QRectF& box, const SymbolPalette& palette)
        : painter_(painter), symbols_(symbols), palette_(palette), crown_(makeCrownShape(symbols.site)),
          root_(makeRootShape(symbols.site)), half_(getHalfWidth(symbols.site)),
          width_(std::min(box.width() * 0.85, box.height() * 0.8)), lineWidth_(std::max(0.9, width_ / 34)) {
        const double mesialSign = fdi::isPatientRight(symbols.site) ? 1 : -1;
        const double apicalSign = fdi::isUpper(symbols.site) ? -1 : 1;
        constexpr std::array tilts = {0.0, 0.0, 35.0, 90.0, -25.0, 0.0, 180.0}; // by Angulation
        const double tilt = tilts.at(static_cast<std::size_t>(symbols.charting.angulation));
        const double scale = tilt == 0 ? 1 : std::min(0.85, box.width() / box.height() * 1.05);
        toBox_.translate(box.center().x(), box.center().y());
        toBox_.scale(mesialSign * scale, apicalSign * scale);
        toBox_.rotate(tilt);
        toBox_.scale(width_, box.height() * 0.92);
        toBox_.translate(0, -0.54);
    }

    void paint() const {
        using Occupant = SiteSymbols::Occupant;
        const Occupant occupant = symbols_.occupant;
        if (occupant == Occupant::Tooth) {
            paintNaturalTooth();
        } else if (occupant == Occupant::Implant) {
            if (symbols_.charting.prosthesis == Prosthesis::Implant)
                fillShape(makeImplantShape(), palette_.treatment);
            else if (const QColor colour = getTreatmentColour(implantFinding); colour.isValid())
                fillShape(makeImplantShape(), colour);
            else
                strokeShape(makeImplantShape(), withAlpha(palette_.ink, 150), 1);
            strokeShape(crown_, withAlpha(palette_.ink, 90), 1);
        } else if (occupant == Occupant::Pontic) {
            fillShape(crown_, palette_.treatment);
        } else {
            const bool isNoneFound = occupant == Occupant::NoneFound;
            for (const QPainterPath* shape : {&crown_, &root_})
                strokeShape(*shape, withAlpha(palette_.ink, isNoneFound ? 150 : 50), 1,
                            isNoneFound ? Qt::DotLine : Qt::SolidLine);
        }
        if (occupant == Occupant::Missing || occupant == Occupant::Pontic) {
            const double top = occupant == Occupant::Pontic ? 0.52 : 0.2;
            strokeLine({-0.3, top}, {0.3, 0.85}, palette_.ink, 1.6);
            strokeLine({0.3, top}, {-0.3, 0.85}, palette_.ink, 1.6);
        }
        paintTreatment();
        paintDisease();
    }

private:
    QColor getDiseaseColour(const char* condition) const {
        return getSymbolColour(symbols_, condition, palette_.disease);
    }
    QColor getTreatmentColour(const char* condition) const {
        return getSymbolColour(symbols_, condition, palette_.treatment);
    }

    void fillShape(const QPainterPath& shape, const QColor& colour) const {
        if (colour.isValid())
            painter_.fillPath(toBox_.map(shape), colour);
    }
    void strokeShape(const QPainterPath& shape, const QColor& colour, double weight,
                     Qt::PenStyle style = Qt::SolidLine) const {
        if (colour.isValid())
            painter_.strokePath(toBox_.map(shape),
                                QPen(colour, lineWidth_ * weight, style, Qt::RoundCap, Qt::RoundJoin));
    }
    void strokeLine(QPointF from, QPointF to, const QColor& colour, double weight) const {
        QPainterPath line(from);
        line.lineTo(to);
        strokeShape(line, colour, weight);
    }
    /// The x coordinates of the root canals.
    std::vector<double> getCanalOffsets() const {
        return isMolarSite(symbols_.site) ? std::vector{-half_ * 0.48, half_ * 0.48} : std::vector{0.0};
    }

    void paintNaturalTooth() const {
        const QColor fragmentColour = getDiseaseColour("root_fragment");
        fillShape(root_, fragmentColour.isValid() ? fragmentColour : withAlpha(palette_.ink, 18));
        strokeShape(root_, withAlpha(palette_.ink, 190), 1);
        if (fragmentColour.isValid())
            return;
        fillShape(crown_, withAlpha(palette_.ink, 30));
        strokeShape(crown_, withAlpha(palette_.ink, 190), 1);
    }

    /// `spotOffset` moves the central spot mesially, in units of the tooth's half width.
    void paintSurfaces(const SurfaceLesion& lesion, const QColor& colour, double spotOffset) const {
        if (!colour.isValid())
            return;
        const double reach =
            lesion.depth == LesionDepth::Unspecified ? 0.6 : 0.2 + 0.2 * static_cast<int>(lesion.depth);
        QPainterPath area;
        area.setFillRule(Qt::WindingFill);
        if (lesion.surfaces.contains('M'))
            area.addEllipse(QPointF(half_, 0.2), half_ * reach, 0.12);
        if (lesion.surfaces.contains('D'))
            area.addEllipse(QPointF(-half_, 0.2), half_ * reach, 0.12);
        if (lesion.surfaces.contains('O'))
            area.addEllipse(QPointF(0, 0.03), half_ * 0.6, 0.06 + 0.22 * reach);
        if (lesion.surfaces.empty() || lesion.surfaces.contains('B') || lesion.surfaces.contains('L'))
            area.addEllipse(QPointF(spotOffset * half_, 0.24), 0.13, 0.095);
        fillShape(toBox_.inverted().map(toBox_.map(area).intersected(toBox_.map(crown_))), colour);
    }

    void paintTreatment() const {
        fillShape(crown_, getTreatmentColour("extensive_restoration"));
        const QColor crownColour = symbols_.charting.prosthesis == Prosthesis::BridgeAbutment
                                       ? palette_.treatment
                                       : getTreatmentColour(charted::crown);
        if (crownColour.isValid()) {
            fillShape(crown_, withAlpha(crownColour, crownColour.alpha() / 3));
            strokeShape(crown_, crownColour, 2.4);
        }
        paintSurfaces(symbols_.charting.filling, getTreatmentColour(charted::filling),
                      symbols_.findings.contains(charted::caries) ? -0.35 : 0);
        for (const double offset : getCanalOffsets()) {
            strokeLine({offset * 0.8, cervicalLevel + 0.03}, {offset, 0.88}, getTreatmentColour("endodontic_treatment"),
                       2);
            strokeLine({offset * 0.93, 0.7}, {offset, 0.88}, getDiseaseColour("unfilled_root_canal"), 2.2);
        }
        const double postOffset = getCanalOffsets().front() * 0.85;
        QPainterPath post;
        post.addPolygon(QPolygonF{{postOffset - 0.13, 0.24},
                                  {postOffset + 0.13, 0.24},
                                  {postOffset + 0.05, 0.68},
                                  {postOffset - 0.05, 0.68}});
        fillShape(post, getTreatmentColour("metallic_core"));
    }

    void paintDisease() const {
        fillShape(crown_, getDiseaseColour("coronal_destruction"));
        paintSurfaces(symbols_.charting.caries, getDiseaseColour(charted::caries),
                      symbols_.findings.contains(charted::filling) ? 0.35 : 0);
        QPainterPath apexCircle;
        apexCircle.addEllipse(QPointF(0, 0.95), isMolarSite(symbols_.site) ? 0.36 : 0.16, 0.11);
        strokeShape(apexCircle, getDiseaseColour("periapical_rarefaction"), 1.8);
        QPainterPath apexArc({-half_ * 0.85, 0.82});
        apexArc.quadTo(0, 1.25, half_ * 0.85, 0.82);
        strokeShape(apexArc, getDiseaseColour("widened_apical_space"), 1.4);
        QPainterPath follicle;
        follicle.addEllipse(QPointF(0, 0.5), half_ + 0.14, 0.57);
        strokeShape(follicle, getDiseaseColour("included_impacted"), 1.4);
        const ToothCharting& charting = symbols_.charting;
        const bool hasLevels =
            charting.mesialBone != BoneLevel::Unspecified || charting.distalBone != BoneLevel::Unspecified;
        const auto getCrestLevel = [hasLevels](BoneLevel level) {
            return hasLevels ? std::array{0.43, 0.54, 0.7, 0.87}.at(static_cast<std::size_t>(level)) : 0.58;
        };
        strokeLine({-half_ - 0.1, getCrestLevel(charting.distalBone)},
                   {half_ + 0.1, getCrestLevel(charting.mesialBone)}, getDiseaseColour(charted::boneLoss), 1.8);
    }

    QPainter& painter_;
    const SiteSymbols& symbols_;
    const SymbolPalette& palette_;
    QPainterPath crown_;
    QPainterPath root_;
    double half_;
    double width_;
    double lineWidth_;
    QTransform toBox_;
};

} // namespace

SymbolPalette::SymbolPalette(const QColor& inkColour)
    : ink(inkColour), disease(inkColour.lightness() < 128 ? 0xD32F2F : 0xFF6659),
      treatment(inkColour.lightness() < 128 ? 0x1565C0 : 0x5AA2FF) {}

bool hasChartSymbol(std::string_view condition) {
    constexpr std::array<std::string_view, 14> conditions = {implantFinding,
                                                             "caries",
                                                             "filling",
                                                             "crown",
                                                             "bone_loss",
                                                             "endodontic_treatment",
                                                             "coronal_destruction",
                                                             "included_impacted",
                                                             "periapical_rarefaction",
                                                             "unfilled_root_canal",
                                                             "metallic_core",
                                                             "root_fragment",
                                                             "widened_apical_space",
                                                             "extensive_restoration"};
    return std::ranges::contains(conditions, condition);
}

void paintToothSymbols(QPainter& painter, const SiteSymbols& symbols, const QRectF& box, const SymbolPalette& palette) {
    ToothSymbolPainter(painter, symbols, box, palette).paint();
}

void paintSurfaceDiagram(QPainter& painter, const SiteSymbols& symbols, const QRectF& box,
                         const SymbolPalette& palette) {
    QTransform toBox;
    toBox.translate(box.center().x(), box.center().y());
    toBox.scale((fdi::isPatientRight(symbols.site) ? 1 : -1) * box.width() / 2,
                (fdi::isUpper(symbols.site) ? -1 : 1) * box.height() / 2);
    constexpr double inner = 0.42;
    const QPolygonF mesial{{1, -1}, {1, 1}, {inner, inner}, {inner, -inner}};
    const std::array<QPolygonF, 5> surfaces = {
        mesial, QPolygonF(QRectF(-inner, -inner, 2 * inner, 2 * inner)), QTransform().rotate(180).map(mesial),
        QTransform().rotate(90).map(mesial), QTransform().rotate(-90).map(mesial)};
    painter.setPen(QPen(withAlpha(palette.ink, symbols.occupant == SiteSymbols::Occupant::Tooth ? 130 : 35),
                        std::max(0.7, box.width() / 30)));
    for (std::size_t index = 0; index < surfaces.size(); ++index) {
        const char letter = surfaceLetters[index];
        const QColor colour = symbols.charting.caries.surfaces.contains(letter)
                                  ? getSymbolColour(symbols, charted::caries, palette.disease)
                              : symbols.charting.filling.surfaces.contains(letter)
                                  ? getSymbolColour(symbols, charted::filling, palette.treatment)
                                  : QColor();
        painter.setBrush(colour.isValid() ? QBrush(colour) : QBrush());
        painter.drawPolygon(toBox.map(surfaces.at(index)));
    }
}

} // namespace pantomo
