#include "core/domain/patient_identity.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"

#include <algorithm>
#include <ranges>
#include <vector>

namespace pantomo {
namespace {

/// Replaces the accented letters U+00C0 to U+00FF by their base letters, and name separators by spaces.
std::string foldPersonName(std::string_view name) {
    constexpr std::string_view baseLetters = "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty";
    std::string folded;
    for (std::size_t index = 0; index < name.size(); ++index) {
        if (name[index] == '\xC3' && index + 1 < name.size())
            folded += baseLetters[name[++index] & 0x3F];
        else
            folded += std::string_view("^,-.").contains(name[index]) ? ' ' : name[index];
    }
    return folded;
}

/// The components of the first (alphabetic) group of a name.
std::vector<std::string> splitPersonName(std::string_view name) {
    std::vector<std::string> components;
    for (const auto word : foldPersonName(name.substr(0, name.find('=', 1))) | std::views::split(' '))
        if (std::string component = plainName(std::string_view(word)); !component.empty())
            components.push_back(std::move(component));
    return components;
}

bool areNamesCompatible(std::string_view first, std::string_view second) {
    const auto isInitialOf = [](const std::string& initial, const std::string& word) {
        return initial.size() == 1 && initial[0] >= 'a' && word.starts_with(initial);
    };
    const std::vector<std::string> firstComponents = splitPersonName(first);
    const std::vector<std::string> secondComponents = splitPersonName(second);
    return std::ranges::all_of(std::views::zip(firstComponents, secondComponents), [&](const auto& pair) {
        const auto& [left, right] = pair;
        return left == right || isInitialOf(left, right) || isInitialOf(right, left);
    });
}

bool areStatedAndDifferent(const std::string& first, const std::string& second) {
    return !first.empty() && !second.empty() && first != second;
}

} // namespace

std::string PatientIdentity::getKey() const {
    // DICOM allows no backslash in either part.
    return id.empty() || issuer.empty() ? id : id + '\\' + issuer;
}

std::string PatientIdentity::formatText() const {
    std::vector<std::string> parts{name, issuer.empty() ? id : id + " (" + issuer + ")", birthDate};
    std::erase(parts, std::string());
    return joined(parts);
}

bool areContradictory(const PatientIdentity& first, const PatientIdentity& second) {
    return areStatedAndDifferent(first.id, second.id) || areStatedAndDifferent(first.issuer, second.issuer) ||
           areStatedAndDifferent(first.birthDate, second.birthDate) || !areNamesCompatible(first.name, second.name);
}

bool isSamePatient(const PatientIdentity& first, const PatientIdentity& second) {
    if (first.id.empty() || first.id != second.id || areStatedAndDifferent(first.issuer, second.issuer) ||
        areStatedAndDifferent(first.birthDate, second.birthDate))
        return false;
    if (!first.birthDate.empty() && !second.birthDate.empty())
        return true;
    return areNamesCompatible(first.name, second.name) &&
           (first.issuer == second.issuer || (!first.name.empty() && !second.name.empty()));
}

} // namespace pantomo
