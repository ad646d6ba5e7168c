#include "core/features/demo/simulated_study.h"

#include "core/base/message.h"
#include "core/base/random.h"
#include "core/domain/condition_catalog.h"
#include "core/features/study/creation.h"
#include "core/project/storage/case_store.h"

#include <algorithm>
#include <set>

namespace pantomo::demo {
namespace {

constexpr std::uint64_t seed = 1;

/// By radiograph.
using Truth = std::map<Id, std::vector<ToothLabel>>;

/// A reader says "present" when the evidence that a case offers, plus their own noise, passes their threshold. All
/// readers get the same evidence, so they tend to err on the same cases, as people do.
class SimulatedReader {
public:
    SimulatedReader(const Study& study, const StudyReader& reader)
        : study_(study), reader_(reader), random_(seed, reader.id),
          noise_((reader.group == Group::Expert ? 0.19 : 0.3) * random_.uniform(0.85, 1.15)),
          threshold_(random_.uniform(0.5, 0.6) + (reader.group == Group::Expert ? 0 : 0.06)) {}

    std::vector<Response> answerAll(const Truth& truth) {
        const std::vector<StudyCase> cases = study_.store().cases();
        const Protocol protocol = study_.protocol();
        std::vector<Response> responses;
        for (const StudyTask& task : study_.store().tasks(reader_.id)) {
            const StudyCase& item = *std::ranges::find(cases, task.studyCase, &StudyCase::id);
            Random appearance(seed + 1, item.id);
            Answers answers;
            for (const Condition& condition : protocol.conditions) {
                const bool present =
                    std::ranges::count(truth.at(*item.radiograph), ToothLabel{item.tooth, condition.id}) > 0;
                const double evidence = appearance.normal(present ? clarityOf(condition.id) : 0, 0.13);
                answers.push_back(toAnswer(evidence + random_.normal(0, noise_) > threshold_));
            }
            const auto milliseconds = static_cast<int>(9000 * std::exp(random_.normal(0, 0.4)));
            responses.push_back({reader_.id, item.id, task.repeat, answers, {}, milliseconds});
        }
        return responses;
    }

private:
    static double clarityOf(std::string_view condition) {
        static const std::set<std::string_view> subtle = {"widened_apical_space", "trabecular_modification", "caries",
                                                          "unfilled_root_canal", "unfavorable_eruption"};
        return subtle.contains(condition) ? 0.68 : 0.95;
    }

    const Study& study_;
    StudyReader reader_;
    Random random_;
    double noise_;
    double threshold_;
};

} // namespace

void addSimulatedStudy(Project& project, const Progress& progress) {
    StudyDesign design;
    design.protocol.name = message("Demo study");
    design.protocol.conditions = withKeys(ConditionCatalog(project.conditions()).getStudyDefaults());
    design.protocol.sampling = {.method = SamplingMethod::Stratified,
                                .perCondition = 3,
                                .withoutFindings = 6,
                                .split = "",
                                .labels = LabelChoice::Imported};
    design.protocol.repeats = 4;
    std::vector<Rater> people = {{message("You"), Group::Expert}};
    for (int number = 1; number <= 4; ++number)
        people.push_back({message("Simulated expert %1", number), Group::Expert, true});
    for (int number = 1; number <= 5; ++number)
        people.push_back({message("Simulated student %1", number), Group::Student, true});
    Study study = createStudy(project, design, people, progress);
    const CaseStore cases(project);
    Truth truth;
    for (const RadiographRecord& radiograph : cases.radiographs())
        truth[radiograph.id] = cases.labels(radiograph.id, LabelSource::Imported).value();
    for (const StudyReader& reader : study.people())
        if (reader.simulated)
            study.record(SimulatedReader(study, reader).answerAll(truth));
}

} // namespace pantomo::demo
