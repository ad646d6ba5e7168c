#include "core/features/study/web/reader_links.h"

#include "core/base/output.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/html_package.h"
#include "core/features/study/web/qr_code.h"

#include <QRandomGenerator>

namespace pantomo {
namespace {

/// Crockford's Base32, which avoids the letters that are confused when a link is typed.
std::string createLinkToken() {
    constexpr std::string_view alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
    std::string token(24, ' ');
    for (char& character : token)
        character = alphabet[QRandomGenerator::system()->generate() % alphabet.size()];
    return token;
}

/// std::nullopt revokes the link. The log never holds a token.
void changeLink(Study& study, Id reader, const std::optional<std::string>& token) {
    Database& database = study.project().database();
    Transaction transaction(database);
    const std::string name = study.reader(reader).name;
    database.run("INSERT OR REPLACE INTO study_links (reader, token) VALUES (?, ?)", reader, token);
    study.log(LogKind::Note, makeEvent(token ? "link_renewed" : "link_revoked", name));
    transaction.commit();
}

} // namespace

std::vector<ReaderLink> getOrCreateLinks(const Study& study) {
    Database& database = study.project().database();
    std::vector<ReaderLink> links;
    std::optional<Transaction> transaction; // the write lock is taken only if a link is missing
    for (const StudyReader& person : study.people()) {
        if (!database.integer("SELECT 1 FROM study_links WHERE reader = ?", person.id)) {
            if (!transaction)
                transaction.emplace(database);
            database.run("INSERT OR IGNORE INTO study_links (reader, token) VALUES (?, ?)", person.id,
                         createLinkToken());
        }
        auto row = database.query("SELECT coalesce(token, '') FROM study_links WHERE reader = ?", person.id);
        links.push_back({person.id, person.name, row.next() ? row.text(0) : std::string()});
    }
    if (transaction)
        transaction->commit();
    return links;
}

void revokeLink(Study& study, Id reader) {
    changeLink(study, reader, std::nullopt);
}

void renewLink(Study& study, Id reader) {
    changeLink(study, reader, createLinkToken());
}

std::optional<Id> findLinkReader(const Study& study, std::string_view token) {
    return study.project().database().integer(
        "SELECT reader FROM study_links JOIN study_readers ON study_readers.id = reader WHERE token = ? AND study = ?",
        token, study.id());
}

std::string renderLinkSheet(const Study& study, const std::string& origin, const std::string& certificateFingerprint) {
    const std::string title = study.store().record().name;
    std::string body = makeHtmlElement("h1", title);
    body += makeHtmlElement("p", message("Cut along the lines, and give each reader only their own link. Whoever has "
                                         "a link can see and change that reader's answers."));
    body += makeHtmlElement("p",
                            certificateFingerprint.empty()
                                ? message("These links are not encrypted.")
                                : message("These links are encrypted. If a browser warns about the certificate, its "
                                          "SHA-256 fingerprint must be %1.",
                                          certificateFingerprint),
                            "notice");
    const std::string fingerprint =
        certificateFingerprint.empty()
            ? std::string()
            : makeHtmlElement("p", message("Certificate (SHA-256): %1", certificateFingerprint), "fingerprint");
    body += R"(<div class="links">)";
    for (const ReaderLink& link : getOrCreateLinks(study))
        if (!link.token.empty())
            body += "<article>" + encodeQrCodeSvg(link.getUrl(origin)) + "<div>" + makeHtmlElement("h3", link.name) +
                    makeHtmlElement("p", title, "note") + makeHtmlElement("p", link.getUrl(origin), "url") +
                    fingerprint + "</div></article>\n";
    return makeHtmlDocument(title, body + "</div>");
}

void writeLinkSheet(const Study& study, const std::string& origin, const std::string& certificateFingerprint,
                    const Path& file) {
    OutputFile output(file, {"link-sheet", getOutputSource(study)});
    writeFile(output.getStagingPath(), renderLinkSheet(study, origin, certificateFingerprint));
    permissions(output.getStagingPath(), std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    output.commit();
}

} // namespace pantomo
