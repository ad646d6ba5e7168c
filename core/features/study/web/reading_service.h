#pragma once

#include "core/features/study/web/batch_executor.h"
#include "core/features/study/web/http/http_server.h"
#include "core/features/study/web/page_image.h"
#include "core/features/study/web/page_reading.h"
#include "core/features/study/web/token_bucket.h"

#include <map>

namespace pantomo {

/// Renders the page "feedback" or "practice" for a student of a closed study. Called on the database thread.
using TeachingPageRenderer = std::function<std::string(const Study& study, Id reader, std::string_view name)>;

/// The HTTP routes of one study, all under /r/LINK_TOKEN. It has its own database connection. Thread-safe.
///
///     GET  /r/LINK                         the page
///     GET  /r/LINK/{image,whole}/TASK      encodePageImage()
///     GET  /r/LINK/example/INDEX           a condition's example
///     POST /r/LINK/answers                 one case; status 200 means that it is on disk
///     GET  /r/LINK/{feedback,practice}     only with `renderTeachingPage`, for a student, once the study is closed
///
/// An error has the body {"error": KEY}, with a key of getPageTexts().
class ReadingService {
public:
    ReadingService(const Path& projectDirectory, Id study, TeachingPageRenderer renderTeachingPage);

    HttpResponse handleRequest(const HttpRequest& request);

private:
    bool acquireRequestQuota(const std::string& linkToken, const std::string& clientAddress, double cost);
    /// Runs `job` on the database thread. False if the link is not valid.
    bool executeForReader(const std::string& linkToken, BatchExecutor::Access access,
                          const std::function<void(Id reader)>& job);
    PageReading& getReading(Id reader);
    bool hasTeachingPages(Id reader) const;

    HttpResponse getPage(const std::string& linkToken);
    HttpResponse getImage(const std::string& linkToken, PageReading::ImageKind kind, const std::string& taskToken);
    HttpResponse getExample(const std::string& linkToken, const std::string& index);
    HttpResponse getTeachingPage(const std::string& linkToken, const std::string& name);
    HttpResponse postAnswers(const std::string& linkToken, const std::string& body);

    // Database thread only.
    Project project_;
    Study study_;
    TeachingPageRenderer renderTeachingPage_;
    std::map<Id, PageReading> readings_;
    std::int64_t dataVersion_ = 0;
    bool areImagesReleased_ = false; ///< verified since `dataVersion_` last changed

    const std::vector<StudyCondition> conditions_;
    PageImageCache images_;
    std::mutex quotaMutex_;
    std::map<std::string, TokenBucket> linkQuotas_;
    std::map<std::string, TokenBucket> unknownLinkQuotas_; ///< by client address
    BatchExecutor executor_; ///< last, so that its thread ends before the members that it uses
};

} // namespace pantomo
