// The part of report_pdf.h that reads the project and renders the images.
#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/case_pictures.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/measurements.h"
#include "core/features/review/report_pdf.h"
#include "core/imaging/crop.h"
#include "core/imaging/overlay/annotation_overlay.h"
#include "core/imaging/overlay/mask_path.h"

#include <QPainter>

namespace pantomo {
namespace {

constexpr const char* letterheadSetting = "report.letterhead";
constexpr const char* reportFormSetting = "report.form";
constexpr int closeUpSide = 480;

QImage wrapGreyImage(const cv::Mat& grey) {
    return {grey.data, grey.cols, grey.rows, static_cast<qsizetype>(grey.step), QImage::Format_Grayscale8};
}

QImage renderCleanRadiograph(const cv::Mat& grey, bool isSynthetic) {
    QImage image = wrapGreyImage(grey)
                       .scaledToWidth(std::clamp(grey.cols, 1200, 2400), Qt::SmoothTransformation)
                       .convertToFormat(QImage::Format_RGB32);
    QPainter painter(&image);
    paintSides(painter, image.rect(), image.width() / 50.0);
    if (isSynthetic)
        paintSyntheticNotice(painter, image.rect(), image.width() / 50.0);
    return image;
}

/// A square image of `area`. `paintOverlay` receives a painter in image coordinates.
QImage renderCloseUp(const cv::Mat& grey, const QRectF& area, const std::function<void(QPainter&)>& paintOverlay) {
    const int side = std::max(8, qRound(std::max(area.width(), area.height())));
    const Box box{qRound(area.center().x()) - side / 2, qRound(area.center().y()) - side / 2, side, side};
    const cv::Mat crop = cutOut(grey, box);
    QImage image = wrapGreyImage(crop)
                       .scaled(closeUpSide, closeUpSide, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                       .convertToFormat(QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(static_cast<double>(closeUpSide) / side, static_cast<double>(closeUpSide) / side);
    painter.translate(-box.x, -box.y);
    paintOverlay(painter);
    return image;
}

void addToothCloseUps(ReportContent& content, const cv::Mat& grey, const Analysis& teeth,
                      const std::vector<Condition>& conditions) {
    const Review& review = content.report.review;
    std::set<std::string> shownConditions;
    for (const auto& [toothNumber, text] : content.report.text.teeth) {
        const Tooth* tooth = findTooth(teeth, toothNumber);
        std::vector<std::string> terms;
        Review toothReview{.fields = review.fields};
        for (const auto& [finding, verdict] : review.verdicts) {
            if (finding.tooth != toothNumber || verdict == Verdict::Absent || isTreatment(finding.condition))
                continue;
            toothReview.verdicts[finding] = verdict;
            const std::string term = getClinicalTerm(finding.condition, conditions);
            terms.push_back(verdict == Verdict::Unsure ? message("possible %1", term) : term);
        }
        if (tooth == nullptr || terms.empty())
            continue;
        FindingsOverlay overlay;
        Analysis single{teeth.width, teeth.height, {}, Caution::None, {*tooth}};
        std::erase_if(single.teeth.front().predictions, [&](const Prediction& prediction) {
            return !toothReview.verdict({toothNumber, prediction.condition});
        });
        toothReview.verdicts[{toothNumber, implantFinding}] = Verdict::Absent; // hides the implant's own outline
        overlay.setFindings(single, toothReview, conditions);
        QRectF area = toRectF(cropArea(tooth->mask.box(), grey.size(), CropContext::More));
        for (const FindingsOverlay::Region& region : overlay.getRegions())
            area |= region.path.boundingRect().adjusted(-8, -8, 8, 8);
        TeethOverlay toothOutline;
        toothOutline.setTeeth(single.teeth, {});
        const auto paintOverlay = [&](QPainter& painter) {
            toothOutline.paintOutlines(painter, {.selected = toothNumber, .isMuted = true});
            overlay.paint(painter, {.opacity = 1, .textSize = 34});
        };
        content.closeUps.push_back({renderCloseUp(grey, area, paintOverlay),
                                    formatToothHeading(toothNumber, content.report.notation) + ": " + joined(terms)});
        for (LegendEntry entry : overlay.getLegend())
            if (shownConditions.insert(entry.condition).second) {
                entry.name = toQt(getClinicalTerm(entry.condition, conditions));
                content.legend.push_back(std::move(entry));
            }
    }
}

void addAnnotationCloseUps(ReportContent& content, const cv::Mat& grey, const std::optional<Spacing>& spacing) {
    for (auto [number, annotation] : readAnnotations(content.report.review)) {
        QPolygonF points;
        for (const ImagePoint& point : annotation.points)
            points.append({point.x, point.y});
        const double margin = std::max(grey.cols / 24.0, QLineF(points.first(), points.last()).length() / 4);
        annotation.finding = {};
        const auto paintOverlay = [&](QPainter& painter) {
            paintAnnotation(painter, annotation, toQt(formatMeasurement(annotation, spacing)), 26);
        };
        content.closeUps.push_back(
            {renderCloseUp(grey, points.boundingRect().adjusted(-margin, -margin, margin, margin), paintOverlay),
             "[" + std::to_string(number) + "] " + content.report.text.annotations.at(number)});
    }
}

} // namespace

ReportSettings loadReportSettings(const Project& project) {
    return {project.setting(letterheadSetting).value_or(""), project.setting(reportFormSetting) == "numbered"};
}

void saveReportSettings(Project& project, const ReportSettings& settings) {
    Transaction transaction(project.database());
    project.setSetting(letterheadSetting, settings.letterhead);
    project.setSetting(reportFormSetting, settings.isNumbered ? "numbered" : "by-tooth");
    transaction.commit();
}

ReportContent prepareReportContent(Project& project, const CaseDocument& document, Notation notation, ReportView view) {
    const Radiograph radiograph = loadRadiograph(document.record().file);
    const cv::Mat grey = applyWindow(radiograph.pixels, firstWindow(radiograph));
    ReportContent content{buildCaseReport(project, document, notation, radiograph.spacing, view),
                          loadReportSettings(project), renderCleanRadiograph(grey, project.isSynthetic())};
    const Review& review = content.report.review;
    Analysis teeth = reviewedTeeth(document.record(), review, {});
    teeth.caution = document.teeth().caution;
    std::erase_if(teeth.teeth, [&review](const Tooth& tooth) {
        return kindOf(tooth.number) == ToothKind::Implant && !review.verdict({tooth.number, implantFinding});
    });
    // A predicted outline only locates a finding that the reader has reported; it never proposes one.
    for (Tooth& tooth : teeth.teeth)
        if (const Tooth* shown = findTooth(document.teeth(), tooth.number);
            shown != nullptr && shown->mask == tooth.mask)
            for (const Prediction& prediction : shown->predictions)
                if (review.verdict({tooth.number, prediction.condition}))
                    tooth.predictions.push_back(prediction);
    content.chart = chartPicture(teeth, review, notation);
    addToothCloseUps(content, grey, teeth, project.conditions());
    addAnnotationCloseUps(content, grey, radiograph.spacing);
    return content;
}

} // namespace pantomo
