#include "ui/review/account_dialogs.h"

#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/tr.h"
#include "ui/review/review_session.h"

#include <QTimer>

namespace pantomo {
namespace {

std::string readNewPassphrase(const QLineEdit* passphrase, const QLineEdit* repetition) {
    if (passphrase->text() != repetition->text())
        throw Error("The two passphrases differ.");
    return passphrase->text().toStdString();
}

QStringList listAccountNames(const std::vector<Account>& accounts) {
    QStringList names;
    for (const Account& account : accounts)
        names << toQt(account.name);
    return names;
}

} // namespace

void askToLogIn(ReviewSession& session, QWidget* parent, const std::function<void()>& onDone) {
    session.context().attempt([&] {
        const QStringList names = listAccountNames(AccountStore(session.context().project()).loadAccounts());
        auto* dialog = new FormDialog(tr("Log in"), tr("Log in to change or sign a report."), parent);
        const QComboBox* name = addChoice(dialog->form(), tr("&Name"), "accountName", names,
                                          std::max(0, static_cast<int>(names.indexOf(session.reader()))));
        QLineEdit* passphrase = addSecret(dialog->form(), tr("&Passphrase"), "passphrase");
        dialog->ask([=, &session] {
            passphrase->selectAll();
            session.logIn(name->currentText(), passphrase->text());
            if (onDone)
                QTimer::singleShot(0, parent, onDone);
        });
        if (!session.getAccount() && names.contains(session.reader()))
            passphrase->setFocus();
    });
}

void askToAddAccount(ReviewSession& session, QWidget* parent, const std::function<void()>& onDone) {
    if (session.needsLogin()) {
        askToLogIn(session, parent, [=, &session] { askToAddAccount(session, parent, onDone); });
        return;
    }
    const bool isFirst = !session.getAccount();
    if (!isFirst && session.getAccount()->role != ReaderRole::Consultant) {
        session.context().showStatus(tr("Only a consultant who is logged in can manage accounts."));
        return;
    }
    auto* dialog = new FormDialog(
        tr("Add an account"),
        isFirst ? tr("A project with more than one reader needs accounts, so that nobody signs in another's name. The "
                     "first account is a consultant's, who then adds the others.")
                : tr("A resident drafts reports, and a consultant signs, countersigns and amends them. Work done "
                     "earlier under the same name belongs to the account."),
        parent);
    const QLineEdit* name =
        addField(dialog->form(), tr("&Name"), "accountName", new QLineEdit(isFirst ? session.reader() : QString()));
    QComboBox* role = addChoice(dialog->form(), tr("&Role"), "accountRole", titlesOf<ReaderRole>(getReaderRoleIds()),
                                static_cast<int>(isFirst ? ReaderRole::Consultant : ReaderRole::Resident));
    role->setEnabled(!isFirst);
    const QLineEdit* passphrase = addSecret(dialog->form(), tr("&Passphrase"), "passphrase");
    const QLineEdit* repetition = addSecret(dialog->form(), tr("Passphrase &again"), "passphraseAgain");
    dialog->ask([=, &session] {
        Project& project = session.context().project();
        const std::string accountName = name->text().simplified().toStdString();
        AccountStore(project).addAccount({accountName, static_cast<ReaderRole>(role->currentIndex())},
                                         readNewPassphrase(passphrase, repetition), session.reader().toStdString());
        if (isFirst && !ReviewSession::hasNamedReader()) // the work done under the login name is the same person's
            ReviewStore(project).rename(session.reader().toStdString(), accountName);
        if (isFirst)
            session.logIn(name->text(), passphrase->text());
        session.context().showStatus(tr("The account '%1' was added.").arg(toQt(accountName)));
        if (onDone)
            QTimer::singleShot(0, parent, onDone);
    });
}

void askToEditAccount(ReviewSession& session, QWidget* parent) {
    session.context().attempt([&] {
        const Account self = session.getAccount().value_or(Account());
        const std::vector<Account> accounts = self.role == ReaderRole::Consultant
                                                  ? AccountStore(session.context().project()).loadAccounts()
                                                  : std::vector{self};
        auto* dialog =
            new FormDialog(tr("Change an account"), tr("Leave the new passphrase empty to keep the old one."), parent);
        const QStringList names = listAccountNames(accounts);
        const QComboBox* name = addChoice(dialog->form(), tr("&Name"), "accountName", names,
                                          static_cast<int>(names.indexOf(toQt(self.name))));
        QComboBox* role = addChoice(dialog->form(), tr("&Role"), "accountRole",
                                    titlesOf<ReaderRole>(getReaderRoleIds()), static_cast<int>(self.role));
        role->setEnabled(self.role == ReaderRole::Consultant);
        QObject::connect(name, &QComboBox::currentIndexChanged, role,
                         [=](int index) { role->setCurrentIndex(static_cast<int>(accounts.at(index).role)); });
        const QLineEdit* passphrase = addSecret(dialog->form(), tr("New &passphrase"), "passphrase");
        const QLineEdit* repetition = addSecret(dialog->form(), tr("Passphrase &again"), "passphraseAgain");
        const QLineEdit* ownPassphrase = addSecret(dialog->form(), tr("&Your current passphrase"), "ownPassphrase");
        dialog->ask([=, &session] {
            Project& project = session.context().project();
            AccountStore store(project);
            store.authenticate(self.name, ownPassphrase->text().toStdString());
            const Account& account = accounts.at(name->currentIndex());
            Transaction transaction(project.database());
            if (const std::string text = readNewPassphrase(passphrase, repetition); !text.empty())
                store.setPassphrase(account.name, text, self.name);
            if (const auto newRole = static_cast<ReaderRole>(role->currentIndex()); newRole != account.role)
                store.setRole(account.name, newRole, self.name);
            transaction.commit();
            session.context().notifyChanged();
        });
    });
}

} // namespace pantomo
