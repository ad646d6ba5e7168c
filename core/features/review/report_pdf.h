#pragma once

#include "core/features/review/case_report.h"
#include "core/imaging/overlay/findings_overlay.h"

class QPagedPaintDevice;

/// These need a QGuiApplication; any thread may call them. A report identifies the patient.
namespace pantomo {

/// How a project's reports look.
struct ReportSettings {
    std::string letterhead;  ///< lines of plain text; the first is the name of the practice or department
    bool isNumbered = false; ///< findings as in the conditions paper's Table 4, instead of grouped by tooth
};

ReportSettings loadReportSettings(const Project& project);
void saveReportSettings(Project& project, const ReportSettings& settings);

struct CloseUp {
    QImage image;
    std::string caption;
};

/// Everything that the pages show, so that they can be painted again without the project or the image file.
struct ReportContent {
    CaseReport report;
    ReportSettings settings;
    QImage radiograph; ///< without tooth outlines
    QImage chart;
    std::vector<CloseUp> closeUps;
    std::vector<LegendEntry> legend; ///< of the close-ups
};

ReportContent prepareReportContent(Project& project, const CaseDocument& document, Notation notation,
                                   ReportView view = ReportView::Issued);

/// Paints all pages onto a PDF writer or a printer. Throws Error if the device cannot be opened.
void paintReport(const ReportContent& content, QPagedPaintDevice& device);

/// The report as A4 pages. Without a signature it is marked as a draft.
std::string reportPdf(Project& project, const CaseDocument& document, Notation notation);

} // namespace pantomo
