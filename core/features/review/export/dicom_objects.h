#pragma once

#include "core/domain/tooth_id.h"
#include "core/features/review/case_document.h"

namespace pantomo {

enum class DicomKind { Segmentation, Pdf, StructuredReport };

struct DicomObject {
    std::string suffix; ///< of its file name, such as "-seg.dcm"
    std::string bytes;
};

/// The objects of `kinds` for `document`, followed by the Secondary Capture that they refer to if there is one. All
/// carry the record's identity. A verified report gives the same UIDs each time. A PDF needs a QGuiApplication.
std::vector<DicomObject> createDicomObjects(Project& project, const CaseDocument& document,
                                            const std::vector<DicomKind>& kinds, Notation notation);

inline std::vector<DicomObject> createDicomObjects(Project& project, const CaseDocument& document, DicomKind kind,
                                                   Notation notation) {
    return createDicomObjects(project, document, std::vector{kind}, notation);
}

} // namespace pantomo
