#pragma once

#include "core/imaging/radiograph.h"
#include "ui/common/jobs.h"

#include <map>

namespace pantomo {

/// Decodes the requested image, and prefetches those likely to be requested next, off the GUI thread. It keeps no
/// others, so its memory does not grow. GUI thread only.
class ImageCache : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Exactly one of the two signals follows for `file`, at once if it is cached, unless another request comes first.
    void request(const Path& file, const std::vector<Path>& likelyNext = {});
    /// Drops all images and requests.
    void clear();
    bool isIdle() const { return jobs_.isIdle(); }

signals:
    void loaded(const pantomo::Radiograph& image);
    void failed(const QString& cause);

private:
    struct Result {
        Radiograph image;
        QString failure;
    };
    void startNextDecode();
    void startDecode(const Path& file);
    void emitResult();

    std::vector<Path> requestedFiles_; ///< the requested file, then those to prefetch
    std::map<Path, Result> results_;
    Jobs jobs_; ///< its own, so that cancelling the window's jobs does not leave a view without its image
};

} // namespace pantomo
