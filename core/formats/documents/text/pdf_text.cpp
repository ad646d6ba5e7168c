#include "core/base/message.h"
#include "core/formats/documents/text/document_text.h"
#include "core/formats/documents/text/format_readers.h"
#include "core/formats/documents/text/pdf_page.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <opencv2/core.hpp>
#include <poppler/cpp/poppler-document.h>
#include <poppler/cpp/poppler-page-renderer.h>
#include <poppler/cpp/poppler-page.h>

namespace pantomo {
namespace {

constexpr int maxPageCount = 100;
constexpr std::size_t maxPageWordCount = 10'000;

/// Pixels per point: 144 dots per inch, or fewer for an oversized page.
double getRenderScale(const poppler::page& page) {
    constexpr double maxSide = 2400;
    return std::min(2.0, maxSide / std::max({1.0, page.page_rect().width(), page.page_rect().height()}));
}

/// A CV_8U mask of the page's dark pixels, or an empty matrix on failure.
cv::Mat renderInk(const poppler::page& page, double scale) {
    constexpr int maxInkLevel = 200;
    poppler::page_renderer renderer;
    renderer.set_image_format(poppler::image::format_gray8);
    poppler::image image = renderer.render_page(&page, 72 * scale, 72 * scale);
    if (!image.is_valid())
        return {};
    return cv::Mat(image.height(), image.width(), CV_8U, image.data(), image.bytes_per_row()) <= maxInkLevel;
}

std::vector<PdfWord> readPdfWords(const poppler::page& page, double scale) {
    const auto toPixels = [scale](double points) { return cvRound(std::clamp(points * scale, -1e4, 1e4)); };
    std::vector<PdfWord> words;
    for (const poppler::text_box& box : page.text_list()) {
        const poppler::byte_array utf8 = box.text().to_utf8();
        const poppler::rectf area = box.bbox();
        PdfWord word{QString::fromUtf8(utf8.data(), std::ssize(utf8)).simplified(),
                     {cv::Point(toPixels(area.left()), toPixels(area.top())),
                      cv::Point(toPixels(area.right()), toPixels(area.bottom()))}};
        word.box.width = std::max(word.box.width, 1);
        word.box.height = std::max(word.box.height, 1);
        for (QChar& glyph : word.text) // symbol fonts have their check boxes in the private use area
            for (const std::string_view font : {"Wingdings", "Wingdings 2"})
                if (const auto checkBox = getSymbolCheckBox(font, glyph.cell());
                    glyph.row() == 0xF0 && !checkBox.empty())
                    glyph = QString::fromUtf8(checkBox).front();
        word.text.replace(u'\uF0B7', u'•').replace(u'\uF0A7', u'•');
        if (std::ranges::any_of(word.text, [](QChar glyph) { return glyph.row() == 0xFB; })) // a ligature such as "fi"
            word.text = word.text.normalized(QString::NormalizationForm_KC);
        if (!word.text.isEmpty())
            words.push_back(std::move(word));
    }
    return words;
}

} // namespace

std::string readPdfText(const Path& file, const std::string& bytes) {
    static std::mutex mutex; // Poppler's error callback and font setup are global
    const std::scoped_lock lock(mutex);
    poppler::set_debug_error_function([](const std::string&, void*) {}, nullptr);
    const std::unique_ptr<poppler::document> document(
        poppler::document::load_from_raw_data(bytes.data(), static_cast<int>(bytes.size())));
    if (!document || document->is_locked())
        throw Error("%1: the file is damaged, truncated or password-protected", file);
    if (document->pages() > maxPageCount)
        throw Error("%1: the document has %2 pages, and the limit for one report is %3", file, document->pages(),
                    maxPageCount);
    std::string text;
    for (int index = 0; index < document->pages() && text.size() <= maxDocumentTextSize; ++index) {
        const std::unique_ptr<poppler::page> page(document->create_page(index));
        const double scale = page ? getRenderScale(*page) : 0;
        const cv::Mat ink = page ? renderInk(*page, scale) : cv::Mat();
        if (ink.empty())
            throw Error("%1: the file is damaged", file);
        std::vector<PdfWord> words = readPdfWords(*page, scale);
        if (words.empty() && cv::countNonZero(ink) > 0)
            throw Error("%1: page %2 has no text layer; apply text recognition (OCR) to a scanned report first", file,
                        index + 1);
        if (words.size() > maxPageWordCount)
            throw Error("%1: page %2 has more than %3 words", file, index + 1, maxPageWordCount);
        applyDrawnMarks(words, ink);
        text += formatPdfPage(std::move(words), ink);
    }
    return text;
}

} // namespace pantomo
