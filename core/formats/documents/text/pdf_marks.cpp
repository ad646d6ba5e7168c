#include "core/formats/documents/text/format_readers.h"
#include "core/formats/documents/text/pdf_page.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

double getInkFraction(const cv::Mat& ink, cv::Rect area) {
    area &= cv::Rect({}, ink.size());
    return area.empty() ? 0 : static_cast<double>(cv::countNonZero(ink(area))) / area.area();
}

/// Whether one unbroken line crosses the middle of `box`, on a light background.
bool hasStrikeLine(const cv::Mat& ink, cv::Rect box) {
    constexpr double maxInkFraction = 0.6;
    if (box.width < 3 || getInkFraction(ink, box) > maxInkFraction)
        return false;
    for (int y = box.y + box.height * 45 / 100; y <= box.y + box.height * 68 / 100; ++y)
        if (getInkFraction(ink, {box.x + 1, y, box.width - 2, 1}) == 1)
            return true;
    return false;
}

/// Dashes, and glyphs with a crossbar such as those of "44", form a line by themselves.
bool hasOpenGlyph(const QString& word) {
    return std::ranges::any_of(word, [](QChar glyph) {
        return glyph.isLetterOrNumber() && glyph.unicode() < 0x250 && !QStringView(u"4AHeEFftIil1").contains(glyph);
    });
}

void removeStruckWords(std::vector<PdfWord>& words, const cv::Mat& ink) {
    std::vector<bool> isStruck(words.size());
    for (std::size_t index = 0; index < words.size(); ++index) {
        const cv::Rect& box = words[index].box;
        const int space = std::max(3, box.height / 5);
        const auto withSpace = [&](int x) { return cv::Rect(x, box.y, box.width + space, box.height); };
        isStruck[index] =
            hasOpenGlyph(words[index].text)
                ? hasStrikeLine(ink, box)
                : std::ranges::any_of(words[index].text, [](QChar glyph) { return glyph.isLetterOrNumber(); }) &&
                      (hasStrikeLine(ink, withSpace(box.x - space)) || hasStrikeLine(ink, withSpace(box.x)));
    }
    std::erase_if(words, [&](const PdfWord& word) { return isStruck[&word - words.data()]; });
}

/// The strokes of a tick may protrude from the outline by two pixels.
bool isSquareOutline(const cv::Mat& ink, cv::Rect box) {
    const auto hasEdge = [&](cv::Rect edge, cv::Point inward) {
        constexpr double minEdgeFraction = 0.85;
        return std::ranges::any_of(std::array{0, 1, 2}, [&](int inset) {
            return getInkFraction(ink, edge + inset * inward) >= minEdgeFraction;
        });
    };
    return std::abs(box.width - box.height) <= 2 + box.height / 8 && hasEdge({box.x, box.y, box.width, 1}, {0, 1}) &&
           hasEdge({box.x, box.br().y - 1, box.width, 1}, {0, -1}) && hasEdge({box.x, box.y, 1, box.height}, {1, 0}) &&
           hasEdge({box.br().x - 1, box.y, 1, box.height}, {-1, 0});
}

void addDrawnCheckBoxes(std::vector<PdfWord>& words, const cv::Mat& ink) {
    constexpr int minSide = 10;
    constexpr int maxSide = 40;
    constexpr std::size_t maxCheckBoxCount = 1000;
    std::vector<std::vector<cv::Point>> contours;
    std::vector<cv::Vec4i> hierarchy;
    cv::findContours(ink, contours, hierarchy, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
    std::size_t candidateCount = 0;
    for (std::size_t index = 0; index < contours.size() && candidateCount < maxCheckBoxCount; ++index) {
        const cv::Rect box = cv::boundingRect(contours[index]);
        const bool isHollow = hierarchy[index][2] >= 0; // a filled square is a bullet
        if (!isHollow || box.height < minSide || box.height > maxSide || !isSquareOutline(ink, box))
            continue;
        ++candidateCount;
        const cv::Point centre = (box.tl() + box.br()) / 2;
        const auto overlapped =
            std::ranges::find_if(words, [&](const PdfWord& word) { return word.box.contains(centre); });
        // A tick may be a glyph of its own. A typed check box, or a square letter, is already in the text.
        const bool isTick = overlapped != words.end() && overlapped->text.size() == 1 &&
                            QStringView(u"xX48✓✔✗✘").contains(overlapped->text.front());
        if (overlapped != words.end() && !isTick)
            continue;
        if (isTick)
            words.erase(overlapped);
        const int inset = box.height / 4;
        const bool isChecked = getInkFraction(ink, box + cv::Point(inset, inset) - cv::Size(2 * inset, 2 * inset)) > 0;
        words.push_back({QString::fromUtf8(isChecked ? checkedBox : uncheckedBox), box});
    }
}

} // namespace

void applyDrawnMarks(std::vector<PdfWord>& words, const cv::Mat& ink) {
    removeStruckWords(words, ink);
    addDrawnCheckBoxes(words, ink);
}

} // namespace pantomo
