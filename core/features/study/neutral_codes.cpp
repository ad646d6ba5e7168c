#include "core/features/study/neutral_codes.h"

#include <algorithm>

namespace pantomo {

std::string neutralCode(const char* prefix, std::size_t index, std::size_t count) {
    const std::string digits = std::to_string(index + 1);
    return prefix + std::string(std::max<std::size_t>(3, std::to_string(count).size()) - digits.size(), '0') + digits;
}

std::vector<RatedCase> withNeutralCodes(std::vector<RatedCase> cases) {
    std::vector<std::string> patients;
    std::vector<std::string> names;
    for (const RatedCase& item : cases) {
        patients.push_back(item.patient);
        names.push_back(item.name);
    }
    const auto codeIn = [](std::vector<std::string> all, const char* prefix) {
        std::ranges::sort(all);
        all.erase(std::ranges::unique(all).begin(), all.end());
        return [all, prefix](const std::string& name) {
            return name.empty() ? name
                                : neutralCode(prefix, std::ranges::lower_bound(all, name) - all.begin(), all.size());
        };
    };
    const auto caseCode = codeIn(names, "c");
    const auto patientCode = codeIn(patients, "p");
    for (RatedCase& item : cases)
        item = {caseCode(item.name), patientCode(item.patient)};
    return cases;
}

} // namespace pantomo
