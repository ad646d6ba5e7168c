#include "core/features/study/lock.h"

#include <QList>
#include <QPasswordDigestor>
#include <QUuid>

namespace pantomo {
namespace {

constexpr const char* activeReaderKey = "active_reader";
constexpr const char* activeAdjudicationKey = "active_adjudication";

/// As "scheme:salt:hash".
std::string hashWith(std::string_view passphrase, const QByteArray& salt) {
    constexpr int rounds = 50000;
    constexpr int length = 32;
    const QByteArray hash = QPasswordDigestor::deriveKeyPbkdf2(
        QCryptographicHash::Sha256, QByteArrayView(passphrase).toByteArray(), salt, rounds, length);
    return "pbkdf2-sha256-50000:" + salt.toStdString() + ':' + hash.toHex().toStdString();
}

} // namespace

std::string hashPassphrase(std::string_view passphrase) {
    return passphrase.empty() ? std::string() : hashWith(passphrase, QUuid::createUuid().toByteArray(QUuid::Id128));
}

bool isLocked(const Study& study) {
    return !study.store().record().passphrase.empty();
}

bool acceptsPassphrase(const Study& study, std::string_view passphrase) {
    const std::string stored = study.store().record().passphrase;
    return stored.empty() || stored == hashWith(passphrase, QByteArray::fromStdString(stored).split(':').value(1));
}

void replacePassphrase(Study& study, std::string_view passphrase) {
    const std::string hash = hashPassphrase(passphrase);
    Transaction transaction(study.project().database());
    StudyStore(study.store()).setPassphrase(hash);
    study.log(LogKind::Note, makeEvent(passphrase.empty() ? "passphrase_removed" : "passphrase_set"));
    transaction.commit();
}

std::optional<Id> activeReader(const Project& project) {
    const Id reader = QByteArray::fromStdString(project.setting(activeReaderKey).value_or("")).toLongLong();
    return StudyStore::studyOfReader(project, reader) ? std::optional(reader) : std::nullopt;
}

void setActiveReader(Project& project, std::optional<Id> reader) {
    if (activeReader(project) != reader)
        project.setSetting(activeReaderKey, reader ? std::to_string(*reader) : std::string());
}

void setActiveAdjudication(Project& project, std::optional<Id> study) {
    const std::string value = study ? std::to_string(*study) : std::string();
    if (project.setting(activeAdjudicationKey).value_or("") != value)
        project.setSetting(activeAdjudicationKey, value);
}

std::optional<Id> getLockingStudy(const Project& project) {
    if (const std::optional<Id> reader = activeReader(project))
        return StudyStore::studyOfReader(project, *reader);
    const Id study = QByteArray::fromStdString(project.setting(activeAdjudicationKey).value_or("")).toLongLong();
    return study != 0 && std::ranges::contains(StudyStore::all(project), study, &StudyRecord::id) ? std::optional(study)
                                                                                                  : std::nullopt;
}

void releaseProjectLock(Project& project) {
    setActiveReader(project, std::nullopt);
    setActiveAdjudication(project, std::nullopt);
}

} // namespace pantomo
