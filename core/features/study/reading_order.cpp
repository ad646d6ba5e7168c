#include "core/features/study/reading_order.h"

#include "core/base/random.h"

#include <algorithm>

namespace pantomo {
namespace {

/// The cases that a reader sees at once: one tooth, or the teeth of one radiograph.
struct Screen {
    std::vector<Id> cases;
    bool repeat = false;
};

std::vector<Screen> groupIntoScreens(const std::vector<StudyCase>& cases, CaseUnit unit, bool practice) {
    std::vector<Screen> screens;
    std::optional<Id> previousImage;
    for (const StudyCase& item : cases) {
        if (item.practice != practice)
            continue;
        if (unit == CaseUnit::Tooth || screens.empty() || item.image != previousImage)
            screens.emplace_back();
        screens.back().cases.push_back(item.id);
        previousImage = item.image;
    }
    return screens;
}

/// Practice first, then the shuffled screens, with repeats of the first ones at least a third of the set later.
std::vector<Screen> drawSession(const std::vector<StudyCase>& cases, const Protocol& protocol, Random& random) {
    std::vector<Screen> scored = groupIntoScreens(cases, protocol.caseUnit, false);
    random.shuffle(scored);
    std::vector<std::pair<double, Screen>> keyed;
    const std::size_t repeatCount = std::min<std::size_t>(protocol.repeats, scored.size());
    keyed.reserve(scored.size() + repeatCount);
    for (std::size_t index = 0; index < scored.size(); ++index)
        keyed.emplace_back(index, scored[index]);
    const auto end = static_cast<double>(scored.size());
    for (std::size_t index = 0; index < repeatCount; ++index)
        keyed.emplace_back(random.uniform(std::min(static_cast<double>(index) + end / 3, end), end),
                           Screen{scored[index].cases, true});
    std::ranges::stable_sort(keyed, {}, &std::pair<double, Screen>::first);
    std::vector<Screen> screens = groupIntoScreens(cases, protocol.caseUnit, true);
    for (auto& [key, screen] : keyed)
        screens.push_back(std::move(screen));
    return screens;
}

/// Draws among the arms with which the fewest readers of `group` start.
std::size_t drawFirstArm(const StudyStore& store, const Protocol& protocol, Group group, Random& random) {
    std::map<std::string, int> readerCounts;
    for (const StudyReader& reader : store.readers())
        if (reader.group == group)
            if (const std::vector<StudyTask> tasks = store.tasks(reader.id); !tasks.empty())
                ++readerCounts[tasks.front().arm];
    std::vector<std::size_t> indices;
    indices.reserve(protocol.arms.size());
    for (std::size_t index = 0; index < protocol.arms.size(); ++index)
        indices.push_back(index);
    random.shuffle(indices);
    return std::ranges::min(indices, {}, [&](std::size_t index) { return readerCounts[protocol.arms[index].name]; });
}

} // namespace

std::vector<StudyTask> drawReadingOrder(const StudyStore& store, const Protocol& protocol, const Rater& person) {
    std::uint64_t stream = 1;
    for (const char letter : person.name)
        stream = Random(stream, static_cast<unsigned char>(letter)).next();
    Random random(protocol.plan.seed, stream);
    const std::vector<StudyCase> cases = store.cases();
    const bool hasArms = protocol.readsArms(person.group);
    const std::size_t sessionCount = hasArms ? protocol.arms.size() : 1;
    const std::size_t firstArm = hasArms ? drawFirstArm(store, protocol, person.group, random) : 0;
    std::vector<StudyTask> tasks;
    for (std::size_t session = 0; session < sessionCount; ++session) {
        const std::string arm = hasArms ? protocol.arms[(firstArm + session) % sessionCount].name : std::string();
        for (const Screen& screen : drawSession(cases, protocol, random))
            for (const Id studyCase : screen.cases)
                tasks.push_back({studyCase, screen.repeat, {}, static_cast<int>(session), arm});
    }
    return tasks;
}

} // namespace pantomo
