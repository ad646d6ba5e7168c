#include "core/features/review/export/export_cases.h"

#include "core/base/look_ahead.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/review/export/case_writer.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/imaging/radiograph.h"
#include "core/project/import/pixel_digest.h"
#include "core/project/storage/numbering_doubts.h"
#include "core/project/storage/output_log.h"

#include <QRegularExpression>
#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

/// The source file's stem. An image from a PACS has a generated file name, so its patient id and date are used.
std::string getIdentifiedPrefix(const RadiographRecord& record) {
    static const QRegularExpression receivedName(R"(^\S+ \d{8}-\d{6}\.\d{3}-[0-9a-f]{8}\.dcm$)");
    static const QRegularExpression unsafeCharacter("[^A-Za-z0-9_-]");
    if (record.patient.empty() || !receivedName.match(toQt(record.name)).hasMatch())
        return toUtf8(toPath(record.name).stem());
    return toQt(record.patient).left(64).replace(unsafeCharacter, "_").toStdString() +
           (record.date.empty() ? "" : '-' + record.date);
}

/// A radiograph on its way from the thread that read it, with that thread's connection.
struct OpenCase {
    OpenCase(const Path& projectDirectory, Id radiograph, const CaseExport& request)
        : project(Project::open(projectDirectory)),
          document(project, radiograph, request.reader, CaseDocument::Mode::Export),
          exported{document, document.teeth()} {
        const RadiographRecord& record = document.record();
        const std::string prefix = project.isSynthetic()   ? "synthetic"
                                   : isIdentified(request) ? getIdentifiedPrefix(record)
                                                           : "radiograph";
        exported.stem = prefix + '-' + record.digest.substr(0, digestDigits);
        if (hasUnconfirmedNumbering(project, radiograph))
            exported.analysis.caution = Caution::ContradictingQuadrants;
    }

    Project project;
    CaseDocument document;
    ExportedCase exported;
    std::string skipReason;
};

struct ExportCounts {
    int writtenCount = 0;
    int failedCount = 0;
    int mirroredCount = 0;
    int unconfirmedCount = 0;
    std::map<std::string, int> skippedCountByReason;

    void add(const OpenCase& open) {
        if (!open.skipReason.empty()) {
            ++skippedCountByReason[open.skipReason];
            return;
        }
        ++writtenCount;
        mirroredCount += open.document.record().mirrored ? 1 : 0;
        unconfirmedCount += open.exported.analysis.caution == Caution::ContradictingQuadrants ? 1 : 0;
    }
};

ExportCounts writeCases(Project& project, const CaseExport& request, CaseWriter& writer, const Progress& progress,
                        const Failed& onError) {
    LookAhead<std::unique_ptr<OpenCase>> cases(request.radiographs.size(), [&](std::size_t index) {
        auto open = std::make_unique<OpenCase>(project.folder(), request.radiographs[index], request);
        open->skipReason = writer.getSkipReason(open->exported);
        if (open->skipReason.empty())
            writer.write(open->project, open->exported);
        return open;
    });
    ExportCounts counts;
    for (std::size_t index = 0; index < request.radiographs.size(); ++index) {
        progress(index, request.radiographs.size());
        try {
            const std::unique_ptr<OpenCase> open = cases.next();
            if (open->skipReason.empty())
                writer.add(open->exported);
            counts.add(*open);
        } catch (const std::exception& error) {
            ++counts.failedCount;
            onError(CaseStore(project).radiograph(request.radiographs[index]).name + ": " + error.what());
        }
    }
    return counts;
}

std::string formatExportSummary(const CaseExport& request, const ExportCounts& counts, bool isSynthetic) {
    std::string summary = message("Radiographs written to %1: %2.", request.folder, counts.writtenCount);
    if (isSynthetic)
        summary += ' ' + message("They are synthetic.");
    else if (isIdentified(request))
        summary += ' ' + message("These files identify patients.");
    else if (request.format != ExportFormat::Csv && counts.writtenCount > 0)
        summary += ' ' + message("Names and margins were left out.");
    for (const auto& [reason, count] : counts.skippedCountByReason)
        summary += '\n' + message("Left out: %1 (%2)", count, reason);
    if (counts.mirroredCount > 0)
        summary += '\n' + message("With a caution: %1 (%2)", counts.mirroredCount, mirroredWarning());
    if (counts.unconfirmedCount > 0)
        summary += '\n' + message("With a caution: %1 (%2)", counts.unconfirmedCount,
                                  describe(Caution::ContradictingQuadrants));
    return summary;
}

} // namespace

std::vector<ExportFormatInfo> exportFormats() {
    std::vector<ExportFormatInfo> formats = {
        {ExportFormat::Report, "report", message("Report (PDF)"), true},
        {ExportFormat::Overlay, "overlay", message("Picture with overlays (PNG)"), false},
        {ExportFormat::Csv, "csv", message("Table of teeth (CSV)"), false}};
    for (const auto& [index, format] : std::views::enumerate(AnnotationFormat::getAll()))
        formats.push_back(
            {static_cast<ExportFormat>(index), format->getInfo().id, format->getInfo().exportName, false});
    formats.push_back({ExportFormat::DicomSeg, "dicom-seg", message("DICOM segmentation"), true});
    formats.push_back({ExportFormat::DicomPdf, "dicom-pdf", message("Report as DICOM"), true});
    formats.push_back({ExportFormat::DicomSr, "dicom-sr", message("DICOM structured report"), true});
    return formats;
}

ExportFormatInfo getExportFormatInfo(ExportFormat format) {
    const std::vector<ExportFormatInfo> formats = exportFormats();
    return *std::ranges::find(formats, format, &ExportFormatInfo::format);
}

bool isIdentified(const CaseExport& request) {
    return request.identified || getExportFormatInfo(request.format).clinical;
}

std::string exportCases(Project& project, const CaseExport& request, const Progress& progress, const Failed& onError) {
    if (request.radiographs.empty())
        throw Error("there is no radiograph to export");
    const std::unique_ptr<CaseWriter> writer = makeCaseWriter(project, request);
    recordOutput(project, getExportFormatInfo(request.format).id, request.folder);
    const ExportCounts counts = writeCases(project, request, *writer, progress, onError);
    // If every radiograph failed, the earlier export is worth more than an empty one.
    const std::string warning = counts.writtenCount > 0 || counts.failedCount == 0 ? writer->finish() : std::string();
    progress(request.radiographs.size(), request.radiographs.size());
    return formatExportSummary(request, counts, project.isSynthetic()) + (warning.empty() ? "" : '\n' + warning);
}

} // namespace pantomo
