#include "core/domain/charting.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

namespace pantomo {
namespace {

constexpr std::string_view chartingKeyPrefix = "tooth/";

std::string makeChartingKey(int tooth, std::string_view attribute) {
    return std::format("{}{}/{}", chartingKeyPrefix, tooth, attribute);
}

/// Calls `visit(name, text)` for each text attribute and `visit(name, value, lastValue)` for each enumeration.
template <class Charting, class TextVisitor, class EnumVisitor>
void visitChartingAttributes(Charting& charting, TextVisitor visitText, EnumVisitor visitEnum) {
    visitText("caries_surfaces", charting.caries.surfaces);
    visitText("filling_surfaces", charting.filling.surfaces);
    visitText("note", charting.note);
    visitEnum("caries_depth", charting.caries.depth, LesionDepth::Pulp);
    visitEnum("filling_depth", charting.filling.depth, LesionDepth::Pulp);
    visitEnum("prosthesis", charting.prosthesis, Prosthesis::Implant);
    visitEnum("mesial_bone", charting.mesialBone, BoneLevel::ApicalThird);
    visitEnum("distal_bone", charting.distalBone, BoneLevel::ApicalThird);
    visitEnum("angulation", charting.angulation, Angulation::Inverted);
    visitEnum("canal", charting.canal, CanalRelation::RiskSigns);
}

template <class Enum>
std::string selectWording(Enum value, const std::vector<std::string>& wordings) {
    return value == Enum{} ? std::string() : wordings.at(static_cast<std::size_t>(value) - 1);
}

} // namespace

std::optional<int> getChartedTooth(std::string_view key) {
    if (!key.starts_with(chartingKeyPrefix))
        return std::nullopt;
    int tooth = 0;
    const char* end = key.data() + key.size();
    const char* next = std::from_chars(key.data() + chartingKeyPrefix.size(), end, tooth).ptr;
    return next != end && *next == '/' && isToothId(tooth) ? std::optional(tooth) : std::nullopt;
}

std::string replaceChartedTooth(std::string_view key, int tooth) {
    return makeChartingKey(tooth, key.substr(key.find('/', chartingKeyPrefix.size()) + 1));
}

ToothCharting readCharting(const Review& review, int tooth) {
    ToothCharting charting;
    visitChartingAttributes(
        charting, [&](const char* name, std::string& text) { text = review.field(makeChartingKey(tooth, name)); },
        [&]<class Enum>(const char* name, Enum& value, Enum lastValue) {
            const std::string text = review.field(makeChartingKey(tooth, name));
            if (text.size() == 1 && text[0] >= '0' && text[0] - '0' <= static_cast<int>(lastValue))
                value = static_cast<Enum>(text[0] - '0');
        });
    return charting;
}

std::map<int, ToothCharting> readCharting(const Review& review) {
    std::map<int, ToothCharting> chartings;
    for (const auto& [key, value] : review.fields)
        if (const auto tooth = getChartedTooth(key); tooth && !chartings.contains(*tooth))
            chartings[*tooth] = readCharting(review, *tooth);
    return chartings;
}

void writeCharting(Review& review, int tooth, const ToothCharting& charting) {
    const auto writeText = [&](const char* name, const std::string& text) {
        if (text.empty())
            review.fields.erase(makeChartingKey(tooth, name));
        else
            review.fields[makeChartingKey(tooth, name)] = text;
    };
    visitChartingAttributes(charting, writeText, [&]<class Enum>(const char* name, Enum value, Enum /*lastValue*/) {
        writeText(name, value == Enum{} ? std::string() : std::to_string(static_cast<int>(value)));
    });
}

std::vector<std::vector<int>> findBridges(const Review& review) {
    std::vector<int> units;
    for (const auto& [tooth, charting] : readCharting(review))
        if (charting.prosthesis == Prosthesis::BridgeAbutment || charting.prosthesis == Prosthesis::Pontic)
            units.push_back(siteOf(tooth));
    std::vector<std::vector<int>> bridges;
    for (const int firstSite : {18, 48}) {
        bool isInBridge = false;
        for (std::optional site = firstSite; site; site = siteBeside(*site, 1)) {
            const bool isUnit = std::ranges::contains(units, *site);
            if (isUnit && !isInBridge)
                bridges.emplace_back();
            if (isUnit)
                bridges.back().push_back(*site);
            isInBridge = isUnit;
        }
    }
    std::erase_if(bridges, [](const std::vector<int>& bridge) { return bridge.size() < 2; });
    return bridges;
}

std::string describe(LesionDepth depth) {
    return selectWording(depth, {message("confined to enamel"), message("into outer dentine"),
                                 message("into inner dentine"), message("reaching the pulp")});
}

std::string describe(BoneLevel level) {
    return selectWording(level,
                         {message("to the coronal third of the root"), message("to the middle third of the root"),
                          message("to the apical third of the root")});
}

std::string describe(Prosthesis prosthesis) {
    return selectWording(prosthesis, {message("bridge abutment"), message("pontic"), message("implant")});
}

std::string describe(Angulation angulation) {
    return selectWording(angulation, {message("vertical position"), message("mesioangular position"),
                                      message("horizontal position"), message("distoangular position"),
                                      message("buccolingual position"), message("inverted position")});
}

std::string describe(CanalRelation relation) {
    return selectWording(relation, {message("roots clear of the mandibular canal"),
                                    message("roots in contact with the mandibular canal"),
                                    message("roots superimposed on the mandibular canal"),
                                    message("signs of a close relation to the mandibular canal")});
}

std::string describeSurface(char letter, int tooth) {
    const int site = siteOf(tooth);
    const std::array names = {message("mesial"), fdi::position(site) <= 3 ? message("incisal") : message("occlusal"),
                              message("distal"), message("buccal"),
                              fdi::isUpper(site) ? message("palatal") : message("lingual")};
    const std::size_t index = surfaceLetters.find(letter);
    return index < names.size() ? names.at(index) : std::string(1, letter);
}

} // namespace pantomo
