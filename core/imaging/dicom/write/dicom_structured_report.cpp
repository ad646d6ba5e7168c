#include "core/domain/tooth_id.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/write/dicom_source.h"
#include "core/imaging/dicom/write/dicom_values.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcuid.h>

namespace pantomo {
namespace {

struct ConceptName {
    const char* value;
    const char* scheme;
    const char* meaning;
};

DcmItem& addContentItem(DcmItem& parent, const char* relationship, const char* valueType, const ConceptName& name) {
    DcmItem& item = dicom::addItem(parent, DCM_ContentSequence);
    dicom::put(item, {{DCM_RelationshipType, relationship}, {DCM_ValueType, valueType}});
    dicom::addCode(item, DCM_ConceptNameCodeSequence, name.value, name.scheme, name.meaning);
    return item;
}

DcmItem& addSection(DcmItem& root, const ConceptName& heading) {
    DcmItem& section = addContentItem(root, "CONTAINS", "CONTAINER", heading);
    dicom::put(section, {{DCM_ContinuityOfContent, "SEPARATE"}});
    return section;
}

DcmItem& addTextItem(DcmItem& section, const ConceptName& name, std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }, ' ');
    DcmItem& item = addContentItem(section, "CONTAINS", "TEXT", name);
    dicom::put(item, {{DCM_TextValue, text}});
    return item;
}

/// Adds nothing if all `texts` are empty.
void addTextSection(DcmItem& root, const ConceptName& heading, const ConceptName& name,
                    std::vector<std::string> texts) {
    std::erase(texts, std::string());
    if (texts.empty())
        return;
    DcmItem& section = addSection(root, heading);
    for (const std::string& text : texts)
        addTextItem(section, name, text);
}

} // namespace

std::string DicomSource::createStructuredReport(const StructuredReport& report, const ObjectRevision& revision) const {
    DcmDataset& image = *image_->getDataset();
    const auto object = createObject({UID_BasicTextSRStorage, "SR", "Findings", "902"}, revision);
    DcmDataset& data = *object->getDataset();
    const bool isVerified = !report.signatures.empty();
    dicom::put(data, {{DCM_ValueType, "CONTAINER"},
                      {DCM_ContinuityOfContent, "SEPARATE"},
                      {DCM_CompletionFlag, isVerified ? "COMPLETE" : "PARTIAL"},
                      {DCM_VerificationFlag, isVerified ? "VERIFIED" : "UNVERIFIED"},
                      {DCM_PreliminaryFlag, isVerified ? "FINAL" : "PRELIMINARY"}});
    dicom::addCode(data, DCM_ConceptNameCodeSequence, "18748-4", "LN", "Diagnostic Imaging Report");
    data.insertEmptyElement(DCM_ReferencedPerformedProcedureStepSequence);
    data.insertEmptyElement(DCM_PerformedProcedureCodeSequence);
    for (const StructuredReport::Signature& signature : report.signatures) {
        DcmItem& observer = dicom::addItem(data, DCM_VerifyingObserverSequence);
        dicom::put(observer,
                   {{DCM_VerifyingObserverName, dicom::encodePersonName(signature.person)},
                    {DCM_VerifyingOrganization,
                     report.organization.empty() ? "Not stated" : dicom::encodeShortText(report.organization, 64)},
                    {DCM_VerificationDateTime, dicom::encodeDateTime(signature.time)}});
        observer.insertEmptyElement(DCM_VerifyingObserverIdentificationCodeSequence);
    }
    DcmItem& study = dicom::addItem(data, DCM_CurrentRequestedProcedureEvidenceSequence);
    DcmItem& series = dicom::addItem(study, DCM_ReferencedSeriesSequence);
    dicom::put(study, {{DCM_StudyInstanceUID, dicom::text(image, DCM_StudyInstanceUID)}});
    dicom::put(series, {{DCM_SeriesInstanceUID, dicom::text(image, DCM_SeriesInstanceUID)}});
    refer(dicom::addItem(series, DCM_ReferencedSOPSequence));

    constexpr ConceptName commentName{"121106", "DCM", "Comment"};
    DcmItem& findings = addSection(data, {"59776-5", "LN", "Findings"});
    for (const std::string& comment : report.comments)
        addTextItem(findings, commentName, comment);
    for (const auto& [tooth, text] : report.findings) {
        DcmItem& finding = addTextItem(findings, {"121071", "DCM", "Finding"}, text);
        if (tooth != 0)
            dicom::addToothCode(
                addContentItem(finding, "HAS CONCEPT MOD", "CODE", {"363698007", "SCT", "Finding Site"}),
                DCM_ConceptCodeSequence, siteOf(tooth));
    }
    refer(
        dicom::addItem(addContentItem(findings, "CONTAINS", "IMAGE", {"121080", "DCM", "Best illustration of finding"}),
                       DCM_ReferencedSOPSequence));
    addTextSection(data, {"19005-8", "LN", "Impressions"}, {"121073", "DCM", "Impression"}, {report.impression});
    addTextSection(data, {"18783-1", "LN", "Recommendations"}, {"121075", "DCM", "Recommendation"},
                   {report.recommendations});
    addTextSection(data, {"55107-7", "LN", "Addendum"}, commentName, report.addenda);
    return dicom::serialise(*object);
}

} // namespace pantomo
