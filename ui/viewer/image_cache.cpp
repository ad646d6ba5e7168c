#include "ui/viewer/image_cache.h"

#include "core/base/qt/convert.h"

#include <algorithm>

namespace pantomo {

void ImageCache::request(const Path& file, const std::vector<Path>& likelyNext) {
    requestedFiles_ = {file};
    requestedFiles_.append_range(likelyNext);
    std::erase_if(results_, [this](const auto& entry) {
        return !std::ranges::contains(requestedFiles_, entry.first) || !entry.second.failure.isEmpty();
    });
    if (results_.contains(file))
        emitResult();
    startNextDecode();
}

void ImageCache::clear() {
    requestedFiles_.clear();
    results_.clear();
}

// A prefetch starts only while nothing else runs, so that it never delays the requested image.
void ImageCache::startNextDecode() {
    const auto next =
        std::ranges::find_if(requestedFiles_, [this](const Path& file) { return !results_.contains(file); });
    if (next == requestedFiles_.end() || jobs_.isRunning(this, pathToQt(*next)))
        return;
    if (next == requestedFiles_.begin() || jobs_.isIdle())
        startDecode(*next);
}

void ImageCache::startDecode(const Path& file) {
    const auto result = std::make_shared<Result>();
    const auto storeResult = [this, file, result] {
        if (std::ranges::contains(requestedFiles_, file)) {
            results_[file] = *result;
            if (file == requestedFiles_.front())
                emitResult();
        }
        startNextDecode();
    };
    jobs_.start({.owner = this,
                 .kind = Jobs::Kind::Silent,
                 .key = pathToQt(file),
                 .onFailure = [result](const QString& cause) { result->failure = cause; },
                 .onFinished = storeResult},
                [file, result](const Progress& /*progress*/) {
                    result->image = loadRadiograph(file);
                    result->image.window = firstWindow(result->image);
                });
}

void ImageCache::emitResult() {
    const Result result = results_.at(requestedFiles_.front());
    if (result.failure.isEmpty())
        emit loaded(result.image);
    else
        emit failed(result.failure);
}

} // namespace pantomo
