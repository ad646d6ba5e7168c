#pragma once

#include <string>

class DcmItem;
class DcmTagKey;

namespace pantomo::dicom {

/// Appends the code of an FDI number from CID 4018 (permanent teeth) or CID 4019 (deciduous teeth) to `sequence`.
void addToothCode(DcmItem& parent, const DcmTagKey& sequence, int site);

/// A DT value in UTC for a time in ISO 8601.
std::string encodeDateTime(std::string_view isoTime);

/// A PN value for a typed name. "Family, Given" and "Family^Given" give components; other text is one component.
std::string encodePersonName(std::string name);

/// `text` without backslashes and control characters, cut to at most `maxLength` bytes at a character boundary.
std::string encodeShortText(std::string text, std::size_t maxLength);

} // namespace pantomo::dicom
