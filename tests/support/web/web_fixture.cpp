#include "tests/support/web/web_fixture.h"

#include "core/features/study/web/reader_links.h"

#include <format>
#include <nlohmann/json.hpp>

namespace pantomo::test {

StudyDesign WebFixture::makeDesign() const {
    StudyDesign small = design();
    small.protocol.conditions.resize(conditionCount);
    small.protocol.sampling.randomCases = caseCount;
    return small;
}

StudyDesign WebFixture::makeCrossoverDesign(int washoutDays) const {
    StudyDesign crossover = makeDesign();
    crossover.protocol.conditions.front().grades = {"Mild", "Severe"};
    crossover.protocol.confidenceLevels = 5;
    crossover.protocol.arms = {{"unaided", "", "Read alone."}, {"aided", "CANARY model", "Use the model."}};
    crossover.protocol.washoutDays = washoutDays;
    return crossover;
}

std::unique_ptr<StudyServer> WebFixture::startServer(const Study& study, int port) const {
    return std::make_unique<StudyServer>(project.folder(), study.id(), StudyServerOptions{.http = {.port = port}});
}

std::string WebFixture::getLink(const Study& study, const StudyServer& server, std::string_view readerName) {
    const std::vector<ReaderLink> links = getOrCreateLinks(study);
    return std::ranges::find(links, study.readerNamed(readerName).id, &ReaderLink::reader)->getUrl(server.getOrigin());
}

void WebFixture::answerCases(const Study& study, std::string_view readerName,
                             const std::vector<std::string>& answersByCase) {
    const std::vector<StudyCase> cases = study.store().cases();
    Transaction transaction(study.project().database());
    ProjectReading reading(study, study.readerNamed(readerName).id);
    for (std::size_t position = 0; position < reading.tasks().size(); ++position) {
        const std::size_t index =
            std::ranges::find(cases, reading.order()[position].studyCase, &StudyCase::id) - cases.begin();
        if (index < answersByCase.size())
            reading.answer(position, decodeAnswers(answersByCase[index]), 4000);
    }
    transaction.commit();
}

std::string WebFixture::findStudentInArm(Study& study, std::string_view arm) {
    for (int attempt = 0; attempt < 10; ++attempt) {
        std::string name = std::format("Student {}", study.people().size());
        if (ProjectReading(study, study.addReader({name, Group::Student})).brief().arm == arm)
            return name;
    }
    throw std::runtime_error("no student starts with the arm " + std::string(arm));
}

nlohmann::json parsePageData(const std::string& html) {
    constexpr std::string_view startTag = R"(id="data">)";
    const std::size_t start = html.find(startTag);
    if (start == std::string::npos)
        throw std::runtime_error("this is no reading page: " + html.substr(0, 200));
    const std::size_t first = start + startTag.size();
    return nlohmann::json::parse(html.substr(first, html.find("</script>", first) - first));
}

nlohmann::json makePageResponse(const std::string& taskToken, const std::string& answers, int responseNumber) {
    const std::vector<int> noRatings(answers.size(), -1);
    return {{"token", std::format("{}{:x}", taskToken, responseNumber)},
            {"task", taskToken},
            {"answers", answers},
            {"grades", noRatings},
            {"confidences", noRatings},
            {"milliseconds", 3000 * responseNumber}};
}

std::string makeAnswersFile(const nlohmann::json& responses) {
    nlohmann::ordered_json file{{"format", "pantomo-answers"}, {"version", 1}, {"responses", responses}};
    for (std::size_t index = 0; index < WebFixture::conditionCount; ++index)
        file["conditions"].push_back(builtInConditions()[index].id);
    return file.dump();
}

} // namespace pantomo::test
