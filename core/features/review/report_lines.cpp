#include "core/features/review/report_lines.h"

#include "core/base/message.h"
#include "core/domain/charting.h"
#include "core/domain/implant_verdict.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace pantomo {
namespace {

std::vector<int> findImplantSites(const Review& review, Verdict verdict) {
    std::set<int> sites;
    for (const int implant : findTeethWithVerdict(review, implantFinding, verdict))
        sites.insert(siteOf(implant));
    if (verdict == Verdict::Present)
        for (const auto& [tooth, charting] : readCharting(review))
            if (charting.prosthesis == Prosthesis::Implant)
                sites.insert(siteOf(tooth));
    return {sites.begin(), sites.end()};
}

std::vector<int> findSupernumerarySites(const Review& review) {
    std::vector<int> sites;
    for (const auto& [tooth, mask] : review.teeth)
        if (kindOf(tooth) == ToothKind::Supernumerary)
            sites.push_back(siteOf(tooth));
    return sites;
}

} // namespace

std::string listTeeth(const std::vector<int>& teeth, Notation notation) {
    std::string list;
    for (std::size_t index = 0; index < teeth.size(); ++index) {
        const std::string site = toothLabel(siteOf(teeth[index]), notation);
        const ToothKind kind = kindOf(teeth[index]);
        const std::string name = kind == ToothKind::Natural   ? site
                                 : kind == ToothKind::Implant ? message("the implant at %1", site)
                                                              : message("the supernumerary beside %1", site);
        list = index == 0 ? name : index + 1 == teeth.size() ? message("%1 and %2", list, name) : list + ", " + name;
    }
    return list;
}

std::vector<int> findTeethWithVerdict(const Review& review, std::string_view condition, Verdict verdict) {
    std::vector<int> teeth;
    for (const auto& [finding, given] : review.verdicts)
        if (finding.condition == condition && given == verdict)
            teeth.push_back(finding.tooth);
    return teeth;
}

std::string toLowerInitial(std::string name) {
    if (name.size() > 1 && std::isupper(static_cast<unsigned char>(name[1])) == 0)
        name[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
    return name;
}

std::vector<std::string> describeDentition(const Review& review, Notation notation) {
    std::vector<std::string> lines;
    if (const auto teeth = findTeethWithVerdict(review, missingTooth, Verdict::Present); !teeth.empty())
        lines.push_back(teeth.size() == 1 ? message("Missing tooth: %1.", listTeeth(teeth, notation))
                                          : message("Missing teeth: %1.", listTeeth(teeth, notation)));
    if (const auto sites = findImplantSites(review, Verdict::Present); !sites.empty())
        lines.push_back(sites.size() == 1 ? message("Implant in the region of %1.", listTeeth(sites, notation))
                                          : message("Implants in the regions of %1.", listTeeth(sites, notation)));
    for (const int site : findImplantSites(review, Verdict::Unsure))
        lines.push_back(message("Possible implant in the region of %1.", toothLabel(site, notation)));
    for (const std::vector<int>& bridge : findBridges(review)) {
        std::vector<int> pontics = bridge;
        std::erase_if(pontics, [&](int site) { return readCharting(review, site).prosthesis != Prosthesis::Pontic; });
        const std::string first = toothLabel(bridge.front(), notation);
        const std::string last = toothLabel(bridge.back(), notation);
        lines.push_back(pontics.empty() ? message("Splinted crowns from %1 to %2.", first, last)
                                        : message("Fixed bridge from %1 to %2, replacing %3.", first, last,
                                                  listTeeth(pontics, notation)));
    }
    if (const auto sites = findSupernumerarySites(review); !sites.empty())
        lines.push_back(message("Supernumerary tooth in the region of %1.", listTeeth(sites, notation)));
    return lines;
}

std::vector<std::string> reportLines(const Review& review, const std::vector<Condition>& conditions,
                                     Notation notation) {
    std::vector<std::string> lines = describeDentition(review, notation);
    std::vector<Condition> listed = conditions;
    for (const auto& [finding, verdict] : review.verdicts) // a model may predict what the project does not list
        if (finding.condition != missingTooth && finding.condition != implantFinding &&
            !std::ranges::contains(listed, finding.condition, &Condition::id))
            listed.push_back({finding.condition, finding.condition});
    for (const Condition& condition : listed) {
        const std::vector<int> teeth = findTeethWithVerdict(review, condition.id, Verdict::Present);
        const std::string name = toLowerInitial(condition.name);
        if (!teeth.empty())
            lines.push_back(teeth.size() == 1 ? message("Tooth %1: %2.", listTeeth(teeth, notation), name)
                                              : message("Teeth %1: %2.", listTeeth(teeth, notation), name));
    }
    std::ranges::copy(notesOf(review), std::back_inserter(lines));
    return lines;
}

std::vector<std::string> numbered(std::vector<std::string> lines) {
    for (std::size_t index = 0; index < lines.size(); ++index)
        lines[index].insert(0, (index < 9 ? "0" : "") + std::to_string(index + 1) + ": ");
    return lines;
}

std::vector<std::string> notesOf(const Review& review) {
    std::vector<std::string> notes;
    std::istringstream text(review.field(field::notes));
    for (std::string line; std::getline(text, line);)
        if (!line.empty())
            notes.push_back(line);
    return notes;
}

std::vector<std::pair<std::string, std::string>> qualityGrades() {
    return {{"excellent", message("Excellent")},
            {"acceptable", message("Diagnostically acceptable")},
            {"unacceptable", message("Not acceptable")}};
}

std::optional<std::string> qualityLine(const Review& review) {
    for (const auto& [id, name] : qualityGrades())
        if (id == review.field(field::quality))
            return message("Image quality: %1", name);
    return std::nullopt;
}

void writeNotes(Review& review, const std::vector<std::string>& notes) {
    review.fields.erase(field::notes);
    for (const std::string& note : notes)
        review.fields[field::notes] += note + '\n';
}

} // namespace pantomo
