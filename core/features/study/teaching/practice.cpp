#include "core/features/study/teaching/practice.h"

#include "core/base/output.h"
#include "core/base/random.h"
#include "core/features/study/teaching/feedback_page.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/html_package.h"
#include "core/features/study/web/page_html.h"
#include "core/project/storage/output_log.h"

#include <set>

namespace pantomo {
namespace {

/// Identifies a tooth or a ready-made crop across studies.
using CaseIdentity = std::tuple<std::optional<Id>, int, std::string>;

std::set<CaseIdentity> findCasesOfOpenStudies(Project& project) {
    std::set<CaseIdentity> identities;
    for (const StudyRecord& record : StudyStore::all(project))
        if (record.closed.empty())
            for (const StudyCase& item : StudyStore(project, record.id).cases())
                if (item.radiograph || !item.source.empty())
                    identities.emplace(item.radiograph, item.tooth, item.source);
    return identities;
}

} // namespace

std::vector<std::size_t> orderPracticeCases(const std::vector<Answers>& consensusByCase, std::uint64_t seed) {
    const std::size_t noFindingIndex = consensusByCase.empty() ? 0 : consensusByCase.front().size();
    std::vector<std::vector<std::size_t>> casesByCondition(noFindingIndex + 1);
    std::vector<std::vector<std::size_t>> conditionsByCase(consensusByCase.size());
    for (std::size_t item = 0; item < consensusByCase.size(); ++item) {
        for (std::size_t condition = 0; condition < noFindingIndex; ++condition)
            if (consensusByCase[item][condition] == Answer::Present)
                conditionsByCase[item].push_back(condition);
        if (conditionsByCase[item].empty() && std::ranges::any_of(consensusByCase[item], isDecided))
            conditionsByCase[item].push_back(noFindingIndex);
        for (const std::size_t condition : conditionsByCase[item])
            casesByCondition[condition].push_back(item);
    }
    Random random(seed);
    for (std::vector<std::size_t>& cases : casesByCondition)
        random.shuffle(cases);
    std::vector<int> shownCounts(casesByCondition.size());
    std::vector<std::size_t> order;
    while (true) {
        std::vector<std::size_t> candidates;
        for (std::size_t condition = 0; condition < casesByCondition.size(); ++condition)
            if (!casesByCondition[condition].empty())
                candidates.push_back(condition);
        if (candidates.empty())
            return order;
        random.shuffle(candidates); // a fixed cycle of conditions would give the answers away
        const std::size_t leastShown =
            std::ranges::min(candidates, {}, [&](std::size_t condition) { return shownCounts[condition]; });
        const std::size_t item = casesByCondition[leastShown].back();
        order.push_back(item);
        for (const std::size_t condition : conditionsByCase[item]) {
            ++shownCounts[condition];
            std::erase(casesByCondition[condition], item);
        }
    }
}

std::string renderPracticePage(const Study& study, std::size_t maxCaseCount, const Progress& progress) {
    requireClosedForFeedback(study);
    if (!study.store().hasCrops())
        throw Error("this study was imported without images, so there is nothing to read");
    study.requireReleasedImages();
    const ClassResults results(study);
    const std::set<CaseIdentity> blindedCases = findCasesOfOpenStudies(study.project());
    std::vector<Answers> consensusByCase;
    consensusByCase.reserve(results.cases.size());
    for (const StudyCase& item : results.cases)
        consensusByCase.push_back(blindedCases.contains({item.radiograph, item.tooth, item.source})
                                      ? Answers(results.consensus.size())
                                      : results.getConsensus(consensusByCase.size()));
    std::vector<std::size_t> order = orderPracticeCases(consensusByCase, results.protocol.plan.seed);
    order.resize(std::min(order.size(), maxCaseCount));
    if (order.empty())
        throw Error("every case with a consensus is also a case of an open study, so none can be practised");

    PageContent content{.mode = PageMode::Practice,
                        .study = results.protocol.name,
                        .conditions = {results.protocol.conditions.begin(), results.protocol.conditions.end()},
                        .isSynthetic = results.protocol.synthetic};
    for (Condition& condition : content.conditions)
        condition.grades.clear(); // the consensus is on presence only
    PageResources resources;
    std::string fingerprint = getOutputSource(study);
    for (const std::size_t item : order) {
        progress(resources.size(), order.size());
        const std::string token = std::to_string(resources.size());
        content.cases.push_back({.tasks = {{.token = token}}, .consensus = consensusByCase[item]});
        resources.emplace_back("image/" + token, encodePageImage(study.store().crop(results.cases[item].id)));
        fingerprint += results.cases[item].code + encodeAnswers(consensusByCase[item]);
    }
    content.storageKey = "practice/" + makeCspHash(fingerprint);
    return renderReadingPage(content, std::move(resources));
}

void writePracticePage(const Study& study, const Path& file, std::size_t maxCaseCount, const Progress& progress) {
    OutputFile output(file, {"practice-page", getOutputSource(study), Privacy::DeIdentified});
    const std::string html = renderPracticePage(study, maxCaseCount, progress);
    recordOutput(study.project(), "practice-page", file);
    output.write(html);
}

TeachingPageRenderer createTeachingPageRenderer() {
    // The practice page is the same for every student, and changes only when another connection writes.
    return [dataVersion = std::optional<std::int64_t>(), practicePage = std::string()](const Study& study, Id reader,
                                                                                       std::string_view name) mutable {
        try {
            if (name == "feedback")
                return FeedbackRenderer(study, ClassResults(study)).renderStudentPage(study.reader(reader).name);
            if (const std::int64_t version = study.project().outsideVersion(); dataVersion != version) {
                practicePage = renderPracticePage(study);
                dataVersion = version;
            }
            return practicePage;
        } catch (const Error&) { // its text may contain a path
            return makeHtmlDocument("Pantomo",
                                    makeHtmlElement("p", message("This page is not available. Tell the coordinator.")));
        }
    };
}

} // namespace pantomo
