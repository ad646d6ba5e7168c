#include "core/imaging/dicom/network/dicom_client.h"

#include "core/imaging/dicom/network/association.h"
#include "core/imaging/dicom/read/dicom_file.h"
#include "core/imaging/dicom/read/dicom_header.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmnet/diutil.h>
#include <format>

namespace pantomo {
namespace {

using dicom::requireSuccess;

struct ProposedContext {
    const char* sopClass;
    std::vector<const char*> syntaxes = {UID_LittleEndianExplicitTransferSyntax,
                                         UID_LittleEndianImplicitTransferSyntax};
    T_ASC_SC_ROLE role = ASC_SC_ROLE_DEFAULT;
};

template <class Request>
void fillRequest(Request& request, const char* sopClass) {
    request.MessageID = 1;
    request.Priority = DIMSE_PRIORITY_MEDIUM;
    request.DataSetType = DIMSE_DATASET_PRESENT;
    OFStandard::strlcpy(request.AffectedSOPClassUID, sopClass, sizeof request.AffectedSOPClassUID);
}

std::string formatStatus(Uint16 status) {
    return std::format("0x{:04X}", status);
}

std::string formatNamePattern(std::string_view name) {
    std::string pattern;
    for (const char character : name)
        if (!std::string_view(" ,*\\").contains(character))
            pattern += character;
        else if (!pattern.ends_with('*'))
            pattern += '*';
    return pattern.empty() || pattern.ends_with('*') ? pattern : pattern + '*';
}

std::string formatDateRange(std::string first, std::string last) {
    std::erase(first, '-');
    std::erase(last, '-');
    return first == last ? first : first + '-' + last;
}

} // namespace

/// One association on which one request is made.
class DicomClient::Session : public dicom::Association {
public:
    Session(const DicomClient& client, std::vector<ProposedContext> contexts)
        : Association(client.local_, NET_REQUESTOR, client.peer_.usesTls, client.stop_), client_(client) {
        constexpr int maxConnectSeconds = 5;
        const DicomPeer& peer = client.peer_;
        const int timeout = client.local_.timeoutSeconds;
        const std::string address = std::format("{}:{}", peer.host, peer.port);
        T_ASC_Parameters* parameters = nullptr;
        requireSuccess(
            ASC_createAssociationParameters(&parameters, ASC_MAXIMUMPDUSIZE, std::min(timeout, maxConnectSeconds)));
        ASC_setAPTitles(parameters, client.local_.aeTitle.c_str(), peer.aeTitle.c_str(), nullptr);
        ASC_setPresentationAddresses(parameters, "", address.c_str());
        ASC_setTransportLayerType(parameters, peer.usesTls);
        for (int id = -1; auto& [sopClass, syntaxes, role] : contexts)
            ASC_addPresentationContext(parameters, id += 2, sopClass, syntaxes.data(),
                                       static_cast<int>(syntaxes.size()), role);
        const OFCondition outcome =
            ASC_requestAssociation(network, parameters, &handle, nullptr, nullptr, DUL_NOBLOCK, timeout);
        if (handle == nullptr)
            ASC_destroyAssociationParameters(&parameters);
        if (outcome == DUL_ASSOCIATIONREJECTED)
            throw Error("%1 at %2 rejected the connection; check both AE titles, and that it lists this computer",
                        peer.aeTitle, address);
        if (outcome.bad() && outcome != NET_EC_NoAcceptablePresentationContexts) {
            const std::string_view text = outcome.text();
            if (text.contains("TCP Initialization Error")) // DCMTK appends a stale errno to this
                throw Error("%1 at %2 cannot be reached; check the host and port, and that it is running", peer.aeTitle,
                            address);
            throw Error("%1 at %2 cannot be reached (%3)", peer.aeTitle, address, text.substr(text.rfind('\n') + 1));
        }
        verifyPeerCertificate(peer);
    }

