#include "core/features/review/export/tooth_table.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"

#include <array>

namespace pantomo {
namespace {

std::vector<std::string> headerFor(const std::vector<Condition>& conditions) {
    std::vector<std::string> header = {"radiograph", "synthetic", "age",    "quality", "caution",     "model",
                                       "reader",     "signed",    "tooth",  "kind",    "score",       "x",
                                       "y",          "width",     "height", "area",    "experimental"};
    for (const Condition& condition : conditions)
        for (const char* column : {"_probability", "_predicted", "_verdict", "_labelled"})
            header.push_back(condition.id + column);
    return header;
}

} // namespace

ToothTable::ToothTable(std::vector<Condition> conditions, bool synthetic)
    : conditions_(std::move(conditions)), synthetic_(synthetic), csv_(headerFor(conditions_)) {}

void ToothTable::add(const ExportedCase& exported) {
    const CaseDocument& document = exported.document;
    for (const Tooth& tooth : document.teeth().teeth)
        addRow(exported, tooth, false);
    for (const auto& [finding, verdict] : document.review().verdicts)
        if (finding.condition == missingTooth && verdict == Verdict::Present)
            addRow(exported, {finding.tooth}, true);
    for (const int site : findLabelledSitesWithoutOutline(document))
        addRow(exported, {site}, false);
}

std::vector<int> ToothTable::findLabelledSitesWithoutOutline(const CaseDocument& document) const {
    std::vector<int> sites;
    for (const int site : fdi::all()) {
        const auto isLabelled = [&](const Condition& condition) {
            return document.label({site, condition.id}, LabelSource::Imported) != nullptr;
        };
        if (findTooth(document.teeth(), site) == nullptr &&
            document.review().verdict({site, missingTooth}) != Verdict::Present &&
            std::ranges::any_of(conditions_, isLabelled))
            sites.push_back(site);
    }
    return sites;
}

void ToothTable::addRow(const ExportedCase& exported, const Tooth& tooth, bool isMissing) {
    const CaseDocument& document = exported.document;
    constexpr std::array kinds = {"natural", "supernumerary", "implant"};
    const bool hasOutline = !tooth.mask.empty();
    std::string cautions(cautionId(exported.analysis.caution));
    if (document.record().mirrored)
        cautions += cautions.empty() ? "mirrored" : " mirrored";
    csv_.add(exported.stem).add(synthetic_).add(document.record().age).add(document.review().field(field::quality));
    csv_.add(cautions).add(document.teeth().model).add(document.person()).add(document.isSigned());
    csv_.add(siteOf(tooth.number))
        .add(isMissing ? "missing" : kinds.at(static_cast<std::size_t>(kindOf(tooth.number))));
    csv_.add(hasOutline ? std::optional(tooth.score) : std::nullopt);
    const Box& box = tooth.mask.box();
    for (const int value : {box.x, box.y, box.width, box.height, static_cast<int>(tooth.mask.area())})
        csv_.add(hasOutline ? std::optional(value) : std::nullopt);
    std::string experimental;
    for (const Prediction& prediction : tooth.predictions)
        if (prediction.experimental)
            experimental += (experimental.empty() ? "" : " ") + prediction.condition;
    csv_.add(experimental);
    for (const Condition& condition : conditions_) {
        const Finding finding{tooth.number, condition.id};
        if (const Prediction* prediction = tooth.prediction(condition.id))
            csv_.add(prediction->probability).add(prediction->positive());
        else
            csv_.add("").add("");
        const auto verdict = document.review().verdict(finding);
        const bool reported = document.label(finding, LabelSource::Report) != nullptr;
        const bool imported = document.label(finding, LabelSource::Imported) != nullptr;
        csv_.add(verdict ? verdictId(*verdict) : "");
        csv_.add(reported ? (imported ? "report imported" : "report") : (imported ? "imported" : ""));
    }
    csv_.endRow();
}

} // namespace pantomo
