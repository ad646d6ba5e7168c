#pragma once

#include "core/domain/condition.h"
#include "core/domain/log_event.h"
#include "core/stats/plan.h"

namespace pantomo {

enum class SamplingMethod {
    ModelErrors, ///< the conditions paper's expert image set
    Random,
    Stratified, ///< so many teeth with each condition, and so many with none
    HandPicked,
    CropFolder,
    Imported, ///< the ratings were collected elsewhere, and there are no images
};

/// The labels that cases are chosen by and scored against. `Any` ranks the sources as LabelResolver does.
enum class LabelChoice { Any, Report, Imported };

/// What a reader sees at once. The statistics are by tooth either way.
enum class CaseUnit { Tooth, Radiograph };

/// In the order of the enumerations, as files and options spell them.
const std::vector<std::string>& samplingMethodIds();
const std::vector<std::string>& labelChoiceIds();
const std::vector<std::string>& getCaseUnitIds();

struct Sampling {
    SamplingMethod method = SamplingMethod::ModelErrors;
    int truePositives = 2; ///< these three are for each condition, with ModelErrors
    int falsePositives = 2;
    int falseNegatives = 2;
    int randomCases = 78; ///< teeth, or radiographs with CaseUnit::Radiograph
    int perCondition = 5; ///< these two are for Stratified
    int withoutFindings = 8;
    std::string split = "test"; ///< empty for all radiographs; hand-picked teeth may come from any
    LabelChoice labels = LabelChoice::Any;
    bool includesTraining = false; ///< whether radiographs of a model's training patients may be drawn
};

/// Readers grade it if Condition::grades is not empty.
struct StudyCondition : Condition {
    bool experimental = false; ///< a model's makers call its predictions for this experimental
};

/// The probability from which `model` calls `condition` present on the study's cases.
struct ModelThreshold {
    std::string model;
    std::string condition;
    double value = 0.5;

    bool operator==(const ModelThreshold&) const = default;
};

/// One reading condition of a crossover.
struct Arm {
    std::string name;
    std::string aidModel;    ///< the one model whose output readers see; empty for unaided reading
    std::string instruction; ///< shown to readers throughout the session
};

/// What readers are shown besides the crop.
struct ReaderView {
    bool toothNumber = false;
    bool guide = true;       ///< each condition's definition and drawn example
    bool wholeImage = false; ///< the reader may switch from a crop to the de-identified whole image
};

/// Everything that a study fixes in advance. It names no patient and no file.
struct Protocol {
    std::string name;
    std::vector<StudyCondition> conditions;
    Sampling sampling;
    int repeats = 0;  ///< cases that each reader sees a second time, unannounced
    int practice = 0; ///< further cases, shown first with feedback, that stay out of the statistics
    ReaderView view;
    AnalysisPlan plan; ///< its seed also draws the cases and each reader's order
    /// Each is a reader of its own. The first one's errors and predictions select the cases. In a design, an empty
    /// list selects the project's current models.
    std::vector<std::string> models;
    CaseUnit caseUnit = CaseUnit::Tooth;
    int confidenceLevels = 0;     ///< 0 for no confidence rating; else from 1, surely absent, to this, surely present
    std::vector<Arm> arms;        ///< empty, or at least two; the first is the baseline
    int washoutDays = 28;         ///< between a reader's sessions
    bool expertsReadArms = false; ///< otherwise experts read once, unaided, and only students read the arms
    /// Once the study is closed, a reader who answered a smaller fraction of the cases is excluded.
    double minimumCompletion = 0.8;
    /// Whether plan.quorum follows the panel: 1 for a single expert, and otherwise 2.
    bool hasAutomaticQuorum = true;

    // Found when the cases are drawn.
    std::vector<LogEvent> shortfalls;
    std::vector<LogEvent> notes; ///< which radiographs were left out, and why
    std::vector<ModelThreshold> thresholds;
    int trainingRadiographCount = 0; ///< drawn although a model was trained on their patients
    bool synthetic = false;

    bool readsArms(Group group) const {
        return !arms.empty() && (group == Group::Student || (group == Group::Expert && expertsReadArms));
    }
    bool needsWholeImages() const { return view.wholeImage || caseUnit == CaseUnit::Radiograph; }
    /// Chosen by the model's errors or by the findings, so that its figures are no estimate for a population.
    bool isEnriched() const {
        return sampling.method == SamplingMethod::ModelErrors || sampling.method == SamplingMethod::Stratified;
    }
};

/// A project's conditions with their keys, ungraded. Leaving some out afterwards moves no key.
std::vector<StudyCondition> withKeys(const std::vector<Condition>& conditions);

/// For ratings that come without one. Conditions that `known` lacks are named by their ids.
Protocol protocolFor(const Ratings& ratings, const std::vector<Condition>& known);

/// The arms "unaided" and "aided", of which the second shows `model`.
std::vector<Arm> makeAidedArms(const std::string& model);

/// Without arms: the model is no worse than the students. With arms: the students do better in the second arm than in
/// the first, by AUC if they rate their confidence, and otherwise by MCC.
PrimaryComparison makeDefaultPrimary(const Protocol& protocol);

/// The plan as it will be with the readers `people`, after Protocol::hasAutomaticQuorum has been applied.
AnalysisPlan getExpectedPlan(const Protocol& protocol, const std::vector<Rater>& people);

/// Throws Error for a protocol that cannot be run.
void validate(const Protocol& protocol);

} // namespace pantomo
