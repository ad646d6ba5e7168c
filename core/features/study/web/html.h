#pragma once

#include "core/base/language.h"

namespace pantomo {

/// For element content and double-quoted attribute values.
std::string escapeHtml(std::string_view text);
/// `text` is escaped.
std::string makeHtmlElement(std::string_view tag, std::string_view text, std::string_view className = {});
/// The BCP 47 tag, such as "pt-BR".
std::string getLanguageTag(const Language& language);

/// A complete document without scripts, in the current language, styled by resources/web/document.css.
std::string makeHtmlDocument(std::string_view title, std::string_view bodyHtml);

/// The Content-Security-Policy source expression that allows exactly this inline script or style sheet.
std::string makeCspHash(std::string_view content);

} // namespace pantomo
