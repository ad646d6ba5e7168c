#include "core/features/training/patient_split.h"

#include "core/base/random.h"

#include <algorithm>
#include <map>

namespace pantomo::training {
namespace {

constexpr std::array shares = {0.70, 0.15, 0.15};

std::array<double, 3> labelledBySplit(const std::vector<Patient>& patients) {
    std::array<double, 3> counts{};
    for (const Patient& patient : patients)
        if (patient.split != Split::Unlabelled)
            counts.at(static_cast<std::size_t>(patient.split)) += patient.labelled;
    return counts;
}

void dealFree(std::vector<Patient>& patients, std::uint64_t seed) {
    std::map<std::string, int> frequencies;
    std::vector<Patient*> free;
    for (Patient& patient : patients) {
        for (const std::string& condition : patient.present)
            ++frequencies[condition];
        if (patient.split == Split::Unlabelled && patient.labelled > 0)
            free.push_back(&patient);
    }
    Random(seed).shuffle(free);
    std::ranges::stable_sort(free, {}, [&](const Patient* patient) {
        std::pair<int, std::string_view> rarest(std::numeric_limits<int>::max(), "");
        for (const std::string& condition : patient->present)
            rarest = std::min(rarest, {frequencies[condition], condition});
        return rarest;
    });
    std::array<double, 3> counts = labelledBySplit(patients);
    for (Patient* patient : free) {
        const auto fullness = [&](std::size_t split) {
            return (counts[split] + patient->labelled / 2.0) / shares[split];
        };
        const std::size_t emptiest = std::ranges::min(std::array<std::size_t, 3>{0, 1, 2}, {}, fullness);
        counts[emptiest] += patient->labelled;
        patient->split = static_cast<Split>(emptiest);
    }
}

} // namespace

std::vector<Patient> patientsOf(Project& project) {
    std::vector<Patient> patients;
    std::map<std::string, std::size_t> places;
    for (const RadiographRecord& record : CaseStore(project).radiographs()) {
        const std::size_t place = places.emplace(record.getPatientKey(), patients.size()).first->second;
        Patient& patient = place == patients.size() ? patients.emplace_back() : patients[place];
        patient.radiographs.push_back(record);
        for (const Split split : {Split::Train, Split::Validation, Split::Test})
            if (record.split == splitIds.at(static_cast<std::size_t>(split)) &&
                (patient.split == Split::Unlabelled || split > patient.split))
                patient.split = split;
    }
    return patients;
}

void dealSplits(std::vector<Patient>& patients, std::uint64_t seed, bool first) {
    const auto has = [&](Split split) { return std::ranges::count(patients, split, &Patient::split) > 0; };
    const bool settled = !first && has(Split::Validation) && has(Split::Test);
    dealFree(patients, seed);
    if (const auto counts = labelledBySplit(patients); settled || (counts[1] > 0 && counts[2] > 0))
        return;
    for (Patient& patient : patients)
        if (patient.split == Split::Train && patient.labelled > 0)
            patient.split = Split::Unlabelled;
    dealFree(patients, seed);
}

void storeSplits(Project& project, const std::vector<Patient>& patients) {
    CaseStore cases(project);
    for (const Patient& patient : patients) {
        const std::string split = splitIds.at(static_cast<std::size_t>(patient.split));
        for (const RadiographRecord& known : patient.radiographs) {
            if (patient.split == Split::Unlabelled || known.split == split)
                continue;
            RadiographRecord record = cases.radiograph(known.id); // its other details may have been edited since
            record.split = split;
            cases.updateDetails(record);
        }
    }
}

} // namespace pantomo::training
