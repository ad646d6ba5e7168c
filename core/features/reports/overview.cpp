#include "core/features/reports/overview.h"

#include "core/base/message.h"
#include "core/domain/stored_text.h"
#include "core/features/reports/pairing.h"

#include <algorithm>
#include <array>

namespace pantomo::reports {
namespace {

using enum LooseEnd::Kind;

std::string whyUnpaired(const NameMatch& match) {
    return match.radiograph ? message("It can be paired now: extract the labels again") : match.whyNot;
}

FoundTeeth findTeeth(const CaseStore& cases, Id radiograph, const Overview& earlier) {
    FoundTeeth found{cases.contentVersion(radiograph)};
    if (const auto known = earlier.found.find(radiograph);
        known != earlier.found.end() && known->second.version == found.version)
        return known->second;
    if (const std::optional<Analysis> analysis = cases.currentTeeth(radiograph))
        std::ranges::transform(analysis->teeth, std::back_inserter(found.numbers.emplace()), &Tooth::number);
    return found;
}

void checkLabels(const ReportRecord& report, const std::vector<ReportLabel>& labels,
                 const std::optional<std::vector<int>>& teeth, std::vector<LooseEnd>& ends) {
    int listed = 0;
    for (const ReportLabel& label : labels) {
        if (label.state == ReportLabel::State::Rejected)
            continue;
        if (label.tooth == 0) {
            ends.push_back({NoTooth, report.name,
                            message("No tooth is certain in “%1”, so the condition is unknown for unlabelled teeth",
                                    label.evidence),
                            report.id});
        } else if (teeth && label.tooth != listed && std::ranges::count(*teeth, label.tooth) == 0) {
            ends.push_back({ToothNotFound, report.name,
                            message("Tooth %1 is reported, but was not found in the radiograph", label.tooth),
                            report.id, *report.radiograph, label.tooth});
            listed = label.tooth;
        }
    }
}

} // namespace

std::string_view kindId(LooseEnd::Kind kind) {
    constexpr std::array ids = {"unpaired", "unread", "no_tooth", "tooth_not_found", "no_report"};
    return ids.at(static_cast<std::size_t>(kind));
}

std::string Overview::summary() const {
    const auto paired =
        std::ranges::count_if(reports, [](const auto& entry) { return entry.second.radiograph.has_value(); });
    return message("Reports: %1. Paired with a radiograph: %2. Labels: %3.", reports.size(), paired,
                   std::ranges::count_if(labels, &ReportLabel::counts));
}

Overview survey(Project& project, const Progress& progress, const Overview& earlier) {
    const ReportStore store(project);
    const CaseStore cases(project);
    Overview overview{.phrases = store.phrases(), .decisions = store.decisions()};
    const std::vector<ReportRecord> reports = store.reports(); // first, so that each one's radiograph is listed too
    const std::vector<RadiographRecord> radiographs = cases.radiographs();
    for (const RadiographRecord& radiograph : radiographs)
        overview.radiographNames[radiograph.id] = radiograph.name;
    const std::map<Id, NameMatch> matches = matchByName(reports, radiographs);
    std::map<Id, std::string> unreported = overview.radiographNames;
    std::vector<LooseEnd>& ends = overview.looseEnds;
    for (const ReportRecord& report : reports) {
        progress(overview.reports.size(), reports.size());
        overview.reports[report.id] = report;
        const std::vector<ReportLabel> labels = store.labels(report.id);
        overview.labels.insert(overview.labels.end(), labels.begin(), labels.end());
        if (report.radiograph)
            unreported.erase(*report.radiograph);
        else
            ends.push_back({Unpaired, report.name, whyUnpaired(matches.at(report.id)), report.id});
        if (report.method.empty())
            ends.push_back({Unread, report.name, message("Its labels have not been extracted yet"), report.id});
        else if (!report.problem.empty() && labels.empty())
            ends.push_back(
                {Unread, report.name, message("Its labels are unknown: %1", translateTerm(report.problem)), report.id});
        FoundTeeth teeth;
        if (report.radiograph && !labels.empty())
            teeth = overview.found[*report.radiograph] = findTeeth(cases, *report.radiograph, earlier);
        checkLabels(report, labels, teeth.numbers, ends);
    }
    for (const auto& [id, name] : unreported)
        ends.push_back({NoReport, name, message("It has no report, so its labels are unknown"), 0, id});
    std::ranges::stable_sort(ends, {}, &LooseEnd::kind);
    return overview;
}

} // namespace pantomo::reports
