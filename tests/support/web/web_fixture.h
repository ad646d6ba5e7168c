#pragma once

#include "core/features/study/web/study_server.h"
#include "tests/support/study_fixture.h"

#include <nlohmann/json_fwd.hpp>

namespace pantomo::test {

/// A StudyFixture with a small design. Its readers are the experts
/// Ana, Bo and Cy, and the student Di.
class WebFixture : public StudyFixture {
public:
    static constexpr std::size_t conditionCount = 3;
    static constexpr std::size_t caseCount = 6;

    WebFixture() : StudyFixture(3) {}

    StudyDesign makeDesign() const;
    /// Two arms, "unaided" and "aided", with grades on the first condition and five confidence levels.
    StudyDesign makeCrossoverDesign(int washoutDays) const;

    /// On loopback and, by default, on an unused port.
    std::unique_ptr<StudyServer> startServer(const Study& study, int port = 0) const;
    static std::string getLink(const Study& study, const StudyServer& server, std::string_view readerName);
    /// Answers case `index`, in the order of Ratings::cases(), with `answersByCase[index]` as encodeAnswers() spells
    /// it.
    static void answerCases(const Study& study, std::string_view readerName,
                            const std::vector<std::string>& answersByCase);
    /// Adds students until one starts with the arm `arm`, and returns that student's name.
    static std::string findStudentInArm(Study& study, std::string_view arm);
};

/// The JSON of the element "data" of a reading page.
nlohmann::json parsePageData(const std::string& html);

/// A response as the page sends it, without grades and confidences.
nlohmann::json makePageResponse(const std::string& taskToken, const std::string& answers, int responseNumber);
/// An answers file for WebFixture::makeDesign().
std::string makeAnswersFile(const nlohmann::json& responses);

} // namespace pantomo::test
