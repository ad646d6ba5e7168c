#pragma once

#include "core/base/progress.h"
#include "core/domain/tooth_id.h"
#include "core/project/storage/case_store.h"

namespace pantomo {

/// The values from 0 are indexes into AnnotationFormat::getAll(), so a new annotation format needs no name here.
enum class ExportFormat {
    Report = -8,
    Overlay,
    Csv,
    DicomSeg,
    DicomPdf,
    DicomSr,
    LabelMe = 0,
    YoloPolygons,
    YoloBoxes,
    Coco
};

struct ExportFormatInfo {
    ExportFormat format;
    std::string id; ///< on the command line
    std::string name;
    bool clinical; ///< it identifies the patient, always
};

std::vector<ExportFormatInfo> exportFormats();
ExportFormatInfo getExportFormatInfo(ExportFormat format);

struct CaseExport {
    ExportFormat format = ExportFormat::Coco;
    Path folder;
    std::vector<Id> radiographs;
    /// Whose draft is exported for an unsigned radiograph; without one, that of the last person to work on it.
    std::string reader;
    /// Keeps source file names and whole images. Otherwise files are named by content, and images are black beyond the
    /// teeth and their surroundings, since names are often burned into the margin.
    bool identified = false;
    Notation notation = Notation::Fdi;
};

/// Whether the output names patients. Such outputs never share a directory with de-identified ones.
bool isIdentified(const CaseExport& request);

/// A data set or table replaces the directory's earlier one as a whole; pictures, reports and DICOM objects accumulate.
/// Calls `onError` for each radiograph that fails to export, and continues. Returns a summary for the user.
/// Pictures and reports need a QGuiApplication; any thread may call it.
std::string exportCases(Project& project, const CaseExport& request, const Progress& progress, const Failed& onError);

} // namespace pantomo
