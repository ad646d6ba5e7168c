#include "core/features/study/teaching/feedback_page.h"

#include "core/base/ids.h"
#include "core/base/output.h"
#include "core/features/study/study_crop.h"
#include "core/features/study/teaching/class_packages.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/html_package.h"
#include "core/features/study/web/page_image.h"
#include "core/formats/documents/table.h"
#include "core/imaging/display.h"
#include "core/project/storage/output_log.h"

#include <format>

namespace pantomo {
namespace {

std::string renderTableRow(const char* cellTag, const std::vector<std::string>& cells, bool isSummary = false) {
    std::string html = isSummary ? R"(<tr class="summary">)" : "<tr>";
    for (const std::string& cell : cells)
        html += makeHtmlElement(cellTag, cell);
    return html + "</tr>\n";
}

std::string renderScoreTable(const ClassResults& results, const ReaderScores& student) {
    const auto renderScores = [](const std::string& label, const Estimate& mcc, const Confusion& table,
                                 bool isSummary) {
        return renderTableRow("td",
                              {label, figureText(mcc.value, 2), formatPercentage(table.sensitivity()),
                               formatPercentage(table.specificity()), figureText(table.falseNegatives, 0),
                               figureText(table.falsePositives, 0)},
                              isSummary);
    };
    std::string html = R"(<div class="table"><table>)" +
                       renderTableRow("th", {message("Condition"), message("MCC"), message("Sensitivity"),
                                             message("Specificity"), message("Missed"), message("False positives")});
    for (std::size_t condition = 0; condition < student.byCondition.size(); ++condition)
        html += renderScores(results.protocol.conditions[condition].name, student.byCondition[condition].mcc,
                             student.byCondition[condition].table, false);
    return html + renderScores(message("All conditions"), student.mean, student.table, true) + "</table></div>" +
           makeHtmlElement("p", describeScoring(), "note");
}

/// Corner brackets around `target`, as on the reading page.
std::string renderTargetMarker(const Box& target, int imageHeight) {
    const double gap = 0.015 * imageHeight;
    const double armLength = 0.22 * (std::min(target.width, target.height) + 2 * gap);
    std::string path;
    for (const int signX : {-1, 1})
        for (const int signY : {-1, 1})
            path += std::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}",
                                target.x + target.width / 2.0 + signX * (target.width / 2.0 + gap - armLength),
                                target.y + target.height / 2.0 + signY * (target.height / 2.0 + gap), signX * armLength,
                                -signY * armLength);
    return std::format(R"(<path d="{}" fill="none" stroke="#f0b429" stroke-width="2" )"
                       R"(vector-effect="non-scaling-stroke"/>)",
                       path);
}

} // namespace

std::string formatPercentage(std::optional<double> fraction) {
    return fraction ? std::format("{:.0f}%", 100 * *fraction) : figureText(std::nullopt);
}

std::string describeScoring() {
    return message(
        "Answers are scored against the majority of the experts. Unanswered cases, 'Cannot assess' and cases "
        "without a majority are left out. MCC is 1 for full agreement and 0 for chance. A score is missing "
        "where the scored cases have no example of a condition, or nothing else.");
}

FeedbackRenderer::FeedbackRenderer(const Study& study, const ClassResults& results) : study_(study), results_(results) {
    study.requireReleasedImages();
}

const std::string& FeedbackRenderer::getCaseImage(std::size_t item) {
    const auto [entry, isNew] = imagesByCase_.try_emplace(item);
    if (!isNew)
        return entry->second;
    const Crop crop = study_.store().crop(results_.cases[item].id);
    if (const cv::Mat pixels = pixelsOf(crop); !pixels.empty())
        entry->second = std::format(R"(<svg class="radiograph" role="img" aria-label="{0}" viewBox="0 0 {1} {2}">)"
                                    R"(<image width="{1}" height="{2}" href="{3}"/>{4}</svg>)",
                                    escapeHtml(message("The tooth to assess")), pixels.cols, pixels.rows,
                                    encodeJpegDataUrl(applyWindow(pixels, automaticWindow(pixels))),
                                    crop.target.empty() ? "" : renderTargetMarker(crop.target, pixels.rows));
    return entry->second;
}

std::string FeedbackRenderer::renderCaseCard(std::size_t item, const std::string& detailsHtml) {
    return "<article>" + getCaseImage(item) + makeHtmlElement("h3", message("Case %1", results_.cases[item].code)) +
           detailsHtml + "</article>\n";
}

