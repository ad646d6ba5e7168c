#include "core/features/study/case_replacement.h"

#include "core/base/ids.h"
#include "core/base/output.h"
#include "core/base/random.h"
#include "core/features/study/case_images.h"
#include "core/features/study/creation.h"
#include "core/features/study/neutral_codes.h"
#include "core/features/study/reading_order.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/output_log.h"

#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

/// Whether `tooth` may join `cases` in place of `item`.
bool isAvailable(const Candidate& tooth, const StudyCase& item, const std::vector<StudyCase>& cases,
                 const Protocol& protocol) {
    return std::ranges::none_of(cases, [&](const StudyCase& other) {
        // Practice feedback must not be about a tooth that a scored case shows.
        const bool isShownTogether = protocol.needsWholeImages() || areNeighbours(other.tooth, tooth.tooth);
        return other.radiograph == tooth.radiograph &&
               (protocol.caseUnit == CaseUnit::Radiograph || other.tooth == tooth.tooth ||
                (other.practice != item.practice && isShownTogether));
    });
}

Candidate drawReplacement(const Study& study, const Protocol& protocol, const StudyCase& item,
                          std::vector<Candidate> pool) {
    std::erase_if(pool, [&](const Candidate& tooth) { return !isEligible(tooth, protocol.sampling); });
    if (!item.practice)
        pool = filterByStratum(std::move(pool), item.stratum, protocol);
    const std::vector<StudyCase> cases = study.store().cases();
    const std::set<std::pair<Id, int>> rejected = study.store().getRejectedTeeth();
    std::set<std::optional<Id>> radiographs; // each whole radiograph has one chance, whatever its number of teeth
    std::erase_if(pool, [&](const Candidate& tooth) {
        return rejected.contains({*tooth.radiograph, tooth.tooth}) || !isAvailable(tooth, item, cases, protocol) ||
               (protocol.caseUnit == CaseUnit::Radiograph && !radiographs.insert(tooth.radiograph).second);
    });
    if (pool.empty())
        throw Error("no other tooth fits the stratum of case %1; remove the case instead", item.code);
    return pool[Random(protocol.plan.seed, rejected.size() + 1).below(pool.size())];
}

Candidate findPickedTooth(const Study& study, const Protocol& protocol, const StudyCase& item,
                          const std::vector<Candidate>& teeth, const ToothPick& pick) {
    const auto found = std::ranges::find_if(teeth, [&](const Candidate& tooth) {
        return tooth.radiograph == pick.radiograph && tooth.tooth == pick.tooth;
    });
    if (found == teeth.end())
        throw Error("the radiograph has no tooth %1, or is left out for burned-in text or unconfirmed numbering",
                    pick.tooth);
    if (!isAvailable(*found, item, study.store().cases(), protocol))
        throw Error("another case of the study already shows tooth %1 of this radiograph", pick.tooth);
    return *found;
}

/// The candidates that take the place of `item`: one, or all teeth of a whole radiograph.
std::vector<Candidate> findReplacements(const Study& study, const Protocol& protocol, const StudyCase& item,
                                        const CaseChoice& choice, const Progress& progress) {
    const auto* file = std::get_if<Path>(&choice);
    const auto* pick = std::get_if<ToothPick>(&choice);
    const SamplingMethod method = protocol.sampling.method;
    if (method == SamplingMethod::Imported)
        throw Error("this study was imported without images, so there is nothing to read");
    if (method == SamplingMethod::CropFolder) {
        if (file == nullptr)
            throw Error("case %1 is a ready-made crop; choose the image that replaces it", item.code);
        return {Candidate{.cropFile = *file, .stratum = item.stratum}};
    }
    if (method == SamplingMethod::HandPicked && pick == nullptr)
        throw Error("case %1 was picked by hand; choose the tooth that replaces it", item.code);
    if (method != SamplingMethod::HandPicked && (pick != nullptr || file != nullptr))
        throw Error("case %1 was drawn at random, so its replacement is drawn too and cannot be chosen", item.code);
    const std::vector<Candidate> teeth = projectTeeth(study.project(), protocol, progress);
    Candidate replacement = pick != nullptr ? findPickedTooth(study, protocol, item, teeth, *pick)
                                            : drawReplacement(study, protocol, item, teeth);
    replacement.stratum = item.stratum;
    return protocol.caseUnit == CaseUnit::Radiograph ? expandToRadiographs({replacement}, teeth)
                                                     : std::vector{replacement};
}

