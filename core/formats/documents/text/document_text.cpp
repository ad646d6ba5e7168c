#include "core/formats/documents/text/document_text.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/base/text/text_decoding.h"
#include "core/formats/documents/text/format_readers.h"

#include <QRegularExpression>
#include <algorithm>

namespace pantomo {
namespace {

constexpr std::uintmax_t maxDocumentSize = 50 * mebibyte; // including embedded images

bool isRtf(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())).starts_with("{\\rtf");
}

bool isHtml(std::string_view text) {
    static const QRegularExpression markup(
        R"(</?(html|body|p|br|div|span|font|[bius]|em|strong|del|[uo]l|li|table|tr|td|h[1-6])(\s[^<>]*|/)?>|&([a-z]{2,8}|#\d+|#x[\da-f]+);)",
        QRegularExpression::CaseInsensitiveOption);
    return text.find_first_of("<&") != std::string_view::npos && toQt(text).contains(markup);
}

std::string normaliseLineEndings(std::string text) {
    return text.contains('\r') ? toQt(text).replace("\r\n", "\n").replace('\r', '\n').toStdString() : std::move(text);
}

std::string readAnyFormat(const Path& file) {
    std::string bytes = readFile(file, maxDocumentSize);
    if (bytes.starts_with("PK\x03\x04"))
        return readOfficeText(file);
    if (bytes.starts_with("%PDF-"))
        return readPdfText(file, bytes);
    if (bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw Error("%1: Word 97-2003 and password-protected documents are not supported; save it as .docx without a "
                    "password",
                    file);
    if (isRtf(bytes)) {
        if (std::optional<std::string> text = convertRtfToText(bytes))
            return std::move(*text);
        throw Error("%1: the RTF document is truncated or uses an unsupported feature; save it as .docx", file);
    }
    const std::optional<std::string> text = decodeText(std::move(bytes));
    if (!text)
        throw Error("%1: the file format is not supported; save it as .txt, .docx, .odt, .rtf or .pdf", file);
    return decodeMarkup(*text);
}

} // namespace

std::string readDocumentText(const Path& file) {
    std::string text = readAnyFormat(file);
    if (text.size() > maxDocumentTextSize)
        throw Error("%1: this document is too large: a report may have %2 MiB of text", file,
                    maxDocumentTextSize / mebibyte);
    return text;
}

std::string decodeMarkup(std::string_view text) {
    std::string result(text);
    if (text.size() <= 4 * maxDocumentTextSize) {
        if (isRtf(text))
            return convertRtfToText(text).value_or(result);
        // Database exports often escape their HTML a second time.
        for (int pass = 0; pass < 2 && isHtml(result); ++pass)
            result = convertHtmlToText(result).value_or(result);
    }
    return normaliseLineEndings(std::move(result));
}

bool containsUndecodedMarkup(std::string_view text) {
    static const QRegularExpression markup(
        R"(</[A-Za-z][\w:.-]*>|<[A-Za-z][\w:]*(\s+[\w:-]+=[^<>]*|\s*/)>|&([A-Za-z]{2,8}|#x?[\dA-Fa-f]+);)"    // XML and
                                                                                                              // HTML
        R"(|\{\\|\\(par|fs\d|'[\da-f]{2}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|\.br\\|X[\dA-F]{2}\\)|[.:;]\s?\\[rn])" // RTF, C,
                                                                                                              // HL7
        R"(|[A-Za-z][=%](C3[=%][89AB]|[EF])[\dA-F][a-z])"            // quoted-printable and URL encoding
        R"(|[A-Za-z]\?[a-z]{2,}+(?!=)|\x{FFFD}|\e\[)"                // lost characters, ANSI escapes
        R"(|\x{C3}[\x{80}-\x{BF}\x{2018}-\x{2030}\x{161}\x{152}])"); // UTF-8 read as Windows-1252
    const bool hasCandidate = text.find_first_of("<&\\=%?\x1B\xEF") != std::string_view::npos || text.contains("Ã");
    return hasCandidate && toQt(text).contains(markup);
}

std::string formatTableRow(const std::vector<std::string>& cells) {
    constexpr std::size_t maxDataCellSize = 200;
    const bool isLayout = cells.size() == 1 || std::ranges::any_of(cells, [](const std::string& cell) {
                              return cell.size() > maxDataCellSize && std::ranges::count(cell, '\n') > 1;
                          });
    std::string row;
    for (const std::string& cell : cells) {
        QStringList lines = toQt(cell).split('\n');
        for (QString& line : lines)
            line = isLayout ? line : line.simplified();
        lines.removeAll(QString());
        row += lines.join(isLayout ? "\n" : "; ").toStdString() + (isLayout || &cell == &cells.back() ? '\n' : '\t');
    }
    return row;
}

std::string_view getSymbolCheckBox(std::string_view font, unsigned code) {
    const auto isOneOf = [&](std::string_view codes) { return codes.contains(static_cast<char>(code & 0xFF)); };
    if (font == "Wingdings")
        return isOneOf("\x78\xFC\xFD\xFE") ? checkedBox : isOneOf("\x6F\x70\x71\x72\xA8") ? uncheckedBox : "";
    if (font == "Wingdings 2")
        return isOneOf("\x50\x51\x52\x53\x54") ? checkedBox : isOneOf("\x2A\xA3") ? uncheckedBox : "";
    return {};
}

} // namespace pantomo
