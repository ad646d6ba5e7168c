#include "core/features/study/web/html.h"

#include "core/base/installation.h"
#include "core/base/qt/convert.h"

#include <QCryptographicHash>
#include <algorithm>
#include <format>

namespace pantomo {

std::string escapeHtml(std::string_view text) {
    return toQt(text).toHtmlEscaped().toStdString();
}

std::string makeHtmlElement(std::string_view tag, std::string_view text, std::string_view className) {
    return std::format("<{0}{1}>{2}</{0}>", tag, className.empty() ? "" : std::format(R"( class="{}")", className),
                       escapeHtml(text));
}

std::string getLanguageTag(const Language& language) {
    std::string tag = language.id;
    std::ranges::replace(tag, '_', '-');
    return tag;
}

std::string makeCspHash(std::string_view content) {
    return "'sha256-" + QCryptographicHash::hash(content, QCryptographicHash::Sha256).toBase64().toStdString() + "'";
}

std::string makeHtmlDocument(std::string_view title, std::string_view bodyHtml) {
    static const std::string style = readFile(resourcePath("web/document.css"), mebibyte);
    return std::format(R"(<!DOCTYPE html>
<html lang="{}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src {}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title><style>{}</style></head>
<body>{}</body></html>
)",
                       getLanguageTag(currentLanguage()), makeCspHash(style), escapeHtml(title), style, bodyHtml);
}

} // namespace pantomo
