#include "core/features/study/sampling.h"

#include "core/base/ids.h"
#include "core/base/random.h"
#include "core/domain/fdi.h"
#include "core/domain/stored_text.h"
#include "core/features/study/study_events.h"
#include "core/project/analysis/model_registry.h"

#include <set>
#include <utility>

namespace pantomo {
namespace {

using Test = std::function<bool(const Candidate&)>;

struct Stratum {
    std::string id;
    LogEvent title;
    int wanted = 0;
    Test admits;
};

bool hasAny(const Answers& answers, Answer wanted) {
    return std::ranges::find(answers, wanted) != answers.end();
}

/// Fills strata from shuffled candidates. When a stratum finds its teeth taken, an earlier one gives way if it has
/// others to choose from, so a shortfall is never due to the order of the strata.
class Allocation {
public:
    Allocation(const std::vector<Candidate>& candidates, const std::vector<Stratum>& strata)
        : admitted_(strata.size()), owners_(candidates.size()) {
        for (std::size_t stratum = 0; stratum < strata.size(); ++stratum)
            for (std::size_t index = 0; index < candidates.size(); ++index)
                if (strata[stratum].admits(candidates[index]))
                    admitted_[stratum].push_back(index);
        firstFree_.resize(strata.size());
    }

    bool grow(std::size_t stratum) {
        std::vector<bool> asked(admitted_.size());
        return grow(stratum, asked);
    }
    const std::optional<std::size_t>& owner(std::size_t candidate) const { return owners_[candidate]; }

private:
    bool grow(std::size_t stratum, std::vector<bool>& asked) {
        asked[stratum] = true;
        const std::vector<std::size_t>& admitted = admitted_[stratum];
        for (std::size_t& next = firstFree_[stratum]; next < admitted.size(); ++next) {
            if (!owners_[admitted[next]]) {
                owners_[admitted[next]] = stratum;
                return true;
            }
        }
        for (const std::size_t index : admitted) {
            if (!asked[*owners_[index]] && grow(*owners_[index], asked)) {
                owners_[index] = stratum;
                return true;
            }
        }
        return false;
    }

    std::vector<std::vector<std::size_t>> admitted_;
    std::vector<std::optional<std::size_t>> owners_;
    std::vector<std::size_t> firstFree_;
};

std::set<std::optional<Id>> collectRadiographs(const std::vector<Candidate>& teeth) {
    std::set<std::optional<Id>> radiographs;
    for (const Candidate& tooth : teeth)
        radiographs.insert(tooth.radiograph);
    return radiographs;
}

void keepOneToothPerRadiograph(std::vector<Candidate>& teeth) {
    std::set<std::optional<Id>> seen;
    std::erase_if(teeth, [&](const Candidate& tooth) { return !seen.insert(tooth.radiograph).second; });
}

class Sampler {
public:
    Sampler(std::vector<Candidate> candidates, const StudyDesign& design)
        : pool_(std::move(candidates)), design_(design), sampling_(design.protocol.sampling),
          random_(design.protocol.plan.seed) {}

    Selection run();
    std::vector<Stratum> strata();

private:
    void keepEligible();
    std::vector<Candidate> takePractice(const std::vector<Candidate>& cases);
    std::vector<Stratum> errorStrata();
    std::vector<Stratum> findingStrata();
    std::vector<Stratum> pickedStrata() const;
    std::vector<Candidate> take(const std::vector<Stratum>& strata);
    bool isKnown(Answers Candidate::* source, std::size_t condition) const {
        return std::ranges::any_of(pool_,
                                   [&](const Candidate& tooth) { return isDecided((tooth.*source)[condition]); });
    }

