#include "core/features/review/accounts.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"

#include <QPasswordDigestor>
#include <QRandomGenerator>
#include <array>

namespace pantomo {
namespace {

constexpr int passphraseIterationCount = 210'000;

Bytes viewBytes(const QByteArray& array) {
    return {reinterpret_cast<const std::uint8_t*>(array.constData()), static_cast<std::size_t>(array.size())};
}

QByteArray hashPassphrase(std::string_view passphrase, Bytes salt, int iterationCount) {
    constexpr int hashLength = 64;
    return QPasswordDigestor::deriveKeyPbkdf2(
        QCryptographicHash::Sha512, toQt(passphrase).normalized(QString::NormalizationForm_KC).toUtf8(),
        QByteArray(reinterpret_cast<const char*>(salt.data()), std::ssize(salt)), iterationCount, hashLength);
}

} // namespace

const std::vector<std::string>& getReaderRoleIds() {
    static const std::vector<std::string> ids = {"resident", "consultant"};
    return ids;
}

std::string describe(ReaderRole role) {
    return role == ReaderRole::Resident ? message("Resident") : message("Consultant");
}

std::vector<Account> AccountStore::loadAccounts() const {
    std::vector<Account> accounts;
    for (auto row = project_.database().query("SELECT name, role FROM accounts ORDER BY rowid"); row.next();)
        accounts.push_back({row.text(0), fromId<ReaderRole>(row.text(1), getReaderRoleIds())});
    return accounts;
}

std::optional<Account> AccountStore::findAccount(std::string_view name) const {
    for (const Account& account : loadAccounts())
        if (account.name == name)
            return account;
    return std::nullopt;
}

bool AccountStore::hasAccounts() const {
    return project_.database().integer("SELECT 1 FROM accounts").has_value();
}

bool AccountStore::isAccountRequired(std::string_view reader) const {
    return hasAccounts() ||
           (!project_.isSynthetic() &&
            project_.database().integer("SELECT 1 FROM layers WHERE kind = 'person' AND source != ?", reader));
}

Account AccountStore::authenticate(std::string_view name, std::string_view passphrase) const {
    auto row = project_.database().query("SELECT role, salt, iterations, hash FROM accounts WHERE name = ?", name);
    if (!row.next())
        throw Error("The project has no account named '%1'.", name);
    const QByteArray hash = hashPassphrase(passphrase, row.blob(1), row.smallInteger(2));
    if (hash.isEmpty() || !std::ranges::equal(viewBytes(hash), row.blob(3)))
        throw Error("The passphrase for '%1' is wrong.", name);
    return {std::string(name), fromId<ReaderRole>(row.text(0), getReaderRoleIds())};
}

void AccountStore::requireConsultant(std::string_view administrator) const {
    if (const auto account = findAccount(administrator); !account || account->role != ReaderRole::Consultant)
        throw Error("Only a consultant who is logged in can manage accounts.");
}

void AccountStore::requireAccount(std::string_view name) const {
    if (!findAccount(name))
        throw Error("The project has no account named '%1'.", name);
}

void AccountStore::storePassphrase(std::string_view name, std::string_view passphrase) {
    if (toQt(passphrase).size() < minimumPassphraseLength)
        throw Error("A passphrase needs at least %1 characters.", minimumPassphraseLength);
    std::array<std::uint8_t, 16> salt{};
    std::ranges::generate(salt, [] { return static_cast<std::uint8_t>(QRandomGenerator::system()->generate()); });
    const QByteArray hash = hashPassphrase(passphrase, salt, passphraseIterationCount);
    project_.database().run("UPDATE accounts SET salt = ?, iterations = ?, hash = ? WHERE name = ?", Bytes(salt),
                            passphraseIterationCount, viewBytes(hash), name);
}

void AccountStore::addAccount(const Account& account, std::string_view passphrase, std::string_view administrator) {
    Transaction transaction(project_.database());
    if (hasAccounts())
        requireConsultant(administrator);
    else if (account.role != ReaderRole::Consultant)
        throw Error("The first account of a project must be a consultant's.");
    const std::string name = toQt(account.name).simplified().toStdString();
    if (name.empty())
        throw Error("An account needs a name.");
    for (const Account& existing : loadAccounts())
        if (caseFolded(existing.name) == caseFolded(name))
            throw Error("The project already has an account named '%1'.", existing.name);
    project_.database().run("INSERT INTO accounts VALUES (?, ?, x'', 0, x'')", name,
                            idOf(account.role, getReaderRoleIds()));
    storePassphrase(name, passphrase);
    transaction.commit();
}

void AccountStore::setPassphrase(std::string_view name, std::string_view passphrase, std::string_view administrator) {
    requireAccount(name);
    if (name != administrator)
        requireConsultant(administrator);
    storePassphrase(name, passphrase);
}

void AccountStore::setRole(std::string_view name, ReaderRole role, std::string_view administrator) {
    Transaction transaction(project_.database());
    requireAccount(name);
    requireConsultant(administrator);
    project_.database().run("UPDATE accounts SET role = ? WHERE name = ?", idOf(role, getReaderRoleIds()), name);
    if (!std::ranges::contains(loadAccounts(), ReaderRole::Consultant, &Account::role))
        throw Error("A project with accounts needs at least one consultant.");
    transaction.commit();
}

} // namespace pantomo
