#pragma once

#include "core/base/progress.h"
#include "core/features/study/teaching/class_results.h"

namespace pantomo {

/// Renders static HTML pages with the cases' images, in the current language. Its arguments must outlive it.
class FeedbackRenderer {
public:
    /// Throws Error if a case's radiograph is withheld.
    FeedbackRenderer(const Study& study, const ClassResults& results);

    /// One student's scores and differences from the consensus. It names nobody else and shows no individual vote.
    std::string renderStudentPage(const std::string& studentName);
    /// The cases that most students got wrong, without names.
    std::string renderHardestCases();

private:
    const std::string& getCaseImage(std::size_t item);
    std::string renderCaseCard(std::size_t item, const std::string& detailsHtml);
    std::string renderDifferences(std::size_t rater, std::size_t item) const;
    std::string renderDocument(const std::string& title, const std::string& bodyHtml) const;

    const Study& study_;
    const ClassResults& results_;
    std::map<std::size_t, std::string> imagesByCase_;
};

/// Writes "NAME.html" for each student of a closed study, and returns their number.
std::size_t writeFeedbackPages(const Study& study, const Path& directory, const Progress& progress = noProgress);

/// Such as "36%"; a dash if `fraction` is undefined.
std::string formatPercentage(std::optional<double> fraction);
/// The rules behind the scores, for students and teachers.
std::string describeScoring();

} // namespace pantomo
