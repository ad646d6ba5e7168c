#include "core/features/study/plan_changes.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"

namespace pantomo {
namespace {

LogEvent makeCohortTerm(Group group, const std::string& name) {
    return name.empty() ? makeTerm(groupWord(group)) : makeSequence({makeTerm(groupWord(group)), makeArgument(name)});
}

LogEvent makePrimaryEvent(const AnalysisPlan& plan) {
    if (!plan.primary)
        return makeTerm(storedText("none"));
    const PrimaryComparison& primary = *plan.primary;
    std::string measure = idOf(primary.standard, standardIds());
    if (primary.metric != Metric::Mcc)
        measure += ", " + idOf(primary.metric, getMetricIds());
    return makeEvent("primary_comparison", makeCohortTerm(primary.first, primary.firstName),
                     makeCohortTerm(primary.second, primary.secondName), measure, primary.margin);
}

} // namespace

std::string groupWord(Group group) {
    return group == Group::Expert    ? storedText("expert")
           : group == Group::Student ? storedText("student")
                                     : storedText("model");
}

std::vector<LogEvent> changesBetween(const AnalysisPlan& before, const AnalysisPlan& after) {
    std::vector<LogEvent> changes;
    const auto compare = [&](const std::string& setting, const auto& oldValue, const auto& newValue) {
        if (oldValue != newValue)
            changes.push_back(makeEvent("setting_changed", makeTerm(setting), oldValue, newValue));
    };
    compare(storedText("The tie rule"), idOf(before.ties, tieRuleIds()), idOf(after.ties, tieRuleIds()));
    compare(storedText("The quorum"), before.quorum, after.quorum);
    compare(storedText("Kappa's group"), makeTerm(groupWord(before.kappaGroup)), makeTerm(groupWord(after.kappaGroup)));
    compare(storedText("The primary comparison"), makePrimaryEvent(before), makePrimaryEvent(after));
    compare(storedText("The reader effect"), idOf(before.readers, getReaderEffectIds()),
            idOf(after.readers, getReaderEffectIds()));
    compare(storedText("The number of resamples"), before.resamples, after.resamples);
    compare(storedText("The seed"), before.seed, after.seed);
    return changes;
}

} // namespace pantomo
