#include "core/features/review/export/dicom_objects.h"

#include "core/base/ids.h"
#include "core/features/review/case_report.h"
#include "core/features/review/report_pdf.h"
#include "core/imaging/dicom/write/dicom_source.h"

namespace pantomo {
namespace {

/// Follows the order of CaseStore::currentOutlines(). Imported teeth count as people's.
OutlineSource findOutlineSource(Project& project, const CaseDocument& document) {
    const Id radiograph = document.record().id;
    const std::vector<Layer> layers = CaseStore(project).layers(radiograph);
    const auto hasLayer = [&](LayerKind kind) { return std::ranges::contains(layers, kind, &Layer::kind); };
    const bool isReviewed = ReviewStore(project).lastToOutline(radiograph).has_value();
    if (hasLayer(LayerKind::ImportedTeeth))
        return {{}, true};
    if (hasLayer(LayerKind::OutsideModel))
        return {"Outside model", isReviewed}; // its name is free text, which this tag cannot hold
    return {hasLayer(LayerKind::Model) ? "Pantomo" : "", isReviewed};
}

StructuredReport convertCaseReport(const CaseReport& report, const CaseDocument& document, std::string organization) {
    StructuredReport converted{.comments = {describeSignature(report)},
                               .impression = report.text.impression,
                               .recommendations = report.text.recommendations,
                               .organization = std::move(organization)};
    converted.comments.append_range(report.cautions);
    for (const std::string& line : report.text.dentition)
        converted.findings.push_back({0, line});
    for (const auto& [tooth, text] : report.text.teeth)
        converted.findings.push_back({tooth, formatToothHeading(tooth, report.notation) + ": " + text});
    for (const std::string& note : report.text.notes)
        converted.findings.push_back({0, note});
    for (const auto& [number, text] : report.text.annotations)
        converted.findings.push_back({0, text});
    for (std::size_t index = 0; index < report.addenda.size(); ++index) {
        std::vector<std::string> lines{describeAddendum(report.addenda[index], index), report.addenda[index].reason};
        for (const auto& [subject, oldValue, newValue] : report.addenda[index].changes)
            lines.push_back(subject + ": " + (oldValue.empty() ? "-" : oldValue) + " → " +
                            (newValue.empty() ? "-" : newValue));
        std::erase(lines, std::string());
        converted.addenda.push_back(joined(lines, "\n"));
    }
    if (document.isVerified())
        for (const Revision& signature : document.getSignatures())
            converted.signatures.push_back({signature.person, signature.created});
    return converted;
}

} // namespace

std::vector<DicomObject> createDicomObjects(Project& project, const CaseDocument& document,
                                            const std::vector<DicomKind>& kinds, Notation notation) {
    const RadiographRecord& record = document.record();
    const DicomSource source(record.file, record.getExposure(), record.digest,
                             project.isSynthetic() ? "synthetic" : "");
    const CaseReport report = buildCaseReport(project, document, notation);
    const auto [letterhead, isNumbered] = loadReportSettings(project);
    ObjectRevision signedTeeth;
    ObjectRevision signedText;
    if (document.isVerified()) {
        const Revision& signature = document.getSignatures().back();
        signedTeeth = {signature.person + '\n' + signature.created + '\n' + std::to_string(signature.id),
                       signature.created};
        // Another language, notation or layout is another document.
        signedText = {joined({signedTeeth.key, message("Findings"), toothLabel(36, notation), letterhead,
                              isNumbered ? "numbered" : ""},
                             "\n"),
                      signature.created};
    }
    std::vector<DicomObject> objects;
    for (const DicomKind kind : kinds) {
        if (kind == DicomKind::Segmentation)
            objects.push_back(
                {"-seg.dcm", source.segmentation(document.isSigned() ? document.getReportedTeeth() : document.teeth(),
                                                 findOutlineSource(project, document), signedTeeth)});
        else if (kind == DicomKind::Pdf)
            objects.push_back({"-report.dcm", source.encapsulatedPdf(reportPdf(project, document, notation),
                                                                     document.isVerified(), signedText)});
        else
            objects.push_back(
                {"-findings.dcm",
                 source.createStructuredReport(
                     convertCaseReport(report, document, letterhead.substr(0, letterhead.find('\n'))), signedText)});
    }
    if (std::string capture = source.capture(); !capture.empty())
        objects.push_back({"-image.dcm", std::move(capture)});
    return objects;
}

} // namespace pantomo