/// The cases that a reader sees together with `item`, including it.
std::vector<StudyCase> listScreenCases(const Study& study, CaseUnit unit, const StudyCase& item) {
    std::vector<StudyCase> cases = study.store().cases();
    std::erase_if(cases, [&](const StudyCase& other) {
        return unit == CaseUnit::Tooth ? other.id != item.id : other.image != item.image;
    });
    return cases;
}

/// The highest number in any case code.
std::size_t findMaxCaseNumber(const Study& study) {
    std::size_t maxNumber = 0;
    for (const StudyCase& item : study.store().cases())
        maxNumber =
            std::max<std::size_t>(maxNumber, std::stoul(item.code.substr(item.code.find_first_of("0123456789"))));
    return maxNumber;
}

/// Copies the labels and the models' outputs of `tooth` to the case `studyCase`. `models` are the names that
/// Candidate::outputs follow. Returns the models that have no output.
std::vector<std::string> storeCaseOutputs(StudyStore& store, Protocol& protocol, const std::vector<std::string>& models,
                                          Id studyCase, const Candidate& tooth) {
    std::vector<std::string> modelsWithoutOutput;
    for (const StudyReader& reader : store.readers()) {
        if (reader.group == Group::Report && !tooth.labelled.empty())
            store.addResponse({reader.id, studyCase, false, tooth.labelled});
        if (reader.group != Group::Model)
            continue;
        const auto index = static_cast<std::size_t>(std::ranges::find(models, reader.name) - models.begin());
        const ModelOutput output =
            index < tooth.outputs.size() ? tooth.outputs[index] : ModelOutput(protocol.conditions.size());
        store.addResponse({reader.id, studyCase, false, output.answers, output.probabilities});
        addModelSettings(protocol, reader.name, output);
        if (std::ranges::none_of(output.answers, isDecided))
            modelsWithoutOutput.push_back(reader.name);
    }
    return modelsWithoutOutput;
}

void redrawReadingOrders(const Study& study, const Protocol& protocol) {
    StudyStore store = study.store();
    const std::vector<StudyReader> people = study.people();
    for (const StudyReader& person : people)
        store.setTasks(person.id, {}); // the first arms are balanced over the readers who have tasks
    for (const StudyReader& person : people)
        store.setTasks(person.id, drawReadingOrder(store, protocol, person));
}

/// The code of another case of the same patient, or else an unused one.
std::string findPatientCode(Study& study, const std::string& patientKey) {
    const CaseStore store(study.project());
    const std::vector<StudyCase> cases = study.store().cases();
    for (const StudyCase& item : cases)
        if (item.radiograph && store.radiograph(*item.radiograph).getPatientKey() == patientKey)
            return item.patient;
    for (std::size_t index = 0;; ++index)
        if (std::string code = neutralCode("p", index, std::max(index + 1, cases.size()));
            !std::ranges::contains(cases, code, &StudyCase::patient))
            return code;
}

/// Recounts what depends on the set of cases.
void updateCaseCounts(Study& study, Protocol protocol, const std::set<Id>& trainingRadiographs) {
    std::set<Id> practiceScreens;
    std::set<Id> scoredScreens;
    std::set<Id> usedTraining;
    for (const StudyCase& item : study.store().cases()) {
        const Id screen = protocol.caseUnit == CaseUnit::Tooth ? item.id : item.image.value_or(0);
        (item.practice ? practiceScreens : scoredScreens).insert(screen);
        if (!item.practice && item.radiograph && trainingRadiographs.contains(*item.radiograph))
            usedTraining.insert(*item.radiograph);
    }
    if (scoredScreens.empty())
        throw Error("a study needs at least one case");
    protocol.practice = static_cast<int>(practiceScreens.size());
    protocol.repeats = std::min(protocol.repeats, static_cast<int>(scoredScreens.size()));
    setTrainingRadiographCount(protocol, usedTraining.size());
    StudyStore(study.store()).setProtocol(protocolJson(protocol));
}

} // namespace

void exportCrops(Study& study, const Path& directory, const Progress& progress) {
    if (!study.store().hasCrops())
        throw Error("this study was imported without images, so there is nothing to read");
    study.requireReleasedImages();
    OutputDirectory output(directory, {"study-crops", study.project().getUuid(), Privacy::DeIdentified});
    recordOutput(study.project(), "study-crops", directory);
    const auto write = [&](const Path& relative, const std::vector<std::uint8_t>& png) {
        output.write(relative, std::string(png.begin(), png.end()));
    };
    const std::vector<StudyCase> cases = study.store().cases();
    std::set<Id> writtenImages;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        progress(index, cases.size());
        const StudyCase& item = cases[index];
        write(item.code + ".png", study.store().crop(item.id).png);
        if (item.image && writtenImages.insert(*item.image).second)
            write(Path("whole") / (item.code + ".png"), study.store().getImage(*item.image));
    }
    output.commit();
}

