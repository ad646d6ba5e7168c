#include "core/domain/tooth_id.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"

#include <array>

namespace pantomo {
namespace {

/// Universal counts clockwise from the patient's upper right: permanent teeth 1 to 32, deciduous teeth A to T.
std::string universalName(int site) {
    const int perQuadrant = fdi::isPermanent(site) ? 8 : 5;
    const int quadrant = (fdi::quadrant(site) - 1) % 4;
    const int index =
        quadrant * perQuadrant + (quadrant % 2 == 0 ? perQuadrant - fdi::position(site) : fdi::position(site) - 1);
    return fdi::isPermanent(site) ? std::to_string(index + 1) : std::string(1, static_cast<char>('A' + index));
}

/// The typed form, in which letters stand for the quadrant's bracket.
std::string palmerName(int site) {
    return {fdi::isUpper(site) ? 'U' : 'L', fdi::isPatientRight(site) ? 'R' : 'L',
            static_cast<char>((fdi::isPermanent(site) ? '1' : 'A') + fdi::position(site) - 1)};
}

std::string typeOf(int site) {
    const std::array types = {message("central incisor"), message("lateral incisor"), message("canine"),
                              message("first premolar"),  message("second premolar"), message("first molar"),
                              message("second molar"),    message("third molar")};
    const std::array deciduous = {message("deciduous central incisor"), message("deciduous lateral incisor"),
                                  message("deciduous canine"), message("deciduous first molar"),
                                  message("deciduous second molar")};
    const int index = fdi::position(site) - 1;
    return fdi::isPermanent(site) ? types.at(index) : deciduous.at(index);
}

} // namespace

bool isToothId(int id) {
    return id > 0 && kindOf(id) <= ToothKind::Implant && fdi::isValid(siteOf(id));
}

std::optional<int> siteBeside(int site, int direction) {
    const bool outwards = fdi::isPatientRight(site) == (direction < 0);
    const int beside = outwards ? site + 1 : (fdi::position(site) == 1 ? fdi::mirrored(site) : site - 1);
    return fdi::isValid(beside) ? std::optional(beside) : std::nullopt;
}

std::string toothClassName(int tooth) {
    const std::string_view word = kindWords.at(static_cast<std::size_t>(kindOf(tooth)));
    return std::to_string(siteOf(tooth)) + (word.empty() ? "" : " ") + std::string(word);
}

std::string toothLabel(int id, Notation notation) {
    constexpr std::array marks = {"", "+", "i"};
    const int site = siteOf(id);
    const std::string name = notation == Notation::Fdi         ? std::to_string(site)
                             : notation == Notation::Universal ? universalName(site)
                                                               : palmerName(site);
    return name + marks.at(static_cast<std::size_t>(kindOf(id)));
}

std::string toothDescription(int id) {
    const int site = siteOf(id);
    const std::array quadrants = {message("Upper right %1", typeOf(site)), message("Upper left %1", typeOf(site)),
                                  message("Lower left %1", typeOf(site)), message("Lower right %1", typeOf(site))};
    const std::string& natural = quadrants.at((fdi::quadrant(site) - 1) % 4);
    if (kindOf(id) == ToothKind::Natural)
        return natural;
    return kindOf(id) == ToothKind::Implant ? message("%1: implant", natural) : message("%1: supernumerary", natural);
}

} // namespace pantomo
