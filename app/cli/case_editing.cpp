#include "app/cli/case_editing.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"
#include "core/domain/annotation.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/review_fields.h"
#include "core/features/review/case_report.h"
#include "core/features/review/report_lines.h"
#include "core/features/review/report_pdf.h"
#include "core/features/review/tooth_edits.h"

#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>

namespace pantomo {
namespace {

struct CaseEditOptions {
    Path project;
    Id radiograph = 0;
    std::string reader;
    int site = 0;
    std::string toothKind = "natural";
    /// Condition ids by verdict id, or by "unreviewed".
    std::map<std::string, std::vector<std::string>> conditionsByVerdict;
    /// By option name without its dashes.
    std::map<std::string, std::optional<std::string>> values;
    std::vector<double> coordinates;
    std::vector<int> removedNumbers;
    std::vector<std::string> notes;
    bool clearsNotes = false;

    const std::optional<std::string>& getValue(const char* name) const { return values.at(name); }
};

const std::vector<std::string> editedToothKindIds = {"natural", "supernumerary", "implant"};
const std::vector<std::string> editedAnnotationKindIds = {"length", "angle", "arrow", "lesion"};
const std::map<std::string, std::string> siteConditionsByName = {{"missing", missingTooth},
                                                                 {"implant", implantFinding}};

/// Calls `visit(name, value, ids)` for each enumerated attribute of `charting`; `ids` is in the enumerators' order.
template <class Charting>
void visitChartingChoices(Charting& charting, const auto& visit) {
    using Ids = std::vector<std::string>;
    const Ids depthIds = {"none", "enamel", "outer-dentine", "inner-dentine", "pulp"};
    const Ids boneIds = {"none", "coronal", "middle", "apical"};
    visit("caries-depth", charting.caries.depth, depthIds);
    visit("filling-depth", charting.filling.depth, depthIds);
    visit("prosthesis", charting.prosthesis, Ids{"none", "abutment", "pontic", "implant"});
    visit("mesial-bone", charting.mesialBone, boneIds);
    visit("distal-bone", charting.distalBone, boneIds);
    visit("angulation", charting.angulation,
          Ids{"none", "vertical", "mesioangular", "horizontal", "distoangular", "buccolingual", "inverted"});
    visit("canal", charting.canal, Ids{"none", "separate", "contact", "superimposed", "risk-signs"});
}

void applyVerdictOptions(Review& review, int tooth, const CaseEditOptions& options,
                         const std::vector<Condition>& conditions) {
    for (const auto& [verdict, names] : options.conditionsByVerdict) {
        for (const std::string& name : names) {
            const bool isAboutSite = siteConditionsByName.contains(name);
            if (!isAboutSite && !std::ranges::contains(conditions, name, &Condition::id))
                throw Error("the project has no condition '%1'; 'conditions list' prints the ids", name);
            const Finding finding{tooth, isAboutSite ? siteConditionsByName.at(name) : name};
            const bool isOutlined = review.teeth.contains(tooth);
            const bool isApplicable = finding.condition == missingTooth
                                          ? !isOutlined && kindOf(tooth) == ToothKind::Natural
                                          : isOutlined && (!isAboutSite || kindOf(tooth) == ToothKind::Implant);
            if (!isApplicable)
                throw Error("'%1' does not apply to %2; check --kind and whether it is outlined", name,
                            toothClassName(tooth));
            edits::setVerdict(review, finding,
                              verdict == "unreviewed" ? std::nullopt : std::optional(verdictFromId(verdict)));
        }
    }
}

void editCharting(CaseDocument& document, const CaseEditOptions& options, const std::vector<Condition>& conditions) {
    if (!fdi::isValid(options.site))
        throw Error("%1 is not an FDI tooth number.", options.site);
    const int tooth = toothId(options.site, fromId<ToothKind>(options.toothKind, editedToothKindIds));
    document.edit(makeEvent("chart", toothLabel(tooth)), [&](Review& review) {
        applyVerdictOptions(review, tooth, options, conditions);
        edits::dropOrphanedEntries(review);
        ToothCharting charting = readCharting(review, tooth);
        charting.caries.surfaces = edits::parseSurfaces(options.getValue("caries").value_or(charting.caries.surfaces));
        charting.filling.surfaces =
            edits::parseSurfaces(options.getValue("filling").value_or(charting.filling.surfaces));
        charting.note = std::string(trimmed(options.getValue("note").value_or(charting.note)));
        visitChartingChoices(charting, [&]<class Enum>(const char* name, Enum& value, const auto& ids) {
            if (const auto& id = options.getValue(name))
                value = fromId<Enum>(*id, ids);
        });
        if (charting == readCharting(review, tooth))
            return;
        const int chartedTooth = edits::chartTooth(review, tooth, charting);
        edits::dropOrphanedEntries(review);
        if (chartedTooth == tooth && readCharting(review, tooth) != charting)
            throw Error("this charting does not apply to %1: surfaces and bone levels need an outlined tooth, and "
                        "angulation and canal need a third molar",
                        toothClassName(tooth));
    });
}

void editAnnotations(CaseDocument& document, const CaseEditOptions& options,
                     const std::vector<Condition>& /*conditions*/) {
    std::optional<Annotation> added;
    if (const auto& kind = options.getValue("add")) {
        Annotation annotation{
            fromId<AnnotationKind>(*kind, editedAnnotationKindIds), {}, options.getValue("label").value_or("")};
        const RadiographRecord& record = document.record();
        for (std::size_t index = 0; index + 1 < options.coordinates.size(); index += 2) {
            const ImagePoint point{options.coordinates[index], options.coordinates[index + 1]};
            if (!(point.x >= 0 && point.x <= record.width && point.y >= 0 && point.y <= record.height))
                throw Error("point %1 lies outside the image of %2 x %3 pixels", index / 2 + 1, record.width,
                            record.height);
            annotation.points.push_back(point);
        }
        if (options.coordinates.size() % 2 != 0 || !decodeAnnotation(encodeAnnotation(annotation)))
            throw Error("--points needs 2 points for a length or an arrow, 3 for an angle, and 3 or more for a lesion");
        added = std::move(annotation);
    }
    for (const int number : options.removedNumbers)
        if (!readAnnotations(document.review()).contains(number))
            throw Error("the report has no annotation %1", number);
    for (const int number : options.removedNumbers)
        document.editFields(makeEvent("remove_annotation", number),
                            [number](Review& review) { removeAnnotation(review, number); });
    if (added) {
        Review changed = document.review();
        const int number = addAnnotation(changed, *added);
        document.editFields(makeEvent("add_annotation", number), [&](Review& review) { review = changed; });
    }
}

void editReportText(CaseDocument& document, const CaseEditOptions& options,
                    const std::vector<Condition>& /*conditions*/) {
    for (const auto& [key, eventId] : {std::pair(field::impression, "impression"),
                                       {field::recommendations, "impression"},
                                       {field::quality, "grade_image"}})
        if (const auto& text = options.getValue(key))
            document.setField(makeEvent(eventId), key, *text);
    document.editFields(makeEvent("edit_note"), [&](Review& review) {
        std::vector<std::string> notes = options.clearsNotes ? std::vector<std::string>() : notesOf(review);
        notes.append_range(options.notes);
        writeNotes(review, notes);
    });
}

} // namespace

std::string formatChartingJson(const Review& review) {
    using Json = nlohmann::ordered_json;
    std::map<int, Json> entries;
    const auto getEntry = [&entries](int tooth) -> Json& {
        const Json header = {{"tooth", siteOf(tooth)}, {"kind", idOf(kindOf(tooth), editedToothKindIds)}};
        return entries.try_emplace(tooth, header).first->second;
    };
    for (const auto& [finding, verdict] : review.verdicts) {
        const auto alias = std::ranges::find_if(siteConditionsByName,
                                                [&](const auto& entry) { return entry.second == finding.condition; });
        getEntry(finding.tooth)["verdicts"][alias != siteConditionsByName.end() ? alias->first : finding.condition] =
            verdictId(verdict);
    }
    for (const auto& [tooth, charting] : readCharting(review)) {
        Json& entry = getEntry(tooth);
        for (const auto& [name, text] : {std::pair("caries", charting.caries.surfaces),
                                         {"filling", charting.filling.surfaces},
                                         {"note", charting.note}})
            if (!text.empty())
                entry[name] = text;
        visitChartingChoices(charting, [&entry]<class Enum>(const char* name, const Enum& value, const auto& ids) {
            if (value != Enum{})
                entry[name] = idOf(value, ids);
        });
    }
    return Json(entries | std::views::values | std::ranges::to<std::vector>())
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

void addCaseEditingCommands(CLI::App& caseCommand,
                            const std::function<void(Project&, const std::string& reader)>& authenticate) {
    const auto options = std::make_shared<CaseEditOptions>();
    const auto addCommand = [&](const char* name, const char* description, decltype(editCharting)* edit) {
        CLI::App* command = caseCommand.add_subcommand(name, description);
        command->add_option("project", options->project, "The project's directory")->required();
        command->add_option("radiograph", options->radiograph, "The radiograph's id, as 'list' prints it")->required();
        command->add_option("--reader", options->reader, "Whose draft; a passphrase is read from standard input")
            ->required();
        return command->callback([options, edit, authenticate] {
            Project project = Project::open(options->project);
            authenticate(project, options->reader);
            CaseDocument document(project, options->radiograph, options->reader);
            edit(document, *options, project.conditions());
            const auto spacing = readAnnotations(document.review()).empty()
                                     ? std::nullopt
                                     : loadRadiograph(document.record().file).spacing;
            std::cout << formatPlainText(
                buildCaseReport(project, document, Notation::Fdi, spacing, ReportView::WithAmendment),
                loadReportSettings(project).isNumbered);
        });
    };
    // The callback form also receives an empty argument, which clears the value.
    const auto addValue = [&](CLI::App* command, const std::string& name, const std::string& description) {
        return command->add_option_function<std::string>(
            "--" + name, [value = &options->values[name]](const std::string& text) { *value = text; }, description);
    };

    CLI::App* chart = addCommand("chart", "Give verdicts on one tooth and chart it", editCharting);
    chart->add_option("--tooth", options->site, "The FDI number")->required();
    chart->add_option("--kind", options->toothKind, "What stands in that site")
        ->check(CLI::IsMember(editedToothKindIds));
    for (const std::string verdict : {"present", "absent", "unsure", "unreviewed"})
        chart
            ->add_option("--" + verdict, options->conditionsByVerdict[verdict], "Condition ids, 'missing' or 'implant'")
            ->delimiter(',');
    addValue(chart, "caries", "The carious surfaces, such as MOD");
    addValue(chart, "filling", "The filled surfaces");
    const ToothCharting emptyCharting;
    visitChartingChoices(emptyCharting, [&](const char* name, const auto& /*value*/, const auto& ids) {
        addValue(chart, name, "")->check(CLI::IsMember(ids));
    });
    addValue(chart, "note", "A note that the report prints with the tooth");

    CLI::App* annotate =
        addCommand("annotate", "Add or remove a measurement, an arrow or a lesion outline", editAnnotations);
    CLI::Option* add =
        addValue(annotate, "add", "The kind of the new annotation")->check(CLI::IsMember(editedAnnotationKindIds));
    annotate->add_option("--points", options->coordinates, "X,Y,X,Y... in pixels of the upright image")
        ->delimiter(',')
        ->needs(add);
    addValue(annotate, "label", "The text beside it")->needs(add);
    annotate->add_option("--remove", options->removedNumbers, "The numbers of annotations to remove")->delimiter(',');

    CLI::App* write = addCommand("write", "Set the parts of the report that belong to no tooth", editReportText);
    addValue(write, field::impression, "The impression");
    addValue(write, field::recommendations, "The recommendations");
    addValue(write, field::quality, "The image's quality")
        ->check(CLI::IsMember(qualityGrades() | std::views::keys | std::ranges::to<std::vector>()));
    write->add_option("--finding", options->notes, "A sentence to add to the other findings");
    write->add_flag("--clear-findings", options->clearsNotes, "Remove the existing other findings first");
}

} // namespace pantomo
