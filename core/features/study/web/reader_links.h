#pragma once

#include "core/features/study/study.h"

namespace pantomo {

struct ReaderLink {
    Id reader = 0;
    std::string name;
    std::string token; ///< 120 random bits; empty if the link is revoked

    bool operator==(const ReaderLink&) const = default;
    /// `origin` is HttpServer::getOrigin().
    std::string getUrl(const std::string& origin) const { return origin + "/r/" + token; }
};

/// One for each of Study::people(). Creates the link of a reader who has never had one.
std::vector<ReaderLink> getOrCreateLinks(const Study& study);
/// Takes effect with the next request to a running server. It is logged, and so is renewLink().
void revokeLink(Study& study, Id reader);
/// Replaces the reader's link, whether it is revoked or not.
void renewLink(Study& study, Id reader);
std::optional<Id> findLinkReader(const Study& study, std::string_view token);

/// A printable page with a name, a link and a QR code for each valid link. `certificateFingerprint` is empty without
/// TLS.
std::string renderLinkSheet(const Study& study, const std::string& origin, const std::string& certificateFingerprint);
/// Writes renderLinkSheet(), readable only by the owner.
void writeLinkSheet(const Study& study, const std::string& origin, const std::string& certificateFingerprint,
                    const Path& file);

} // namespace pantomo
