#pragma once

#include "core/base/files.h"

/// The visible text of documents, as UTF-8.
///
/// Each paragraph is a line, and a list entry starts with "- ". A table row is a line of tab-separated cells. A check
/// box is ☐ or ☒. Deleted, struck-through, hidden and placeholder text and comments are omitted.
namespace pantomo {

inline constexpr std::uintmax_t maxDocumentTextSize = mebibyte;

/// Reads plain text, HTML, RTF, PDF, .docx or .odt; the content decides which. Throws Error with the file name and the
/// cause if any part of the document's text cannot be read.
std::string readDocumentText(const Path& file);

/// Converts `text` if it is RTF or HTML, and normalises its line endings. Markup that cannot be decoded stays in the
/// result, where containsUndecodedMarkup() finds it.
std::string decodeMarkup(std::string_view text);

/// Whether `text` has tags, RTF control words, escape sequences, or UTF-8 that was decoded as another encoding.
bool containsUndecodedMarkup(std::string_view text);

} // namespace pantomo