    void sendRequest(const char* sopClass, T_DIMSE_Message& request, DcmDataset* data) {
        const T_ASC_PresentationContextID context = ASC_findAcceptedPresentationContextID(handle, sopClass);
        if (context == 0)
            throw ObjectRefusedError("%1 does not offer the DICOM service %2", client_.peer_.aeTitle,
                                     dcmFindNameOfUID(sopClass, sopClass));
        requireSuccess(DIMSE_sendMessageUsingMemoryData(handle, context, &request, nullptr, data, nullptr, nullptr));
    }

    T_DIMSE_Message receiveMessage() {
        const int timeout = client_.local_.timeoutSeconds;
        for (int elapsedSeconds = 0; !ASC_dataWaiting(handle, 1); client_.progress_(0, 0))
            if (++elapsedSeconds >= timeout)
                throw Error("%1 did not answer within %2 seconds", client_.peer_.aeTitle, timeout);
        T_DIMSE_Message response = dicom::createMessage();
        DcmDataset* statusDetail = nullptr;
        const OFCondition outcome =
            DIMSE_receiveCommand(handle, DIMSE_NONBLOCKING, timeout, &lastContext, &response, &statusDetail);
        delete statusDetail;
        requireSuccess(outcome);
        return response;
    }

    void requireCommand(const T_DIMSE_Message& response, T_DIMSE_Command expected) const {
        if (response.CommandField != expected)
            throw Error("%1 sent an unexpected DICOM message", client_.peer_.aeTitle);
    }

    void requireStatus(Uint16 status) const {
        if (status != STATUS_Success && !DICOM_WARNING_STATUS(status))
            throw ObjectRefusedError("%1 refused the request with the DICOM status %2", client_.peer_.aeTitle,
                                     formatStatus(status));
    }

    /// Receives a query's identifier, which is small, and converts its text to UTF-8.
    void receiveIdentifier(DcmDataset& identifier) {
        DcmDataset* target = &identifier;
        const auto checkSize = [](void*, unsigned long byteCount) {
            if (byteCount > mebibyte)
                throw Error("the object exceeds the limit of %1 MiB", 1);
        };
        requireSuccess(DIMSE_receiveDataSetInMemory(handle, DIMSE_NONBLOCKING, client_.local_.timeoutSeconds,
                                                    &lastContext, &target, checkSize, nullptr));
        dicom::convertTextToUtf8(identifier);
    }

    static void runQuery(const DicomClient& client, DcmDataset& keys, const std::function<void(DcmDataset&)>& onMatch) {
        constexpr const char* model = UID_FINDStudyRootQueryRetrieveInformationModel;
        Session session(client, {{model}});
        T_DIMSE_Message request = dicom::createMessage(DIMSE_C_FIND_RQ);
        fillRequest(request.msg.CFindRQ, model);
        session.sendRequest(model, request, &keys);
        for (std::size_t matchCount = 0;; client.progress_(0, 0)) {
            const T_DIMSE_Message response = session.receiveMessage();
            session.requireCommand(response, DIMSE_C_FIND_RSP);
            if (!DICOM_PENDING_STATUS(response.msg.CFindRSP.DimseStatus)) {
                session.requireStatus(response.msg.CFindRSP.DimseStatus);
                return session.release();
            }
            if (++matchCount > maxMatchCount)
                throw Error("there are more than %1 matches; narrow the search", maxMatchCount);
            DcmDataset match;
            session.receiveIdentifier(match);
            onMatch(match);
        }
    }

    /// For a C-GET or C-MOVE response. Returns the number of objects once the retrieval is complete.
    template <class Response>
    std::optional<int> handleRetrieveResponse(const Response& response) {
        if (DcmDataset failedInstances; response.DataSetType != DIMSE_DATASET_NULL)
            receiveIdentifier(failedInstances);
        if (DICOM_PENDING_STATUS(response.DimseStatus))
            return std::nullopt;
        if (response.DimseStatus == STATUS_MOVE_Refused_MoveDestinationUnknown)
            throw Error("%1 does not list this computer's AE title %2 as a destination", client_.peer_.aeTitle,
                        client_.local_.aeTitle);
        requireStatus(response.DimseStatus);
        if (response.NumberOfFailedSubOperations > 0)
            throw Error("%1 failed to send some objects: %2", client_.peer_.aeTitle,
                        response.NumberOfFailedSubOperations);
        release();
        return response.NumberOfCompletedSubOperations + response.NumberOfWarningSubOperations;
    }

