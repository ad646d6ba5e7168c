#pragma once

#include "core/features/study/protocol.h"
#include "core/project/storage/study_records.h"

namespace pantomo {

struct Exclusion {
    std::string reader;
    std::string reason;
    bool isAutomatic = false; ///< by Protocol::minimumCompletion, not by the coordinator
};

/// What the methods paragraph reports beyond the ratings, counted from the study's record.
struct StudyConduct {
    int patientCount = 0; ///< these two are of the scored cases, and 0 if unknown
    int radiographCount = 0;
    int trainingRadiographCount = 0;
    int blindAdjudicationCount = 0;     ///< decisions in force
    int unblindedAdjudicationCount = 0; ///< decisions in force that were made in format 1, with the model in view
    int outsideAdjudicatorCount = 0;
    std::optional<int> shortestWashoutDays; ///< empty until a reader has begun a second session
    std::vector<Exclusion> exclusions;
    int anonymousRadiographCount = 0; ///< without a patient id; each counts as one patient
    int importedReaderCount = 0;      ///< with answers from a ratings table
    bool isFullyImported = false;     ///< no reader has answered in Pantomo
    int unverifiedWashoutCount = 0;   ///< readers of several arms with imported answers, whose dates are unknown
};

/// What has happened to a study since it was made. The times are UTC, and empty until then.
struct StudyHistory {
    std::string frozen;
    std::string closed;
    std::vector<LogEntry> log;
    StudyConduct record;
};

struct ProtocolFile {
    Protocol protocol;
    StudyHistory history;
};

std::string protocolJson(const Protocol& protocol, const StudyHistory& history = {});

/// What is left out keeps its default. Throws Error with `origin` and the cause, also for a key that it does not know.
ProtocolFile parseProtocol(std::string_view json, std::string_view origin);
ProtocolFile readProtocol(const Path& file);

/// All that a reader is told about a study.
struct Brief {
    std::string study;
    std::string reader;
    std::vector<StudyCondition> conditions;
    ReaderView view;
    bool synthetic = false;
    int confidenceLevels = 0;
    CaseUnit caseUnit = CaseUnit::Tooth;
    std::string arm; ///< these three describe the current session, and are empty without arms or during a washout
    std::string instruction;
    std::string aidModel;
    int session = 0; ///< from 0
    int sessionCount = 1;
    std::string opensAt; ///< as Session::opensAt
};

/// The part of `protocol` that every reader may know, with no session filled in.
Brief makeBrief(const Protocol& protocol, std::string reader);

std::string briefJson(const Brief& brief);
Brief parseBrief(std::string_view json, std::string_view origin);

} // namespace pantomo
