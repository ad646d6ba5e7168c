#pragma once

#include "core/project/storage/project.h"

namespace pantomo {

/// A resident drafts and submits reports. A consultant also signs, countersigns, amends and manages accounts.
enum class ReaderRole { Resident, Consultant };

/// The names in files and on the command line, in the order of ReaderRole.
const std::vector<std::string>& getReaderRoleIds();
std::string describe(ReaderRole role);

struct Account {
    std::string name;
    ReaderRole role = ReaderRole::Consultant;
};

/// A project's reader accounts. Passphrases are stored as salted PBKDF2-HMAC-SHA512 hashes. Accounts attribute work
/// and signatures inside Pantomo; they do not encrypt the project.
class AccountStore {
public:
    static constexpr int minimumPassphraseLength = 8;

    explicit AccountStore(Project& project) : project_(project) {}

    /// In the order of creation.
    std::vector<Account> loadAccounts() const;
    std::optional<Account> findAccount(std::string_view name) const;
    bool hasAccounts() const;
    /// Whether `reader` needs an account to sign: the project has accounts, or holds the work of another reader.
    bool isAccountRequired(std::string_view reader) const;

    /// Throws Error if there is no such account or `passphrase` is wrong.
    Account authenticate(std::string_view name, std::string_view passphrase) const;

    /// `administrator` is the name of an authenticated consultant. It is ignored for a project's first account, which
    /// must be a consultant's.
    void addAccount(const Account& account, std::string_view passphrase, std::string_view administrator);
    /// `administrator` is the authenticated owner of the account, or an authenticated consultant.
    void setPassphrase(std::string_view name, std::string_view passphrase, std::string_view administrator);
    /// `administrator` is an authenticated consultant. The last consultant cannot become a resident.
    void setRole(std::string_view name, ReaderRole role, std::string_view administrator);

private:
    void requireConsultant(std::string_view administrator) const;
    void requireAccount(std::string_view name) const;
    void storePassphrase(std::string_view name, std::string_view passphrase);

    Project& project_;
};

} // namespace pantomo
