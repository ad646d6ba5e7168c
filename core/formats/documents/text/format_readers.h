#pragma once

#include "core/base/files.h"

#include <optional>
#include <vector>

/// The readers behind readDocumentText().
namespace pantomo {

inline constexpr std::string_view checkedBox = "☒";
inline constexpr std::string_view uncheckedBox = "☐";

std::string readOfficeText(const Path& file);
std::string readPdfText(const Path& file, const std::string& bytes);
/// These two return nullopt if the markup is malformed or has a feature whose appearance is not known.
std::optional<std::string> convertRtfToText(std::string_view rtf);
std::optional<std::string> convertHtmlToText(std::string_view html);

/// Joins `cells`, each of zero or more lines, into one line. The cells of a layout table stay separate paragraphs.
std::string formatTableRow(const std::vector<std::string>& cells);

/// The check box that the Wingdings or Wingdings 2 font shows for `code`; empty for any other font or glyph.
std::string_view getSymbolCheckBox(std::string_view font, unsigned code);

} // namespace pantomo
