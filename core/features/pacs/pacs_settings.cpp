#include "core/features/pacs/pacs_settings.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "core/imaging/pixel_digest.h"
#include "core/imaging/radiograph.h"

#include <QRegularExpression>
#include <QSysInfo>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

namespace pantomo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TlsSettings, certificate, privateKey, trustedCertificates)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LocalNode, aeTitle, tls, timeoutSeconds, maxObjectMebibytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DicomPeer, name, aeTitle, host, port, usesTls, usesMove,
                                                certificateName)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReceiverSettings, port, address, maxConnectionCount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PacsSettings, local, peers, receiver, watchedDirectory)

namespace {

constexpr const char* pacsSettingsKey = "pacs";
constexpr const char* pacsLocationKey = "pacs_location";

std::string hashProjectLocation(const Project& project) {
    return computeSha256(QSysInfo::machineHostName().toStdString() + '\n' + toUtf8(project.folder()));
}

bool matchesPattern(const std::string& text, const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(toQt(text)).hasMatch();
}

void requireAeTitle(const std::string& title) {
    if (!matchesPattern(title, R"((?! )[ -\[\]-~]{1,16}(?<! ))"))
        throw Error("'%1' is not an AE title: use 1 to 16 ASCII characters without a backslash", title);
}

void requireInRange(const std::string& name, int value, int lowest, int highest) {
    if (value < lowest || value > highest)
        throw Error("%1 must be from %2 to %3, not %4", name, lowest, highest, value);
}

void validatePacsSettings(const PacsSettings& settings) {
    requireAeTitle(settings.local.aeTitle);
    requireInRange(message("the receiver's port"), settings.receiver.port, 0, UINT16_MAX);
    requireInRange(message("the number of connections"), settings.receiver.maxConnectionCount, 1, 32);
    requireInRange(message("the timeout in seconds"), settings.local.timeoutSeconds, 1, 600);
    requireInRange(message("the size limit in MiB"), settings.local.maxObjectMebibytes, 1, largestImageFile / mebibyte);
    if (!matchesPattern(settings.receiver.address, R"(|\d{1,3}(\.\d{1,3}){3})"))
        throw Error("'%1' is not an IPv4 address", settings.receiver.address);
    std::set<std::string> names;
    for (const DicomPeer& peer : settings.peers) {
        if (!matchesPattern(peer.name, "[A-Za-z0-9][A-Za-z0-9_-]{0,31}") || !names.insert(peer.name).second)
            throw Error(
                "'%1' cannot name a peer: use a unique name of up to 32 letters, digits, hyphens and underscores",
                peer.name);
        if (!matchesPattern(peer.host, "[A-Za-z0-9][A-Za-z0-9._-]{0,56}"))
            throw Error("'%1' is not a host name of up to 57 characters or an IPv4 address", peer.host);
        if (!matchesPattern(peer.certificateName, "|[A-Za-z0-9][ -~]{0,252}"))
            throw Error("'%1' is not a certificate name of up to 253 ASCII characters", peer.certificateName);
        requireAeTitle(peer.aeTitle);
        requireInRange(message("the peer's port"), peer.port, 1, UINT16_MAX);
        if (peer.usesTls && settings.local.tls.trustedCertificates.empty())
            throw Error("%1 uses TLS, which needs a file of trusted certificates", peer.name);
    }
}

} // namespace

const DicomPeer& PacsSettings::getPeer(const std::string& name) const {
    if (peers.empty())
        throw Error("no PACS is configured for this project; add a peer first");
    const auto found =
        name.empty() && peers.size() == 1 ? peers.begin() : std::ranges::find(peers, name, &DicomPeer::name);
    if (found == peers.end())
        throw Error("choose one of the peers: %1",
                    joined(peers | std::views::transform(&DicomPeer::name) | std::ranges::to<std::vector>()));
    return *found;
}

PacsSettings loadPacsSettings(const Project& project) {
    const std::optional<std::string> stored = project.setting(pacsSettingsKey);
    if (!stored)
        return {};
    try {
        auto settings = nlohmann::json::parse(*stored).get<PacsSettings>();
        validatePacsSettings(settings);
        settings.isSuspended = project.setting(pacsLocationKey) != hashProjectLocation(project);
        return settings;
    } catch (const nlohmann::json::exception&) {
        throw Error("the project's PACS settings are damaged");
    }
}

void savePacsSettings(Project& project, const PacsSettings& settings) {
    validatePacsSettings(settings);
    if (const Path& directory = settings.watchedDirectory; !directory.empty()) {
        if (!is_directory(directory))
            throw Error("%1: the watched directory does not exist", directory);
        const Path resolved = canonical(directory);
        const auto [projectEnd, watchedEnd] = std::ranges::mismatch(project.folder(), resolved);
        if (projectEnd == project.folder().end() || watchedEnd == resolved.end())
            throw Error("%1: the watched directory and the project must not contain each other", directory);
    }
    PacsSettings saved = settings;
    TlsSettings& tls = saved.local.tls;
    for (Path* path : {&saved.watchedDirectory, &tls.certificate, &tls.privateKey, &tls.trustedCertificates})
        if (!path->empty())
            *path = absolute(*path);
    Transaction transaction(project.database());
    project.setSetting(pacsSettingsKey, nlohmann::json(saved).dump());
    project.setSetting(pacsLocationKey, hashProjectLocation(project));
    transaction.commit();
}

} // namespace pantomo