    std::vector<Candidate> pool_;
    const StudyDesign& design_;
    const Sampling& sampling_;
    Random random_;
    std::vector<LogEvent> shortfalls_;
    std::vector<LogEvent> notes_;
};

void Sampler::keepEligible() {
    if (sampling_.method == SamplingMethod::HandPicked || sampling_.method == SamplingMethod::CropFolder)
        return;
    const auto otherCount = std::erase_if(
        pool_, [&](const Candidate& tooth) { return !sampling_.split.empty() && tooth.split != sampling_.split; });
    if (pool_.empty() && otherCount > 0)
        shortfalls_.push_back(makeEvent("empty_split", sampling_.split));
    const std::size_t radiographCount = collectRadiographs(pool_).size();
    if (std::erase_if(pool_, [&](const Candidate& tooth) { return !isEligible(tooth, sampling_); }) > 0)
        notes_.push_back(makeEvent("training_omitted", radiographCount - collectRadiographs(pool_).size()));
}

std::vector<Stratum> Sampler::errorStrata() {
    std::vector<Stratum> strata;
    std::vector<LogEvent> unassessed;
    std::vector<LogEvent> unlabelled;
    for (std::size_t index = 0; index < design_.protocol.conditions.size(); ++index) {
        const Condition condition = storedCondition(design_.protocol.conditions[index]);
        const LogEvent name = makeTerm(condition.name);
        const auto add = [&](const char* kind, const LogEvent& title, int wanted, bool predicted, bool labelled) {
            strata.push_back({condition.id + ':' + kind, title, wanted, [=](const Candidate& tooth) {
                                  return tooth.predicted[index] == toAnswer(predicted) &&
                                         tooth.labelled[index] == toAnswer(labelled);
                              }});
        };
        if (!isKnown(&Candidate::predicted, index)) {
            unassessed.push_back(name);
        } else if (!isKnown(&Candidate::labelled, index)) {
            unlabelled.push_back(name);
        } else {
            add("true_positive", makeEvent("true_positives", name), sampling_.truePositives, true, true);
            add("false_positive", makeEvent("false_positives", name), sampling_.falsePositives, true, false);
            add("false_negative", makeEvent("false_negatives", name), sampling_.falseNegatives, false, true);
        }
    }
    if (!unassessed.empty())
        shortfalls_.push_back(makeEvent("not_assessed", makeList(unassessed)));
    if (!unlabelled.empty())
        shortfalls_.push_back(makeEvent("not_labelled", makeList(unlabelled)));
    return strata;
}

std::vector<Stratum> Sampler::findingStrata() {
    std::vector<Stratum> strata;
    std::vector<std::pair<Answers Candidate::*, std::size_t>> known;
    for (std::size_t index = 0; index < design_.protocol.conditions.size(); ++index) {
        const Condition condition = storedCondition(design_.protocol.conditions[index]);
        const bool labelled = isKnown(&Candidate::labelled, index);
        const auto source = labelled ? &Candidate::labelled : &Candidate::predicted;
        if (isKnown(source, index))
            known.emplace_back(source, index);
        strata.push_back({condition.id + (labelled ? ":labelled" : ":predicted"), makeTerm(condition.name),
                          sampling_.perCondition,
                          [=](const Candidate& tooth) { return (tooth.*source)[index] == Answer::Present; }});
    }
    strata.push_back({"no_finding", makeTerm(storedText("Teeth without findings")), sampling_.withoutFindings,
                      [known](const Candidate& tooth) {
                          return std::ranges::all_of(
                              known, [&](const auto& one) { return (tooth.*one.first)[one.second] == Answer::Absent; });
                      }});
    return strata;
}

std::vector<Stratum> Sampler::pickedStrata() const {
    const auto isPicked = [this](const Candidate& tooth) {
        return std::ranges::any_of(design_.picks, [&](const ToothPick& pick) {
            return tooth.radiograph == pick.radiograph && tooth.tooth == pick.tooth;
        });
    };
    return {{"hand_picked", makeTerm(storedText("Picked teeth")), static_cast<int>(design_.picks.size()), isPicked}};
}

std::vector<Stratum> Sampler::strata() {
    const Test anything = [](const Candidate&) { return true; };
    if (sampling_.method == SamplingMethod::ModelErrors)
        return errorStrata();
    if (sampling_.method == SamplingMethod::Stratified)
        return findingStrata();
    if (sampling_.method == SamplingMethod::HandPicked)
        return pickedStrata();
    if (sampling_.method == SamplingMethod::Random)
        return {{"random",
                 makeTerm(design_.protocol.caseUnit == CaseUnit::Tooth ? storedText("Random teeth")
                                                                       : storedText("Random radiographs")),
                 sampling_.randomCases, anything}};
    return {{"folder", makeTerm(storedText("Crops")), static_cast<int>(pool_.size()) - design_.protocol.practice,
             anything}};
}

std::vector<Candidate> Sampler::take(const std::vector<Stratum>& strata) {
    Allocation allocation(pool_, strata);
    std::vector<int> found(strata.size());
    // A case for each in turn, so that strata which compete for teeth share the shortfall.
    for (bool grew = true; std::exchange(grew, false);)
        for (std::size_t stratum = 0; stratum < strata.size(); ++stratum)
            if (found[stratum] < strata[stratum].wanted && allocation.grow(stratum))
                grew = ++found[stratum] > 0;
    for (std::size_t stratum = 0; stratum < strata.size(); ++stratum)
        if (found[stratum] < strata[stratum].wanted)
            shortfalls_.push_back(
                makeEvent("stratum_shortfall", strata[stratum].title, found[stratum], strata[stratum].wanted));
    std::vector<Candidate> taken;
    std::vector<Candidate> left;
    for (std::size_t index = 0; index < pool_.size(); ++index) {
        if (const auto& owner = allocation.owner(index))
            taken.emplace_back(std::move(pool_[index])).stratum = strata[*owner].id;
        else
            left.push_back(std::move(pool_[index]));
    }
    pool_ = std::move(left);
    random_.shuffle(taken);
    return taken;
}

// Practice teaches most on teeth with a labelled finding. Its feedback must not be about a tooth that a case shows too.
std::vector<Candidate> Sampler::takePractice(const std::vector<Candidate>& cases) {
    const Protocol& protocol = design_.protocol;
    if (protocol.practice == 0)
        return {};
    std::erase_if(pool_, [&](const Candidate& tooth) {
        return tooth.radiograph && std::ranges::any_of(cases, [&](const Candidate& item) {
                   return item.radiograph == tooth.radiograph &&
                          (protocol.needsWholeImages() || areNeighbours(item.tooth, tooth.tooth));
               });
    });
    std::ranges::stable_partition(pool_,
                                  [](const Candidate& tooth) { return hasAny(tooth.labelled, Answer::Present); });
    if (protocol.caseUnit == CaseUnit::Radiograph)
        keepOneToothPerRadiograph(pool_);
    return take({{"practice", makeTerm(storedText("Practice cases")), protocol.practice,
                  [](const Candidate&) { return true; }}});
}

Selection Sampler::run() {
    keepEligible();
    if (pool_.empty())
        return {{}, {}, shortfalls_, notes_};
    const bool isWhole = design_.protocol.caseUnit == CaseUnit::Radiograph;
    const std::vector<Candidate> allTeeth = isWhole ? pool_ : std::vector<Candidate>();
    if (isWhole && sampling_.method == SamplingMethod::Random)
        keepOneToothPerRadiograph(pool_); // before shuffling, so that a radiograph's tooth count does not weight it
    random_.shuffle(pool_);
    Selection selection{take(strata())};
    selection.practice = takePractice(selection.cases);
    if (isWhole) {
        selection.cases = expandToRadiographs(selection.cases, allTeeth);
        selection.practice = expandToRadiographs(selection.practice, allTeeth);
    }
    selection.shortfalls = shortfalls_;
    selection.notes = notes_;
    return selection;
}

} // namespace

bool areNeighbours(int tooth, int other) {
    const int distance = std::abs(fdi::archPlace(tooth) - fdi::archPlace(other));
    const bool acrossMidline = fdi::isPatientRight(tooth) != fdi::isPatientRight(other);
    return fdi::isUpper(tooth) == fdi::isUpper(other) && distance <= (acrossMidline ? 2 : 1);
}

std::vector<std::string> resolveModels(Project& project, const StudyDesign& design) {
    const std::vector<std::string> known = ModelRegistry(project).listPredictingModels();
    std::vector<std::string> names = design.protocol.models;
    for (const ModelTable& table : design.modelTables) {
        if (std::ranges::contains(known, table.name) ||
            std::ranges::count(design.modelTables, table.name, &ModelTable::name) > 1)
            throw Error("there is already a model '%1'; choose another name", table.name);
        if (!std::ranges::contains(names, table.name))
            names.push_back(table.name);
    }
    if (design.protocol.models.empty())
        names.insert(names.end(), known.begin(), known.end());
    for (const std::string& name : names) {
        if (!std::ranges::contains(known, name) && !std::ranges::contains(design.modelTables, name, &ModelTable::name))
            throw Error("the project has no predictions of a model '%1'; there are: %2", name,
                        known.empty() ? message("none") : joined(known, "; "));
        if (std::ranges::count(names, name) > 1)
            throw Error("the model '%1' is named twice", name);
    }
    return names;
}

SamplingMethod getDefaultMethod(Project& project, const StudyDesign& design) {
    const CaseStore store(project);
    const auto hasLabels = [&](const RadiographRecord& record) {
        return store.labels(record.id, LabelSource::Report) || store.labels(record.id, LabelSource::Imported);
    };
    return design.protocol.caseUnit == CaseUnit::Tooth && !resolveModels(project, design).empty() &&
                   std::ranges::any_of(store.radiographs(), hasLabels)
               ? SamplingMethod::ModelErrors
               : SamplingMethod::Random;
}

std::string getDefaultSplit(Project& project) {
    return std::ranges::contains(CaseStore(project).radiographs(), "test", &RadiographRecord::split) ? "test" : "";
}

bool isEligible(const Candidate& candidate, const Sampling& sampling) {
    return (sampling.split.empty() || candidate.split == sampling.split) &&
           (sampling.includesTraining || !candidate.isTraining);
}

std::vector<Candidate> filterByStratum(std::vector<Candidate> candidates, std::string_view stratumId,
                                       const Protocol& protocol) {
    const StudyDesign design{protocol};
    const std::vector<Stratum> strata = Sampler(candidates, design).strata();
    const auto stratum = std::ranges::find(strata, stratumId, &Stratum::id);
    std::erase_if(candidates, [&](const Candidate& item) { return stratum == strata.end() || !stratum->admits(item); });
    return candidates;
}

std::vector<Candidate> expandToRadiographs(const std::vector<Candidate>& drawn, const std::vector<Candidate>& all) {
    std::vector<Candidate> representatives = drawn;
    keepOneToothPerRadiograph(representatives);
    std::vector<Candidate> expanded;
    for (const Candidate& representative : representatives) {
        const auto firstIndex = std::ssize(expanded);
        for (const Candidate& tooth : all) {
            if (tooth.radiograph != representative.radiograph)
                continue;
            const auto original = std::ranges::find_if(drawn, [&](const Candidate& item) {
                return item.radiograph == tooth.radiograph && item.tooth == tooth.tooth;
            });
            const bool isUniform = representative.stratum == "random" || representative.stratum == "practice";
            expanded.emplace_back(tooth).stratum = original != drawn.end() ? original->stratum
                                                   : isUniform             ? representative.stratum
                                                                           : "same_radiograph";
        }
        std::ranges::sort(expanded.begin() + firstIndex, expanded.end(), {}, [](const Candidate& tooth) {
            return std::tuple(!fdi::isUpper(tooth.tooth), 2 * tooth.box.x + tooth.box.width, tooth.tooth);
        });
    }
    return expanded;
}

Selection selectCases(std::vector<Candidate> candidates, const StudyDesign& design) {
    return Sampler(std::move(candidates), design).run();
}

Selection drawCases(Project& project, const StudyDesign& design, const Progress& progress) {
    Protocol protocol = design.protocol;
    validate(protocol);
    if (protocol.sampling.method == SamplingMethod::Imported)
        throw Error("a study of imported ratings has no cases to draw");
    const bool fromFolder = protocol.sampling.method == SamplingMethod::CropFolder;
    if (fromFolder && (!protocol.models.empty() || !design.modelTables.empty()))
        throw Error("ready-made crops have no model output; import it as ratings after creating the study");
    if (!fromFolder)
        protocol.models = resolveModels(project, design);
    for (const Arm& arm : protocol.arms)
        if (!arm.aidModel.empty() && !std::ranges::contains(protocol.models, arm.aidModel))
            throw Error("the arm '%1' shows the model '%2', which is not one of the study's: %3", arm.name,
                        arm.aidModel, protocol.models.empty() ? message("none") : joined(protocol.models, "; "));
    std::vector<LogEvent> notes;
    std::vector<Candidate> candidates =
        fromFolder ? folderCrops(design.cropFolder, protocol) : projectTeeth(project, protocol, progress, &notes);
    if (candidates.empty() && notes.empty())
        throw fromFolder
            ? Error("%1: there are no images in this folder", design.cropFolder)
            : Error("the project has no teeth yet: import and analyse radiographs, or use a folder of crops");
    for (const ModelTable& table : design.modelTables) {
        const auto index = std::ranges::find(protocol.models, table.name) - protocol.models.begin();
        for (Candidate& candidate : candidates) {
            candidate.outputs[index] = table.getOutput(*candidate.radiograph, candidate.tooth, protocol.conditions);
            candidate.predicted = candidate.outputs.front().answers;
        }
    }
    Selection selection = selectCases(std::move(candidates), design);
    selection.models = protocol.models;
    selection.notes.insert(selection.notes.end(), notes.begin(), notes.end());
    if (selection.cases.empty()) {
        std::vector<LogEvent> causes = selection.shortfalls;
        causes.insert(causes.end(), selection.notes.begin(), selection.notes.end());
        throw Error("no case fits this design. %1", describeStudyEvents(causes));
    }
    return selection;
}

} // namespace pantomo
