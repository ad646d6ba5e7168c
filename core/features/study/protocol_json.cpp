#include "core/features/study/protocol_json.h"

#include "core/base/ids.h"
#include "core/base/json_values.h"
#include "core/domain/stored_text.h"
#include "core/features/study/study_events.h"
#include "core/project/storage/migrations/legacy_study_text.h"

#include <nlohmann/json.hpp>

namespace pantomo {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 2;

// Each type's fields are listed once, in a fields() that is run with a Writer or with a Reader.

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

template <class T>
Json write(T& value);
template <class T>
void read(const Json& json, T& value);

struct Writer {
    Json json = Json::object();

    template <class T>
    void operator()(const char* key, T& value) {
        json[key] = write(value);
    }
    template <class Enum>
    void operator()(const char* key, Enum& value, const std::vector<std::string>& ids) {
        json[key] = idOf(value, ids);
    }
};

struct Reader {
    Json unread;

    template <class T>
    void operator()(const char* key, T& value) {
        try {
            if (unread.contains(key))
                read(unread[key], value);
        } catch (const std::exception& error) {
            throw Error("'%1': %2", key, error.what());
        }
        unread.erase(key);
    }
    template <class Enum>
    void operator()(const char* key, Enum& value, const std::vector<std::string>& ids) {
        std::string id = idOf(value, ids);
        (*this)(key, id);
        value = fromId<Enum>(id, ids);
    }
};

template <class Field>
constexpr bool isWriter = std::is_same_v<std::remove_cvref_t<Field>, Writer>;

/// Written only if it differs from the type's zero value, so that a reader's file names no unused feature.
template <class T>
void visitOptional(auto& field, const char* key, T& value) {
    if (!isWriter<decltype(field)> || value != T())
        field(key, value);
}

/// "text" is English, for people and scripts. Format 1 has only that, so its sentences are converted.
void visitEvent(Writer& writer, LogEvent& event) {
    const InLanguage english;
    writer.json["text"] = describeStudyEvent(event);
    writer.json["event"] = Json::parse(encodeEvent(event));
}

void visitEvent(Reader& reader, LogEvent& event) {
    std::string text;
    reader("text", text);
    event =
        reader.unread.contains("event") ? decodeEvent(reader.unread["event"].dump()) : v2::parseLegacyStudyText(text);
    reader.unread.erase("event");
}

void fields(auto& field, LogEvent& event) {
    visitEvent(field, event);
}

void fields(auto& field, StudyCondition& condition) {
    Condition stored = storedCondition(condition);
    field("id", stored.id);
    field("name", stored.name);
    field("definition", stored.definition);
    field("key", stored.key);
    visitOptional(field, "grades", stored.grades);
    static_cast<Condition&>(condition) = shownCondition(stored);
    visitOptional(field, "experimental", condition.experimental);
}

void fields(auto& field, ModelThreshold& threshold) {
    field("model", threshold.model);
    field("condition", threshold.condition);
    field("value", threshold.value);
}

void fields(auto& field, Arm& arm) {
    field("name", arm.name);
    field("aid_model", arm.aidModel);
    field("instruction", arm.instruction);
}

void fields(auto& field, Exclusion& exclusion) {
    field("reader", exclusion.reader);
    field("reason", exclusion.reason);
    field("automatic", exclusion.isAutomatic);
}

void fields(auto& field, StudyConduct& conduct) {
    field("patients", conduct.patientCount);
    field("radiographs", conduct.radiographCount);
    field("training_radiographs", conduct.trainingRadiographCount);
    field("blind_adjudications", conduct.blindAdjudicationCount);
    field("unblinded_adjudications", conduct.unblindedAdjudicationCount);
    field("outside_adjudicators", conduct.outsideAdjudicatorCount);
    field("shortest_washout_days", conduct.shortestWashoutDays);
    field("exclusions", conduct.exclusions);
    visitOptional(field, "radiographs_without_patient_id", conduct.anonymousRadiographCount);
    visitOptional(field, "imported_readers", conduct.importedReaderCount);
    visitOptional(field, "fully_imported", conduct.isFullyImported);
    visitOptional(field, "unverified_washouts", conduct.unverifiedWashoutCount);
}

void fields(auto& field, Sampling& sampling) {
    field("method", sampling.method, samplingMethodIds());
    field("true_positives", sampling.truePositives);
    field("false_positives", sampling.falsePositives);
    field("false_negatives", sampling.falseNegatives);
    field("random_cases", sampling.randomCases);
    field("per_condition", sampling.perCondition);
    field("without_findings", sampling.withoutFindings);
    field("split", sampling.split);
    field("labels", sampling.labels, labelChoiceIds());
    field("include_training", sampling.includesTraining);
}

void fields(auto& field, ReaderView& view) {
    field("tooth_number", view.toothNumber);
    field("guide", view.guide);
    visitOptional(field, "whole_image", view.wholeImage);
}

void fields(auto& field, PrimaryComparison& primary) {
    field("first", primary.first, groupIds());
    field("second", primary.second, groupIds());
    field("against", primary.standard, standardIds());
    field("margin", primary.margin);
    field("first_name", primary.firstName);
    field("second_name", primary.secondName);
    field("metric", primary.metric, getMetricIds());
}

void fields(auto& field, AnalysisPlan& plan) {
    field("ties", plan.ties, tieRuleIds());
    field("quorum", plan.quorum);
    field("kappa_group", plan.kappaGroup, groupIds());
    field("primary", plan.primary);
    field("resamples", plan.resamples);
    field("seed", plan.seed);
    field("readers", plan.readers, getReaderEffectIds());
}

void fields(auto& field, LogEntry& entry) {
    field("time", entry.time);
    field("kind", entry.kind, logKindIds());
    visitEvent(field, entry.event);
}

void fields(auto& field, ProtocolFile& file) {
    int version = formatVersion;
    field("pantomo_protocol", version);
    if (version > formatVersion)
        throw Error("a newer Pantomo wrote this (format %1; this one reads up to %2)", version, formatVersion);
    Protocol& protocol = file.protocol;
    field("name", protocol.name);
    field("synthetic", protocol.synthetic);
    field("conditions", protocol.conditions);
    field("models", protocol.models);
    field("sampling", protocol.sampling);
    field("shortfalls", protocol.shortfalls);
    field("notes", protocol.notes);
    field("thresholds", protocol.thresholds);
    field("training_radiographs", protocol.trainingRadiographCount);
    field("case_unit", protocol.caseUnit, getCaseUnitIds());
    field("confidence_levels", protocol.confidenceLevels);
    field("arms", protocol.arms);
    field("washout_days", protocol.washoutDays);
    field("experts_read_arms", protocol.expertsReadArms);
    field("minimum_completion", protocol.minimumCompletion);
    field("automatic_quorum", protocol.hasAutomaticQuorum);
    field("repeats", protocol.repeats);
    field("practice", protocol.practice);
    field("readers_see", protocol.view);
    field("analysis", protocol.plan);
    field("frozen", file.history.frozen);
    field("closed", file.history.closed);
    field("record", file.history.record);
    field("log", file.history.log);
}

void fields(auto& field, Brief& brief) {
    field("study", brief.study);
    field("reader", brief.reader);
    field("conditions", brief.conditions);
    field("readers_see", brief.view);
    field("synthetic", brief.synthetic);
    visitOptional(field, "confidence_levels", brief.confidenceLevels);
    field("case_unit", brief.caseUnit, getCaseUnitIds());
    visitOptional(field, "arm", brief.arm);
    visitOptional(field, "instruction", brief.instruction);
    visitOptional(field, "aid_model", brief.aidModel);
    field("session", brief.session);
    field("session_count", brief.sessionCount);
    visitOptional(field, "opens_at", brief.opensAt);
}

template <class T>
Json write(T& value) {
    if constexpr (Plain<T>) {
        return value;
    } else if constexpr (requires { value.has_value(); }) {
        return value ? write(*value) : Json();
    } else if constexpr (std::ranges::range<T>) {
        Json list = Json::array();
        for (auto& element : value)
            list.push_back(write(element));
        return list;
    } else {
        Writer writer;
        fields(writer, value);
        return writer.json;
    }
}

template <class T>
void read(const Json& json, T& value) {
    const auto expect = [&](bool right) {
        if (!right)
            throw Error("%1 is the wrong kind of value", json.is_primitive() ? json.dump() : json.type_name());
    };
    if constexpr (Plain<T>) {
        expect(json.is_number() ? Json(value).is_number() : json.type() == Json(value).type());
        if constexpr (std::is_integral_v<T>)
            expect(!json.is_number_float() || std::abs(json.get<double>()) <= INT32_MAX);
        if constexpr (std::is_unsigned_v<T>)
            expect(!json.is_number() || json >= 0);
        json.get_to(value);
        expect(json == Json(value)); // not rounded or cut
    } else if constexpr (requires { value.has_value(); }) {
        if (!json.is_null())
            read(json, value.emplace());
    } else if constexpr (std::ranges::range<T>) {
        expect(json.is_array());
        for (const Json& element : json)
            read(element, value.emplace_back());
    } else {
        expect(json.is_object());
        Reader reader{json};
        fields(reader, value);
        if (!reader.unread.empty())
            throw Error("the key '%1' is unknown", reader.unread.begin().key());
    }
}

/// Rewrites a protocol of format 1, which had one reader "Model", no minimum completion and shortfalls as sentences.
void upgradeProtocol(Json& json) {
    if (!json.is_object() || json.value("pantomo_protocol", Json(1)) != 1)
        return;
    json.emplace("minimum_completion", 0);
    json.emplace("automatic_quorum", false);
    if (json.contains("shortfalls") && json["shortfalls"].is_array())
        for (Json& shortfall : json["shortfalls"])
            if (shortfall.is_string())
                shortfall = Json{{"text", shortfall}};
    if (!json.contains("conditions") || !json["conditions"].is_array())
        return;
    Json thresholds = Json::array();
    for (Json& condition : json["conditions"]) {
        if (!condition.is_object())
            continue;
        for (const Json& value : condition.value("thresholds", Json::array()))
            thresholds.push_back(
                {{"model", "Model"}, {"condition", condition.value("id", Json(""))}, {"value", value}});
        condition.erase("thresholds");
    }
    json.emplace("thresholds", std::move(thresholds));
}

template <class T>
T parse(std::string_view text, std::string_view origin) {
    try {
        T value;
        Json parsed = json::parseText<Json>(text);
        if constexpr (std::is_same_v<T, ProtocolFile>)
            upgradeProtocol(parsed);
        read(parsed, value);
        return value;
    } catch (const std::exception& error) {
        throw Error("%1: %2", origin, error.what());
    }
}

template <class T>
std::string dump(T value) {
    return write(value).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string protocolJson(const Protocol& protocol, const StudyHistory& history) {
    return dump(ProtocolFile{protocol, history});
}

ProtocolFile parseProtocol(std::string_view json, std::string_view origin) {
    return parse<ProtocolFile>(json, origin);
}

ProtocolFile readProtocol(const Path& file) {
    return parseProtocol(readFile(file, 64 * mebibyte), toUtf8(file));
}

Brief makeBrief(const Protocol& protocol, std::string reader) {
    Brief brief{protocol.name,      std::move(reader),         protocol.conditions, protocol.view,
                protocol.synthetic, protocol.confidenceLevels, protocol.caseUnit};
    for (StudyCondition& condition : brief.conditions)
        condition.experimental = false;
    return brief;
}

std::string briefJson(const Brief& brief) {
    return dump(brief);
}

Brief parseBrief(std::string_view json, std::string_view origin) {
    return parse<Brief>(json, origin);
}

} // namespace pantomo
