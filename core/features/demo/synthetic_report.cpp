#include "core/features/demo/synthetic_report.h"

#include "core/base/random.h"
#include "core/domain/condition.h"
#include "core/domain/fdi.h"

#include <algorithm>
#include <format>
#include <map>

namespace pantomo::demo {
namespace {

// The lexicon reads these, so they stay in English whatever the window's language.
const std::map<std::string_view, std::vector<std::string_view>> wordings = {
    {"endodontic_treatment", {"Endodontic treatment in {}.", "Root filling in {}.", "Root canal therapy of {}."}},
    {"coronal_destruction", {"Coronal destruction of {}.", "Gross coronal breakdown in {}."}},
    {"included_impacted", {"Included and impacted: {}.", "Impaction of {}, with no cyst."}},
    {"periapical_rarefaction",
     {"Periapical bone rarefaction at {}.", "Apical radiolucency on {}; clinical assessment is advised."}},
    {"unfilled_root_canal", {"Unfilled root canal in {}.", "Underfilled canal in {}."}},
    {"metallic_core", {"Metallic core in {}.", "Cast post in {}."}},
    {"root_fragment", {"Root fragment of {}.", "Residual root of {}."}},
    {"widened_apical_space", {"Widened apical periodontal space on {}."}},
    {"trabecular_modification", {"Altered trabecular pattern in the region of {}."}},
    {"extensive_restoration", {"Extensive restoration in {}.", "Overhanging restoration on {}."}},
    {"idiopathic_osteosclerosis", {"Idiopathic osteosclerosis near {}.", "Dense bone island below {}."}},
    {"unfavorable_eruption", {"Unfavourable position for eruption: {}."}},
    {"prolonged_retention", {"Prolonged retention of {}."}},
    {"caries", {"Caries in {}.", "Carious lesion in {}; clinical assessment is advised."}},
};

const std::vector<std::string_view> closings = {"The maxillary sinuses are clear.", "The condyles are normal.",
                                                "No bone loss."};

std::string listOf(std::vector<int> teeth) {
    std::ranges::sort(teeth);
    std::string text = teeth.size() == 1 ? "tooth " : "teeth ";
    for (std::size_t index = 0; index < teeth.size(); ++index)
        text += (index == 0 ? "" : index + 1 == teeth.size() ? " and " : ", ") + std::to_string(teeth[index]);
    return text;
}

} // namespace

std::string writeReport(const synth::Drawing& drawing, std::uint64_t seed) {
    Random random(seed);
    std::string report = "SYNTHETIC REPORT\n\n";
    int topics = 0;
    const auto add = [&](std::string_view wording, const std::vector<int>& teeth) {
        const std::string list = listOf(teeth);
        if (!teeth.empty())
            report += std::format("{:02}: {}\n", ++topics, std::vformat(wording, std::make_format_args(list)));
    };
    std::vector<int> missing;
    std::ranges::copy_if(fdi::permanent(), std::back_inserter(missing),
                         [&](int number) { return std::ranges::count(drawing.teeth, number, &Tooth::number) == 0; });
    add("Missing {}.", missing);
    for (const Condition& condition : builtInConditions()) {
        std::vector<int> teeth;
        for (const synth::Lesion& lesion : drawing.lesions)
            if (lesion.condition == condition.id)
                teeth.push_back(lesion.tooth);
        const std::vector<std::string_view>& choices = wordings.at(condition.id);
        add(choices[random.below(choices.size())], teeth);
    }
    return report + std::format("{:02}: {}\n", ++topics, closings[random.below(closings.size())]);
}

} // namespace pantomo::demo
