#pragma once

#include <array>
#include <optional>
#include <string>

/// A reviewer can outline more than the 52 natural teeth. A tooth id is the FDI number of a site, plus 100 for a
/// supernumerary tooth beside that site or 200 for an implant in it.
namespace pantomo {

enum class ToothKind { Natural, Supernumerary, Implant };
enum class Notation { Fdi, Universal, Palmer };

constexpr int toothId(int site, ToothKind kind) {
    return site + 100 * static_cast<int>(kind);
}
constexpr int siteOf(int id) {
    return id % 100;
}
constexpr ToothKind kindOf(int id) {
    return static_cast<ToothKind>(id / 100);
}
bool isToothId(int id);

/// The next site of the same jaw and dentition to the viewer's left (-1) or right (1), across the midline too.
std::optional<int> siteBeside(int site, int direction);
/// The permanent tooth that replaces a deciduous one; a permanent tooth is its own.
constexpr int successorOf(int site) {
    return site > 50 ? site - 40 : site;
}

/// Indexed by ToothKind.
inline constexpr std::array<std::string_view, 3> kindWords = {"", "supernumerary", "implant"};
/// The name that Pantomo writes for a tooth id.
std::string toothClassName(int tooth);
/// For a label: "36", "19" or "LL6", with "+" after it for a supernumerary tooth and "i" for an implant.
std::string toothLabel(int id, Notation notation = Notation::Fdi);
/// For a heading: "Lower left first molar".
std::string toothDescription(int id);

} // namespace pantomo
