#include "core/features/study/web/reading_service.h"

#include "core/base/qt/convert.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/page_html.h"
#include "core/features/study/web/reader_links.h"

#include <QStringList>
#include <format>

namespace pantomo {
namespace {

constexpr const char* htmlContentType = "text/html; charset=utf-8";
constexpr double pageRequestCost = 10;

TokenBucket createRequestQuota() {
    constexpr double burstSize = 300;
    constexpr double requestsPerSecond = 30;
    return {burstSize, requestsPerSecond};
}

HttpResponse makeErrorResponse(int status, std::string_view key) {
    return {.status = status, .body = std::format(R"({{"error":"{}"}})", key)};
}

HttpResponse makeInvalidLinkResponse() {
    return makeErrorResponse(404, "invalidLink");
}

HttpResponse makeInvalidLinkPage() {
    std::string body;
    for (const Language& language : languages()) {
        const InLanguage scope(language);
        body += makeHtmlElement("p", message("This link is not valid. Ask the coordinator for a new one."));
    }
    return {404, htmlContentType, makeHtmlDocument("Pantomo", body)};
}

} // namespace

ReadingService::ReadingService(const Path& projectDirectory, Id study, TeachingPageRenderer renderTeachingPage)
    : project_(Project::open(projectDirectory)), study_(project_, study),
      renderTeachingPage_(std::move(renderTeachingPage)), conditions_(study_.protocol().conditions),
      executor_(project_, [this] { readings_.clear(); }) {
    if (!study_.store().hasCrops())
        throw Error("this study was imported without images, so there is nothing to read");
    study_.requireReleasedImages();
    for (const ReaderLink& link : getOrCreateLinks(study_))
        if (!link.token.empty())
            linkQuotas_.emplace(link.token, createRequestQuota());
}

HttpResponse ReadingService::handleRequest(const HttpRequest& request) {
    const QStringList segments = toQt(request.path).split('/');
    const auto getSegment = [&segments](qsizetype index) { return segments.value(index).toStdString(); };
    const std::string linkToken = getSegment(1) == "r" ? getSegment(2) : std::string();
    const std::string route = getSegment(3);
    const bool isPage = !request.isPost && segments.size() <= 3;
    const bool isTeachingPage = route == "feedback" || route == "practice";
    if (!acquireRequestQuota(linkToken, request.clientAddress, isPage || isTeachingPage ? pageRequestCost : 1))
        return makeErrorResponse(429, "offline");
    if (request.isPost)
        return route == "answers" ? postAnswers(linkToken, request.body) : makeInvalidLinkResponse();
    if (isPage)
        return getPage(linkToken);
    if (isTeachingPage)
        return getTeachingPage(linkToken, route);
    if (route == "image")
        return getImage(linkToken, PageReading::ImageKind::Case, getSegment(4));
    if (route == "whole")
        return getImage(linkToken, PageReading::ImageKind::WholeRadiograph, getSegment(4));
    return route == "example" ? getExample(linkToken, getSegment(4)) : makeInvalidLinkPage();
}

/// Each valid link has its own quota, so no other reader can exhaust it. A link that was made after the server started
/// is unknown until its first request, so unknown links are limited by client.
bool ReadingService::acquireRequestQuota(const std::string& linkToken, const std::string& clientAddress, double cost) {
    constexpr std::size_t maxClientCount = 4096;
    const std::scoped_lock lock(quotaMutex_);
    if (const auto found = linkQuotas_.find(linkToken); found != linkQuotas_.end())
        return found->second.tryAcquire(cost);
    if (unknownLinkQuotas_.size() >= maxClientCount)
        unknownLinkQuotas_.clear();
    return unknownLinkQuotas_.try_emplace(clientAddress, createRequestQuota()).first->second.tryAcquire(cost);
}

bool ReadingService::executeForReader(const std::string& linkToken, BatchExecutor::Access access,
                                      const std::function<void(Id)>& job) {
    std::optional<Id> reader;
    executor_.execute(access, [&] {
        if (const std::int64_t version = project_.outsideVersion(); std::exchange(dataVersion_, version) != version) {
            readings_.clear();
            areImagesReleased_ = false;
        }
        reader = findLinkReader(study_, linkToken);
        if (reader)
            job(*reader);
    });
    const std::scoped_lock lock(quotaMutex_);
    if (reader)
        linkQuotas_.try_emplace(linkToken, createRequestQuota());
    return reader.has_value();
}

PageReading& ReadingService::getReading(Id reader) {
    return readings_.try_emplace(reader, study_, reader).first->second;
}

bool ReadingService::hasTeachingPages(Id reader) const {
    return renderTeachingPage_ && study_.isClosed() && study_.reader(reader).group == Group::Student;
}

HttpResponse ReadingService::getPage(const std::string& linkToken) {
    PageContent content;
    const bool isValid = executeForReader(linkToken, BatchExecutor::Access::Read, [&](Id reader) {
        readings_.erase(reader); // the next session may have opened
        content = getReading(reader).getContent(PageMode::Server);
        content.isClosed = study_.isClosed();
        if (hasTeachingPages(reader))
            content.teachingPages = {"feedback", "practice"};
    });
    return isValid ? HttpResponse{200, htmlContentType, renderReadingPage(content)} : makeInvalidLinkPage();
}

HttpResponse ReadingService::getImage(const std::string& linkToken, PageReading::ImageKind kind,
                                      const std::string& taskToken) {
    std::optional<Crop> image;
    const auto loadImage = [&](Id reader) {
        if (!areImagesReleased_) // a radiograph may be withheld while the server runs
            study_.requireReleasedImages();
        areImagesReleased_ = true;
        image = getReading(reader).getImage(kind, taskToken);
    };
    if (!executeForReader(linkToken, BatchExecutor::Access::Read, loadImage))
        return makeInvalidLinkResponse();
    if (!image)
        return makeErrorResponse(404, "unknownTask");
    try {
        return {.body = images_.encode(*image)};
    } catch (const Error&) {
        return makeErrorResponse(410, "imageUnavailable"); // the page would retry after status 500
    }
}

HttpResponse ReadingService::getExample(const std::string& linkToken, const std::string& index) {
    bool isNumber = false;
    const std::size_t conditionIndex = toQt(index).toUInt(&isNumber);
    if (!isNumber || conditionIndex >= conditions_.size() ||
        !executeForReader(linkToken, BatchExecutor::Access::Read, [](Id) {}))
        return makeInvalidLinkResponse();
    return {.body = encodeExampleResource(conditions_[conditionIndex])};
}

HttpResponse ReadingService::getTeachingPage(const std::string& linkToken, const std::string& name) {
    HttpResponse response = makeInvalidLinkPage();
    executeForReader(linkToken, BatchExecutor::Access::Read, [&](Id reader) {
        if (hasTeachingPages(reader))
            response = {200, htmlContentType, renderTeachingPage_(study_, reader, name)};
    });
    return response;
}

HttpResponse ReadingService::postAnswers(const std::string& linkToken, const std::string& body) {
    std::vector<PageResponse> responses;
    try {
        responses = parseAnswersRequest(body);
    } catch (const Error&) {
        return makeErrorResponse(400, "invalidAnswer");
    }
    HttpResponse response = makeInvalidLinkResponse();
    executeForReader(linkToken, BatchExecutor::Access::Write, [&](Id reader) {
        if (study_.isClosed()) {
            response = makeErrorResponse(423, "closed");
            return;
        }
        switch (getReading(reader).saveCase(responses)) {
        case PageReading::SaveResult::Saved:
            response = {.body = "{}"};
            break;
        case PageReading::SaveResult::UnknownTask:
            response = makeErrorResponse(404, "unknownTask");
            break;
        case PageReading::SaveResult::InvalidAnswer:
            response = makeErrorResponse(422, "invalidAnswer");
            break;
        }
    });
    return response;
}

} // namespace pantomo
