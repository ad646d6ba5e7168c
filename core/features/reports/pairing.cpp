#include "core/features/reports/pairing.h"

#include "core/base/message.h"
#include "core/features/reports/tokens.h"

#include <set>

namespace pantomo::reports {
namespace {

std::string looseName(std::string_view name) {
    static const std::set<std::string_view> noise = {
        "txt", "odt", "docx",  "rtf",    "pdf",   "html",    "htm",  "png",       "jpg",        "jpeg", "tif", "tiff",
        "bmp", "dcm", "dicom", "report", "laudo", "informe", "pano", "panoramic", "panoramica", "opg",  "rx"};
    std::string loose;
    for (const Token& token : tokenize(name.substr(name.find_last_of("/\\") + 1)))
        if (token.kind != Token::Kind::Mark && !noise.contains(token.text))
            loose += token.text + ' ';
    return loose.empty() ? fold(name.substr(0, name.rfind('.'))) : loose;
}

} // namespace

void NameIndex::add(const std::string& name, Id id) {
    exact_[name].push_back(id);
    loose_[looseName(name)].push_back(id);
}

std::vector<Id> NameIndex::find(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end())
        return found->second;
    const auto found = loose_.find(looseName(name));
    return found == loose_.end() ? std::vector<Id>() : found->second;
}

std::map<Id, NameMatch> matchByName(const std::vector<ReportRecord>& reports,
                                    const std::vector<RadiographRecord>& radiographs) {
    const NameIndex index(radiographs);
    std::map<Id, NameMatch> matches;
    std::map<Id, int> suitors;
    for (const ReportRecord& report : reports) {
        const std::vector<Id> found = report.radiograph ? std::vector{*report.radiograph} : index.find(report.name);
        if (found.size() == 1)
            ++suitors[found.front()];
        if (report.radiograph)
            continue;
        if (found.size() == 1)
            matches[report.id].radiograph = found.front();
        else
            matches[report.id].whyNot = found.empty() ? message("No radiograph has its name")
                                                      : message("%1 radiographs have its name", found.size());
    }
    for (auto& [report, match] : matches)
        if (match.radiograph && suitors[*match.radiograph] > 1)
            match = {std::nullopt, message("Another report also fits the radiograph of its name")};
    return matches;
}

} // namespace pantomo::reports