void requireEditableCases(const Study& study) {
    study.requireOpen();
    if (!study.store().record().frozen.empty())
        throw Error("the protocol froze at the first answer, so the cases can no longer be changed");
    if (const std::vector<std::string> readers = study.packagesOut(); !readers.empty())
        throw Error("a package is out with %1, so the cases can no longer be changed", joined(readers));
}

std::vector<std::string> replaceCase(Study& study, std::string_view code, const CaseChoice& choice,
                                     const Progress& progress) {
    requireEditableCases(study);
    const Protocol drawn = study.protocol();
    const bool isWholeRadiograph = drawn.caseUnit == CaseUnit::Radiograph;
    const std::vector<StudyCase> oldCases = listScreenCases(study, drawn.caseUnit, study.findCase(code));
    // The tooth for which a whole radiograph was drawn determines the stratum.
    StudyCase item =
        std::ranges::min(oldCases, {}, [](const StudyCase& one) { return one.stratum == "same_radiograph"; });
    const std::vector<Candidate> replacements = findReplacements(study, drawn, item, choice, progress);
    const CaseImages images = renderCaseImages(study.project(), drawn, replacements);

    Transaction transaction(study.project().database());
    requireEditableCases(study);
    Protocol protocol = study.protocol();
    StudyStore store = study.store();
    const std::size_t maxCaseNumber = findMaxCaseNumber(study);
    for (const StudyCase& oldCase : oldCases) {
        if (oldCase.radiograph)
            store.addRejectedTooth(*oldCase.radiograph, oldCase.tooth);
        if (isWholeRadiograph)
            store.removeCase(oldCase.id);
    }
    item.radiograph = replacements.front().radiograph;
    item.source = toUtf8(replacements.front().cropFile.filename());
    if (item.radiograph)
        item.patient = findPatientCode(study, replacements.front().patient);
    if (item.radiograph && protocol.needsWholeImages())
        item.image = store.addImage(*item.radiograph, images.wholeImages.at(*item.radiograph));
    std::set<std::string> modelsWithoutOutput;
    std::vector<std::string> newCodes;
    for (const auto& [tooth, crop] : std::views::zip(replacements, images.crops)) {
        item.tooth = tooth.tooth;
        item.box = tooth.box;
        item.stratum = tooth.stratum;
        if (isWholeRadiograph) {
            const std::size_t index = maxCaseNumber + newCodes.size();
            item.code = newCodes.emplace_back(neutralCode(item.practice ? "practice" : "c", index, index + 1));
            item.id = store.addCase(item, crop);
        } else {
            store.replaceCase(item, crop);
        }
        modelsWithoutOutput.insert_range(storeCaseOutputs(store, protocol, drawn.models, item.id, tooth));
    }
    updateCaseCounts(study, protocol, findTrainingRadiographs(study.project(), protocol.models));
    if (isWholeRadiograph) {
        redrawReadingOrders(study, protocol);
        study.log(LogKind::Note, makeEvent("radiograph_replaced", oldCases.front().code, oldCases.back().code,
                                           newCodes.front(), newCodes.back()));
    } else {
        study.log(
            LogKind::Note,
            makeEvent(std::holds_alternative<std::monostate>(choice) ? "case_replaced" : "case_exchanged", item.code));
    }
    transaction.commit();
    return {modelsWithoutOutput.begin(), modelsWithoutOutput.end()};
}

void removeCase(Study& study, std::string_view code) {
    Transaction transaction(study.project().database());
    requireEditableCases(study);
    const Protocol protocol = study.protocol();
    StudyStore store = study.store();
    std::vector<LogEvent> codes;
    for (const StudyCase& item : listScreenCases(study, protocol.caseUnit, study.findCase(code))) {
        if (item.radiograph)
            store.addRejectedTooth(*item.radiograph, item.tooth);
        store.removeCase(item.id);
        codes.push_back(makeArgument(item.code));
    }
    updateCaseCounts(study, protocol, findTrainingRadiographs(study.project(), protocol.models));
    study.log(LogKind::Note, makeEvent("case_removed", makeList(std::move(codes))));
    transaction.commit();
}

} // namespace pantomo
