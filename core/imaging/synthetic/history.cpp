#include "core/domain/fdi.h"
#include "core/imaging/synthetic/patient.h"

#include <algorithm>

namespace pantomo::synth {
namespace {

struct Habit {
    std::string_view condition;
    double chance; ///< of each of three tries in a mouth of average health
    std::vector<int> sites;
};

const std::vector<Habit>& habits() {
    static const std::vector<int> back = {36, 46, 16, 26, 37, 47, 17, 27, 35, 45, 15, 25, 14, 24, 34, 44};
    static const std::vector<int> treated = {36, 46, 16, 26, 37, 47, 35, 45, 15, 25, 14, 24, 11, 21, 12, 22};
    static const std::vector<int> lower = {35, 45, 36, 46, 34, 44, 37, 47};
    static const std::vector<Habit> table = {
        {"endodontic_treatment", 0.2, treated},
        {"coronal_destruction", 0.1, back},
        {"included_impacted", 0, {38, 48, 18, 28}},
        {"periapical_rarefaction", 0.25, {36, 46, 37, 47, 35, 45, 34, 44, 12, 22, 21, 14, 24}},
        {"unfilled_root_canal", 0.08, treated},
        {"metallic_core", 0.1, {35, 45, 15, 25, 14, 24, 11, 21, 12, 22, 36, 46}},
        {"root_fragment", 0.08, back},
        {"widened_apical_space", 0.08, lower},
        {"trabecular_modification", 0.05, lower},
        {"extensive_restoration", 0.12, back},
        {"idiopathic_osteosclerosis", 0.05, lower},
        {"unfavorable_eruption", 0, {38, 48}},
        {"prolonged_retention", 0.02, {35, 45}},
        {"caries", 0.35, back},
    };
    return table;
}

/// Sinks a third molar into the bone behind its neighbour, upright or leaning on it.
void bury(PlannedTooth& tooth, const PlannedTooth& neighbour, bool leaning, Random& random) {
    const bool upper = fdi::isUpper(tooth.number);
    const double depth = upper ? random.uniform(44, 66) : random.uniform(18, 32);
    tooth.tilt = leaning ? random.uniform(0.85, 1.6) : upper ? random.uniform(-0.55, 0.1) : random.uniform(0.1, 0.55);
    const double drop = depth + (leaning ? 16 * std::sin(tooth.tilt) : 0);
    const Point contact = neighbour.toPlan({neighbour.width / 2, drop});
    tooth.tip = {std::abs(contact.x) + 0.5 * tooth.width * std::cos(tooth.tilt) - (upper ? 2 : 0), contact.y};
    tooth.rootLength *= random.uniform(0.7, 0.95);
    tooth.crest.y += upper ? 14 : -26;
}

/// A second deciduous molar that stayed because no premolar came to replace it.
void retain(Patient& patient, int number) {
    PlannedTooth& tooth = patient.at(number);
    constexpr double extraWidth = 14;
    tooth.number += 40;
    tooth.kind = ToothKind::Molar;
    tooth.width += extraWidth;
    tooth.crownHeight *= 0.78;
    tooth.rootLength *= 0.5;
    tooth.tip += Point(extraWidth / 2 + 2, 6);
    for (int behind = number + 1; fdi::isPermanent(behind); ++behind) {
        patient.at(behind).tip += Point(extraWidth, -3);
        patient.at(behind).crest += Point(extraWidth, -3);
    }
}

void extract(PlannedTooth& tooth) {
    tooth.present = false;
    if (fdi::position(tooth.number) < 8)
        tooth.crest.y += fdi::isUpper(tooth.number) ? -9 : 11;
}

bool isSound(const PlannedTooth& tooth) {
    return tooth.present && tooth.conditions.empty();
}

void addThirdMolars(Patient& patient, Random& random) {
    const double burial = random.uniform(0.1, 0.8);
    const double removal = random.chance(0.3) ? 0.7 : 0.1;
    for (const int number : {18, 28, 38, 48}) {
        if (!isSound(patient.at(number)))
            continue;
        const bool leaning = !fdi::isUpper(number) && random.chance(0.7);
        if (random.chance(removal))
            extract(patient.at(number));
        else if (random.chance(burial))
            afflict(patient, number, leaning ? "unfavorable_eruption" : "included_impacted", random);
    }
}

} // namespace

std::vector<int> sitesOf(std::string_view condition) {
    const auto habit = std::ranges::find(habits(), condition, &Habit::condition);
    return habit == habits().end() ? std::vector<int>() : habit->sites;
}

void afflict(Patient& patient, int number, std::string_view condition, Random& random) {
    PlannedTooth& tooth = patient.at(number);
    tooth.conditions.emplace(condition);
    if (condition == "unfilled_root_canal" || condition == "metallic_core")
        tooth.conditions.emplace("endodontic_treatment");
    if (condition == "coronal_destruction")
        tooth.conditions.emplace("caries");
    if (condition == "prolonged_retention")
        retain(patient, number);
    if (condition == "included_impacted" || condition == "unfavorable_eruption") {
        tooth.conditions.emplace("included_impacted");
        bury(tooth, patient.at(number - 1), condition == "unfavorable_eruption", random);
    }
}

void addHistory(Patient& patient, std::string_view featured, Random& random) {
    const auto strike = [&](std::string_view condition) {
        const std::vector<int> sites = sitesOf(condition);
        const int number = sites[random.below(sites.size())];
        if (!isSound(patient.at(number)))
            return;
        afflict(patient, number, condition, random);
        // An apical lesion follows the death of the pulp, whose cause mostly shows too.
        if (condition == "periapical_rarefaction" && random.chance(0.7)) {
            const std::vector<std::string_view> causes = {"endodontic_treatment", "unfilled_root_canal", "caries",
                                                          "coronal_destruction", "root_fragment"};
            afflict(patient, number, causes[random.below(causes.size())], random);
        }
    };
    strike(featured);
    const double neglect = random.uniform(0.3, 1.6);
    for (const Habit& habit : habits())
        for (int attempt = 0; attempt < 3; ++attempt)
            if (random.chance(habit.chance * neglect))
                strike(habit.condition);
    addThirdMolars(patient, random);
    const Filling material = random.chance(0.55) ? Filling::Amalgam : Filling::Composite;
    for (PlannedTooth& tooth : patient.teeth) {
        const double wear = tooth.kind == ToothKind::Molar ? 1 : tooth.kind == ToothKind::Premolar ? 0.5 : 0.08;
        if (isSound(tooth) && random.chance(0.1 * wear * neglect * neglect))
            extract(tooth);
        else if (isSound(tooth) && wear > 0.1 && random.chance(0.4 * wear * neglect))
            tooth.filling = material;
    }
}

} // namespace pantomo::synth
