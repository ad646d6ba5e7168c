#pragma once

#include "core/project/storage/project.h"
#include "ui/common/app_context.h"

namespace pantomo {

/// Runs `work` on the project in the background, and hands the result to `then`. The causes of the files that fail show
/// as they come, so they are not lost if the rest fails or is cancelled.
template <class Result>
void startProjectJob(AppContext& context, const QString& title, QObject* owner,
                     const std::function<Result(Project&, const Progress&, const Failed&)>& work,
                     const std::function<void(Result)>& then, Jobs::Kind kind = Jobs::Kind::Work) {
    const auto result = std::make_shared<std::optional<Result>>();
    const auto job = [result, work, failed = context.failureReporter(),
                      folder = context.project().folder()](const Progress& progress) {
        Project project = Project::open(folder);
        *result = work(project, progress, failed);
    };
    context.jobs().start(title, job, owner, [result, then] { then(std::move(**result)); }, kind);
}

} // namespace pantomo