std::string FeedbackRenderer::renderDifferences(std::size_t rater, std::size_t item) const {
    std::string html;
    for (std::size_t index = 0; index < results_.consensus.size(); ++index) {
        const Condition& condition = results_.protocol.conditions[index];
        const bool isPresent = results_.consensus[index][item] == Answer::Present;
        if (results_.isError(rater, index, item)) {
            html += isPresent ? makeHtmlElement("p", message("✗ Missed: %1", condition.name), "incorrect")
                              : makeHtmlElement("p", message("✗ False positive: %1", condition.name), "false-positive");
            html += makeHtmlElement("p", condition.definition, "note");
        } else if (isPresent && results_.ratings.answers(rater, index)[item] == Answer::Present) {
            html += makeHtmlElement("p", message("✓ Correct: %1", condition.name), "correct");
        }
    }
    return html;
}

std::string FeedbackRenderer::renderDocument(const std::string& title, const std::string& bodyHtml) const {
    return makeHtmlDocument(
        title, makeHtmlElement("h1", title) + makeHtmlElement("p", results_.protocol.name) +
                   (results_.protocol.synthetic ? makeHtmlElement("p", message("Synthetic images"), "notice") : "") +
                   bodyHtml + makeHtmlElement("p", message("Research software, not a medical device."), "note"));
}

std::string FeedbackRenderer::renderStudentPage(const std::string& studentName) {
    requireClosedForFeedback(study_);
    std::string body;
    for (const ReaderScores& student : results_.students) {
        const Rater& rater = results_.ratings.raters()[student.rater];
        if (rater.name != studentName)
            continue;
        const std::string armSuffix = rater.arm.empty() ? "" : " (" + rater.arm + ')';
        const std::size_t answeredCount = results_.countAnsweredCases(student.rater);
        body += makeHtmlElement("h2", message("Your scores") + armSuffix);
        if (rater.simulated)
            body += makeHtmlElement("p", message("Simulated"), "notice");
        body += makeHtmlElement("p", message("Cases answered: %1 of %2.", answeredCount, results_.cases.size()));
        if (answeredCount == 0)
            continue;
        std::string cards;
        std::size_t differenceCount = 0;
        for (std::size_t item = 0; item < results_.cases.size(); ++item) {
            if (results_.hasError(student.rater, item)) {
                cards += renderCaseCard(item, renderDifferences(student.rater, item));
                ++differenceCount;
            }
        }
        body += renderScoreTable(results_, student);
        body += makeHtmlElement("h2", message("Cases where you differ from the experts: %1", differenceCount));
        body.append(R"(<div class="cards">)").append(cards).append("</div>");
    }
    return renderDocument(message("Feedback for %1", studentName), body);
}

std::string FeedbackRenderer::renderHardestCases() {
    constexpr std::size_t maxCaseCount = 12;
    std::string cards;
    for (const ClassResults::HardCase& hardCase : results_.findHardestCases(maxCaseCount)) {
        std::vector<std::string> findings;
        std::string errors;
        for (std::size_t index = 0; index < results_.consensus.size(); ++index) {
            const std::string& name = results_.protocol.conditions[index].name;
            const bool isPresent = results_.consensus[index][hardCase.item] == Answer::Present;
            const auto count = std::ranges::count_if(results_.students, [&](const ReaderScores& student) {
                return results_.isError(student.rater, index, hardCase.item);
            });
            if (isPresent)
                findings.push_back(name);
            if (count > 0)
                errors += isPresent ? makeHtmlElement("p", message("✗ Missed by %1: %2", count, name), "incorrect")
                                    : makeHtmlElement("p", message("✗ False positive by %1: %2", count, name),
                                                      "false-positive");
        }
        std::string details = makeHtmlElement(
            "p", message("Students who differ from the experts: %1 of %2.", hardCase.errorCount, hardCase.readCount));
        details += makeHtmlElement("p",
                                   findings.empty() ? message("The experts found none of these conditions.")
                                                    : message("The experts found: %1.", joined(findings)),
                                   "correct");
        cards += renderCaseCard(hardCase.item, details + errors);
    }
    return renderDocument(message("The class's hardest cases"),
                          cards.empty() ? makeHtmlElement("p", message("No student differs from the experts."))
                                        : R"(<div class="cards">)" + cards + "</div>");
}

std::size_t writeFeedbackPages(const Study& study, const Path& directory, const Progress& progress) {
    requireClosedForFeedback(study);
    std::vector<StudyReader> students = study.people();
    std::erase_if(students, [](const StudyReader& person) { return person.group != Group::Student; });
    if (students.empty())
        throw Error("the study has no students");
    const ClassResults results(study);
    FeedbackRenderer renderer(study, results);
    const std::vector<Path> fileNames = makeReaderFileNames(students);
    OutputDirectory output(directory, {"feedback-pages", getOutputSource(study), Privacy::DeIdentified});
    for (std::size_t index = 0; index < students.size(); ++index) {
        progress(index, students.size());
        output.write(fileNames[index], renderer.renderStudentPage(students[index].name));
    }
    recordOutput(study.project(), "feedback-pages", directory);
    output.commit();
    return students.size();
}

} // namespace pantomo
