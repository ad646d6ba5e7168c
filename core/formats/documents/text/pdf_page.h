#pragma once

#include <QString>
#include <opencv2/core/mat.hpp>
#include <vector>

/// Recovers the structure of a PDF page, which its text layer does not record, from the rendered page.
namespace pantomo {

struct PdfWord {
    QString text;
    cv::Rect box; ///< in pixels of the rendered page
};

/// `ink` is a CV_8U mask of the page's dark pixels. Removes struck-through words, and adds a word for each check box
/// that is drawn and not typed.
void applyDrawnMarks(std::vector<PdfWord>& words, const cv::Mat& ink);

/// Formats `words` as readDocumentText() does: columns of prose follow each other, wrapped lines are joined, and a
/// table row is one line. `ink` provides the tables' borders.
std::string formatPdfPage(std::vector<PdfWord> words, const cv::Mat& ink);

} // namespace pantomo
