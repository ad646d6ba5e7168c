#include "core/imaging/dicom/write/dicom_values.h"

#include "core/domain/fdi.h"
#include "core/imaging/dicom/read/dicom_file.h"

#include <algorithm>
#include <array>
#include <format>

namespace pantomo::dicom {

void addToothCode(DcmItem& parent, const DcmTagKey& sequence, int site) {
    // SNOMED CT identifiers by quadrant and position, from DICOM PS3.16.
    constexpr std::array<std::array<int, 8>, 8> codes = {{
        {422653006, 424877001, 860767006, 57826002, 36492000, 865995000, 863902006, 68085002},
        {424399000, 423185002, 860780009, 61897005, 23226009, 865988009, 863901004, 87704003},
        {425106001, 423331005, 860782001, 2400006, 24573005, 866006002, 863898000, 74344005},
        {424575004, 423937004, 860785004, 80140008, 8873007, 866005003, 863899008, 38994002},
        {88824007, 65624003, 30618001, 17505006, 27855007},
        {51678005, 43622005, 73937000, 45234009, 51943008},
        {89552004, 14770005, 43281008, 38896004, 49330006},
        {67834006, 22445006, 6062009, 58646007, 61868007},
    }};
    constexpr std::array positions = {"central incisor", "lateral incisor", "canine",       "first premolar",
                                      "second premolar", "first molar",     "second molar", "third molar"};
    const int index = fdi::position(site) - 1;
    const bool isDeciduous = fdi::isDeciduous(site);
    const std::string meaning = std::format(
        "{} {} {} {} tooth", isDeciduous ? "Deciduous" : "Permanent", fdi::isUpper(site) ? "maxillary" : "mandibular",
        fdi::isPatientRight(site) ? "right" : "left", positions.at(isDeciduous && index >= 3 ? index + 2 : index));
    addCode(parent, sequence, std::to_string(codes.at(fdi::quadrant(site) - 1).at(index)).c_str(), "SCT",
            meaning.c_str());
}

std::string encodeDateTime(std::string_view isoTime) {
    std::string digits(isoTime.substr(0, std::string_view("YYYY-MM-DDThh:mm:ss").size()));
    std::erase_if(digits, [](char character) { return character < '0' || character > '9'; });
    return digits + "+0000";
}

std::string encodePersonName(std::string name) {
    if (const std::size_t comma = name.find(','); comma != std::string::npos && !name.contains('^'))
        name.replace(comma, name.compare(comma, 2, ", ") == 0 ? 2 : 1, "^");
    // A trailing separator distinguishes a single component from the retired unstructured form.
    return name.empty() || name.contains('^') ? encodeShortText(name, 64) : encodeShortText(name, 63) + '^';
}

std::string encodeShortText(std::string text, std::size_t maxLength) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == '\\'; }, ' ');
    while (maxLength > 0 && maxLength < text.size() && (text[maxLength] & 0xC0) == 0x80)
        --maxLength;
    return text.substr(0, maxLength);
}

} // namespace pantomo::dicom