    /// The work is done by now, so a failure to release changes nothing.
    void release() { ASC_releaseAssociation(handle); }

    T_ASC_PresentationContextID lastContext = 0;

private:
    const DicomClient& client_;
};

DicomClient::DicomClient(LocalNode local, DicomPeer peer, Progress progress, std::stop_token stop)
    : local_(std::move(local)), peer_(std::move(peer)), progress_(std::move(progress)), stop_(std::move(stop)) {
    dicom::prepare();
}

void DicomClient::sendEcho() const {
    Session session(*this, {{UID_VerificationSOPClass}});
    T_DIMSE_Message request = dicom::createMessage(DIMSE_C_ECHO_RQ);
    request.msg.CEchoRQ = {1, UID_VerificationSOPClass, DIMSE_DATASET_NULL};
    session.sendRequest(UID_VerificationSOPClass, request, nullptr);
    const T_DIMSE_Message response = session.receiveMessage();
    session.requireCommand(response, DIMSE_C_ECHO_RSP);
    session.requireStatus(response.msg.CEchoRSP.DimseStatus);
    session.release();
}

std::vector<RemoteStudy> DicomClient::findStudies(const StudyQuery& query) const {
    DcmDataset keys;
    dicom::put(keys, {{DCM_QueryRetrieveLevel, "STUDY"},
                      {DCM_PatientID, query.patientId},
                      {DCM_PatientName, formatNamePattern(query.patientName)},
                      {DCM_AccessionNumber, query.accessionNumber},
                      {DCM_StudyDate, formatDateRange(query.firstDate, query.lastDate)},
                      {DCM_StudyInstanceUID, query.studyUid}});
    for (const DcmTagKey& tag :
         {DCM_IssuerOfPatientID, DCM_PatientBirthDate, DCM_PatientSex, DCM_ModalitiesInStudy, DCM_StudyDescription})
        keys.insertEmptyElement(tag);
    if (keys.containsExtendedCharacters())
        dicom::put(keys, {{DCM_SpecificCharacterSet, "ISO_IR 192"}});
    std::vector<RemoteStudy> studies;
    Session::runQuery(*this, keys, [&](DcmDataset& match) {
        std::string modalities = dicom::text(match, DCM_ModalitiesInStudy);
        std::ranges::replace(modalities, '\\', ' ');
        studies.push_back({dicom::text(match, DCM_StudyInstanceUID), dicom::readExposure(match), modalities,
                           dicom::text(match, DCM_StudyDescription)});
    });
    std::ranges::stable_sort(studies, std::greater(), [](const RemoteStudy& study) { return study.exposure.date; });
    return studies;
}

std::vector<RemoteSeries> DicomClient::findSeries(const std::string& studyUid) const {
    DcmDataset keys;
    dicom::put(keys, {{DCM_QueryRetrieveLevel, "SERIES"},
                      {DCM_StudyInstanceUID, studyUid},
                      {DCM_SeriesInstanceUID, ""},
                      {DCM_Modality, ""}});
    std::vector<RemoteSeries> series;
    Session::runQuery(*this, keys, [&](DcmDataset& match) {
        series.push_back({dicom::text(match, DCM_SeriesInstanceUID), dicom::text(match, DCM_Modality)});
    });
    return series;
}

int DicomClient::retrieveSeries(const std::string& studyUid, const std::string& seriesUid,
                                const Path& directory) const {
    const char* model =
        peer_.usesMove ? UID_MOVEStudyRootQueryRetrieveInformationModel : UID_GETStudyRootQueryRetrieveInformationModel;
    std::vector<ProposedContext> contexts{{model}};
    T_DIMSE_Message request = dicom::createMessage(peer_.usesMove ? DIMSE_C_MOVE_RQ : DIMSE_C_GET_RQ);
    if (peer_.usesMove) {
        fillRequest(request.msg.CMoveRQ, model);
        OFStandard::strlcpy(request.msg.CMoveRQ.MoveDestination, local_.aeTitle.c_str(), sizeof(DIC_AE));
    } else {
        fillRequest(request.msg.CGetRQ, model);
        // One context for each syntax lets the peer send an image as it is stored.
        for (const char* sopClass : dicom::getRadiographClasses())
            for (const char* syntax : dicom::getReadableSyntaxes())
                contexts.push_back({sopClass, {syntax}, ASC_SC_ROLE_SCP});
        for (const char* sopClass : {UID_BasicTextSRStorage, UID_EncapsulatedPDFStorage, UID_SegmentationStorage})
            contexts.push_back({.sopClass = sopClass, .role = ASC_SC_ROLE_SCP});
    }
    DcmDataset keys;
    dicom::put(
        keys,
        {{DCM_QueryRetrieveLevel, "SERIES"}, {DCM_StudyInstanceUID, studyUid}, {DCM_SeriesInstanceUID, seriesUid}});
    Session session(*this, std::move(contexts));
    session.sendRequest(model, request, &keys);
    for (int receivedCount = 0;;) {
        const T_DIMSE_Message incoming = session.receiveMessage();
        if (incoming.CommandField == DIMSE_C_STORE_RQ && !peer_.usesMove) {
            session.receiveInstance(session.lastContext, incoming.msg.CStoreRQ, directory, peer_.name,
                                    [this] { progress_(0, 0); });
            ++receivedCount;
            continue;
        }
        session.requireCommand(incoming, peer_.usesMove ? DIMSE_C_MOVE_RSP : DIMSE_C_GET_RSP);
        if (const auto count = peer_.usesMove ? session.handleRetrieveResponse(incoming.msg.CMoveRSP)
                                              : session.handleRetrieveResponse(incoming.msg.CGetRSP))
            return peer_.usesMove ? *count : receivedCount;
    }
}

void DicomClient::storeObject(std::string_view bytes) const {
    const auto file = dicom::parse(bytes, dicom::TextEncoding::Unchanged);
    DcmDataset& data = *file->getDataset();
    const std::string sopClass = dicom::text(data, DCM_SOPClassUID);
    const DcmXfer syntax(data.getOriginalXfer());
    std::vector<ProposedContext> contexts{{sopClass.c_str()}};
    if (syntax.isPixelDataCompressed())
        contexts.insert(contexts.begin(), {sopClass.c_str(), {syntax.getXferID()}});
    Session session(*this, std::move(contexts));
    T_ASC_PresentationContext compressed{};
    if (syntax.isPixelDataCompressed() &&
        ASC_findAcceptedPresentationContext(session.handle->params, 1, &compressed).bad() &&
        data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad())
        throw ObjectRefusedError("%1 does not offer the DICOM service %2", peer_.aeTitle, syntax.getXferName());
    T_DIMSE_Message request = dicom::createMessage(DIMSE_C_STORE_RQ);
    fillRequest(request.msg.CStoreRQ, sopClass.c_str());
    OFStandard::strlcpy(request.msg.CStoreRQ.AffectedSOPInstanceUID, dicom::text(data, DCM_SOPInstanceUID).c_str(),
                        sizeof(DIC_UI));
    session.sendRequest(sopClass.c_str(), request, &data);
    const T_DIMSE_Message response = session.receiveMessage();
    session.requireCommand(response, DIMSE_C_STORE_RSP);
    constexpr Uint16 duplicateInstanceStatus = 0x0111; // an earlier attempt was stored but not confirmed
    if (response.msg.CStoreRSP.DimseStatus != duplicateInstanceStatus)
        session.requireStatus(response.msg.CStoreRSP.DimseStatus);
    session.release();
}

} // namespace pantomo
