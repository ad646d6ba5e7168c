#include "core/project/import/labels/quadrant_check.h"

#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/case_worklist.h"

#include <ranges>

namespace pantomo {
namespace {

std::size_t getJawIndex(int tooth) {
    return fdi::isUpper(siteOf(tooth)) ? 0 : 1;
}

using Renumbering = std::function<int(int)>;

void copyLabelLayer(Project& project, Id radiograph, const Layer& layer, const Renumbering& renumber) {
    CaseStore cases(project);
    const StatedNumbers stated = loadStatedNumbers(project, layer.id);
    StatedNumbers renumbered;
    for (const auto& [tooth, number] : stated)
        renumbered[renumber(tooth)] = number;
    std::set<std::string> complete;
    for (auto row = project.database().query("SELECT condition FROM label_coverage WHERE layer = ?", layer.id);
         row.next();)
        complete.insert(row.text(0));
    // Labels that were linked to another layer's teeth keep their numbers, unless a stated tooth takes the number.
    std::vector<ToothLabel> labels;
    for (ToothLabel& label : cases.layerLabels(layer.id)) {
        if (stated.contains(label.tooth))
            labels.push_back({renumber(label.tooth), label.condition, label.evidence});
        else if (renumbered.contains(label.tooth))
            complete.erase(label.condition);
        else
            labels.push_back(std::move(label));
    }
    std::vector<Tooth> linkedTeeth = cases.layerTeeth(layer.id).teeth;
    std::erase_if(linkedTeeth, [&](const Tooth& tooth) { return stated.contains(tooth.number); });
    cases.saveLabels(radiograph, LabelSource::Imported, layer.source, labels, linkedTeeth, complete);
    saveStatedNumbers(project, cases.layers(radiograph).back().id, renumbered);
}

void copyToothLayer(Project& project, Id radiograph, const Layer& layer, const Renumbering& renumber) {
    CaseStore cases(project);
    Analysis analysis = cases.layerTeeth(layer.id);
    for (Tooth& tooth : analysis.teeth)
        tooth.number = renumber(tooth.number);
    cases.saveTeeth(radiograph, layer.kind, analysis);
}

void requireNoContradictingReview(Project& project, Id radiograph, std::array<bool, 2> jaws) {
    const ReviewStore reviews(project);
    const auto person = reviews.lastToOutline(radiograph);
    if (!person)
        return;
    StatedNumbers numbers;
    for (const auto& [tooth, mask] : reviews.load(radiograph, *person).teeth)
        numbers[tooth] = {mask, true};
    const RadiographRecord record = CaseStore(project).radiograph(radiograph);
    for (const auto& [isDoubted, votes] : std::views::zip(jaws, countSideVotes(numbers, record.width)))
        if (isDoubted && votes.contradictingCount > 0)
            throw Error("%1: %2 has reviewed these teeth with the contradicting numbers. Renumber them in the review, "
                        "then swap again",
                        record.name, *person);
}

} // namespace

JawVotes countSideVotes(const StatedNumbers& numbers, int imageWidth) {
    constexpr double midlineFraction = 0.03;
    std::array<std::vector<std::pair<int, double>>, 2> positionsByJaw; // along the arch, and in the image
    JawVotes votes;
    for (const auto& [tooth, number] : numbers) {
        ++votes.at(getJawIndex(tooth)).toothCount;
        if (const Box& box = number.mask.box(); !box.empty())
            positionsByJaw.at(getJawIndex(tooth))
                .emplace_back(fdi::archPlace(siteOf(tooth)), (box.x + box.width / 2.0) / imageWidth - 0.5);
    }
    for (const auto& [jaw, positions] : std::views::zip(votes, positionsByJaw)) {
        int concordance = 0;
        for (const auto& [archPosition, offset] : positions) {
            for (const auto& [otherPosition, otherOffset] : positions)
                if (archPosition > otherPosition)
                    concordance += offset > otherOffset ? 1 : -1;
            if (std::abs(archPosition) >= 2 && std::abs(offset) > midlineFraction)
                ++((archPosition > 0) == (offset > 0) ? jaw.consistentCount : jaw.contradictingCount);
        }
        if (concordance > 0)
            jaw.contradictingCount = 0;
    }
    return votes;
}

void addNumberingDoubt(Project& project, Id radiograph, Id layer, std::array<bool, 2> jaws) {
    project.database().run("INSERT OR REPLACE INTO numbering_doubts VALUES (?, ?, ?, ?)", layer, radiograph, jaws[0],
                           jaws[1]);
    WorklistStore(project).refresh(radiograph);
}

std::vector<NumberingDoubt> listNumberingDoubts(const Project& project) {
    std::vector<NumberingDoubt> doubts;
    for (auto row =
             project.database().query("SELECT DISTINCT source, upper_jaw, lower_jaw, d.radiograph "
                                      "FROM numbering_doubts d JOIN layers l ON l.id = layer ORDER BY 1, 2, 3, 4");
         row.next();) {
        NumberingDoubt doubt{row.text(0), row.integer(1) != 0, row.integer(2) != 0};
        if (doubts.empty() || doubts.back().source != doubt.source || doubts.back().upperJaw != doubt.upperJaw ||
            doubts.back().lowerJaw != doubt.lowerJaw)
            doubts.push_back(std::move(doubt));
        doubts.back().radiographs.push_back(row.integer(3));
    }
    return doubts;
}

std::string describeJaws(const NumberingDoubt& doubt) {
    return doubt.upperJaw && doubt.lowerJaw ? message("both jaws")
           : doubt.upperJaw                 ? message("upper jaw")
                                            : message("lower jaw");
}

std::size_t resolveNumberingDoubt(Project& project, const NumberingDoubt& doubt, NumberingDecision decision,
                                  const Progress& progress, const Failed& onError) {
    const std::array jaws = {doubt.upperJaw, doubt.lowerJaw};
    const Renumbering renumber = [&](int tooth) {
        return decision == NumberingDecision::Swap && jaws.at(getJawIndex(tooth))
                   ? toothId(fdi::mirrored(siteOf(tooth)), kindOf(tooth))
                   : tooth;
    };
    Database& database = project.database();
    std::size_t resolvedCount = 0;
    for (const auto& [index, radiograph] : std::views::enumerate(doubt.radiographs)) {
        progress(static_cast<std::size_t>(index), doubt.radiographs.size());
        try {
            Transaction transaction(database);
            if (decision == NumberingDecision::Swap)
                requireNoContradictingReview(project, radiograph, jaws);
            for (const Layer& layer : CaseStore(project).layers(radiograph)) {
                if (layer.source != doubt.source ||
                    !database.integer(
                        "SELECT 1 FROM numbering_doubts WHERE layer = ? AND upper_jaw = ? AND lower_jaw = ?", layer.id,
                        jaws[0], jaws[1]))
                    continue;
                database.run("DELETE FROM numbering_doubts WHERE layer = ?", layer.id);
                (layer.kind == LayerKind::ImportedLabels ? copyLabelLayer : copyToothLayer)(project, radiograph, layer,
                                                                                            renumber);
            }
            WorklistStore(project).refresh(radiograph);
            transaction.commit();
            ++resolvedCount;
        } catch (const Error& error) {
            onError(error.what());
        }
    }
    return resolvedCount;
}

} // namespace pantomo
