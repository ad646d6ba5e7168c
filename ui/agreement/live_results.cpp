#include "ui/agreement/live_results.h"

#include "ui/common/app_context.h"
#include "ui/common/jobs.h"

namespace pantomo {
namespace {

// In readers times cases. Larger studies are loaded, or updated, off the GUI thread.
constexpr std::int64_t maxSynchronousLoadSize = 5000;
constexpr std::int64_t maxSynchronousUpdateSize = 70000;

Results loadPointEstimates(const Study& study, RatingsCursor& cursor, const Progress& progress) {
    Results results{study.protocol(), study.history(), study.ratings(&cursor)};
    results.compute(Results::Intervals::Without, progress);
    return results;
}

} // namespace

LiveResults::LiveResults(AppContext& context, QObject* parent) : QObject(parent), context_(context) {}

void LiveResults::clear() {
    context_.jobs().cancel(this);
    study_ = 0;
    publish(nullptr, false);
}

void LiveResults::update(Id id) {
    const Study study(context_.project(), id);
    const std::string revision = study.store().revision();
    if (id == study_ && revision == revision_ && (settled_ || context_.jobs().isRunning(this)))
        return;
    if (std::exchange(study_, id) != id && results_)
        publish(nullptr, false);
    revision_ = revision;
    settled_ = false;
    const std::int64_t size = study.store().size();
    if (results_ && size <= maxSynchronousUpdateSize) {
        Results updated{results_->protocol, results_->history, results_->ratings};
        if (RatingsCursor cursor = cursor_; study.updateRatings(updated.ratings, cursor)) {
            updated.compute(Results::Intervals::Without);
            cursor_ = std::move(cursor);
            publish(std::make_shared<Results>(std::move(updated)), false);
            startIntervals();
            return;
        }
    }
    if (size > maxSynchronousLoadSize) {
        startLoading();
        return;
    }
    publish(std::make_shared<Results>(loadPointEstimates(study, cursor_, noProgress)), false);
    startIntervals();
}

void LiveResults::startLoading() {
    const auto loaded = std::make_shared<Results>();
    const auto cursor = std::make_shared<RatingsCursor>();
    context_.jobs().start(
        {.title = tr("Loading the study"),
         .owner = this,
         .kind = Jobs::Kind::Refresh,
         .key = "results",
         .onSuccess =
             [this, loaded, cursor] {
                 cursor_ = std::move(*cursor);
                 publish(loaded, false);
                 startIntervals();
             }},
        [loaded, cursor, directory = context_.project().folder(), id = study_](const Progress& progress) {
            Project project = Project::open(directory);
            *loaded = loadPointEstimates(Study(project, id), *cursor, progress);
        });
}

void LiveResults::startIntervals() {
    const auto complete = std::make_shared<Results>();
    const auto size = static_cast<std::int64_t>(results_->ratings.raters().size() * results_->ratings.cases().size());
    context_.jobs().start(
        {.title = tr("Computing the intervals"),
         .owner = this,
         .kind = size > maxSynchronousLoadSize ? Jobs::Kind::Refresh : Jobs::Kind::Silent,
         .key = "results",
         .onSuccess = [this, complete] { publish(complete, true); }},
        [complete, start = results_, directory = context_.project().folder(), id = study_](const Progress& progress) {
            Project project = Project::open(directory);
            *complete = {start->protocol, Study(project, id).history(), start->ratings};
            complete->compute(Results::Intervals::With, progress);
            complete->runChecks(progress);
        });
}

void LiveResults::publish(std::shared_ptr<const Results> results, bool settled) {
    results_ = std::move(results);
    settled_ = settled;
    emit changed();
}

} // namespace pantomo
