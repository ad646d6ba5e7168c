#include "core/domain/condition_catalog.h"

#include "core/domain/stored_text.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace pantomo {
namespace {

std::vector<Condition> createBuiltInConditions() {
    return {
        {"endodontic_treatment",
         storedText("Endodontic treatment"),
         storedText("The pulp has been removed and the chamber and canals filled. Seen as radiopaque lines in the "
                    "canals."),
         {"root canal treatment", "root canal treated", "root canal filling", "root filling", "root canal obturation",
          "RCT", "tratamento endodôntico", "tratamento de canal", "tratamiento endodóntico", "endodoncia"},
         0x45C1FF},
        {"coronal_destruction",
         storedText("Coronal destruction"),
         storedText("Damage or decay of the crown. Seen as a radiolucent break in the crown's outline."),
         {"crown destruction", "destruição coronária", "destrucción coronaria"},
         0xFF8420},
        {"included_impacted",
         storedText("Included and impacted"),
         storedText("The tooth is held in bone or gum and cannot erupt by itself."),
         {"impacted", "impacted tooth", "impacted teeth", "impaction", "incluso", "impactado", "dente incluso",
          "diente impactado", "gömülü"},
         0xC45CFF},
        {"periapical_rarefaction",
         storedText("Periapical rarefaction"),
         storedText("Loss of bone density around the root's apex. Seen as a radiolucent area with a sharp or diffuse "
                    "border."),
         {"periapical lesion", "periapical radiolucency", "apical lesion", "apical periodontitis", "lesão periapical",
          "rarefação periapical", "lesión periapical"},
         0xFFE22E},
        {"unfilled_root_canal",
         storedText("Unfilled root canal"),
         storedText("A canal left unfilled, wholly or in part, after endodontic treatment."),
         {},
         0xFF4FA8},
        {"metallic_core",
         storedText("Metallic core"),
         storedText("A metal post that carries a restoration or crown. Seen as a highly radiopaque peg in the root."),
         {"post core", "post and core", "núcleo metálico"},
         0xB0BEC5},
        {"root_fragment",
         storedText("Root fragment"),
         storedText("Part of a root left behind after extraction or fracture, with no crown."),
         {"root piece", "retained root", "residual root", "root remnant", "resto radicular", "raiz residual"},
         0xB98A4E},
        {"widened_apical_space",
         storedText("Widened apical space"),
         storedText("The periodontal ligament space, normally thin and even, is enlarged around the apex."),
         {},
         0xFFF3B0},
        {"trabecular_modification",
         storedText("Trabecular modification"),
         storedText("A change in the pattern or density of the spongy bone around the tooth."),
         {},
         0x2E9688},
        {"extensive_restoration",
         storedText("Extensive restoration"),
         storedText("A large restoration, or restorative material beyond the tooth's contour."),
         {},
         0x00E0D8},
        {"idiopathic_osteosclerosis",
         storedText("Idiopathic osteosclerosis"),
         storedText("A local increase in bone density with no known cause. Seen as a radiopaque area with no dark "
                    "border."),
         {"dense bone island"},
         0xFFB3C7},
        {"unfavorable_eruption",
         storedText("Unfavourable position for eruption"),
         storedText("The tooth is tilted, rotated or displaced in a way that hinders its eruption."),
         {},
         0xB6FF2E},
        {"prolonged_retention",
         storedText("Prolonged retention"),
         storedText("A tooth, usually deciduous, that is still there after the age at which it is shed."),
         {},
         0x8FCF8A},
        {"caries",
         storedText("Caries"),
         storedText("Decay of enamel or dentine. Seen as a radiolucency within the tooth."),
         {"deep caries", "dental caries", "cavity", "cavities", "decay", "tooth decay", "carious lesion", "cárie",
          "Karies", "çürük", "derin çürük", "う蝕", "龋齿"},
         0xFF3B3B,
         {"C1", "C2", "C3", "C4"}},
        {"crown",
         storedText("Crown"),
         storedText("A prosthetic crown covers the tooth. Seen as a radiopaque cap with a smooth outline."),
         {"prosthetic crown", "dental crown", "coroa", "corona"},
         0xA79BFF,
         {},
         false},
        {"filling",
         storedText("Filling"),
         storedText("A direct restoration of any size. Seen as a sharply bounded radiopaque area in the crown."),
         {"fillings", "dental filling", "restoration", "restauração", "restauración", "dolgu"},
         0x2F6BFF,
         {},
         false},
        {"bone_loss",
         storedText("Bone loss"),
         storedText("The alveolar crest beside the tooth lies more than 2 mm from the cemento-enamel junction."),
         {"alveolar bone loss", "periodontal bone loss", "perda óssea", "pérdida ósea"},
         0x00C83C,
         {},
         false},
    };
}

} // namespace

ConditionCatalog::ConditionCatalog(std::vector<Condition> conditions) : conditions_(std::move(conditions)) {
    // F, H, I, M, N and X are shortcuts of the reading screen.
    constexpr std::string_view keys = "1234567890QWERTYUOPASDGJKLZCVB";
    constexpr std::array<std::uint32_t, 8> palette = {0xFF80AB, 0xB2FF59, 0x8C9EFF, 0xFFCC80,
                                                      0x64FFDA, 0xFFFF8D, 0xCE93D8, 0x80D8FF};
    for (std::size_t index = 0; index < conditions_.size(); ++index) {
        Condition& condition = conditions_[index];
        condition.key = keys.substr(std::min(index, keys.size()), 1);
        if (condition.colour == 0)
            condition.colour = palette.at(index % palette.size());
    }
}

const ConditionCatalog& ConditionCatalog::getBuiltIn() {
    static const ConditionCatalog catalog(createBuiltInConditions());
    return catalog;
}

std::vector<Condition> ConditionCatalog::getStudyDefaults() const {
    return conditions_ | std::views::filter(&Condition::isStudyDefault) | std::ranges::to<std::vector>();
}

const Condition* ConditionCatalog::findById(std::string_view id) const {
    const auto found = std::ranges::find(conditions_, id, &Condition::id);
    return found == conditions_.end() ? nullptr : &*found;
}

const Condition* ConditionCatalog::findByName(std::string_view name, NameNormalizer normalize) const {
    const std::string normalized = normalize(name);
    if (normalized.empty())
        return nullptr;
    const auto matches = [&](const std::string& candidate) { return normalize(candidate) == normalized; };
    for (const Condition& condition : conditions_)
        if (matches(condition.id) || matches(condition.name) || matches(storedCondition(condition).name))
            return &condition;
    for (const Condition& condition : conditions_)
        if (std::ranges::any_of(condition.aliases, matches))
            return &condition;
    return nullptr;
}

std::string ConditionCatalog::getName(std::string_view id) const {
    return nameOf(id, conditions_);
}

std::uint32_t ConditionCatalog::getColour(std::string_view id) const {
    const Condition* condition = findById(id);
    return condition != nullptr ? condition->colour : 0xE0E0E0;
}

std::string ConditionCatalog::makeId(std::string_view name) {
    if (std::ranges::any_of(name, [](unsigned char byte) { return byte >= 0x80; }))
        return {};
    std::string id;
    bool isWordStart = false;
    for (const char character : name) {
        const std::string normalized = plainName({&character, 1});
        if (!normalized.empty())
            id += (isWordStart && !id.empty() ? "_" : "") + normalized;
        isWordStart = normalized.empty();
    }
    return id;
}

bool ConditionCatalog::isValidId(std::string_view id) {
    return !id.empty() && id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

} // namespace pantomo
