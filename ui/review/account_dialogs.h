#pragma once

#include <functional>

class QWidget;

/// The forms for a project's reader accounts. `onDone` runs after a form has been accepted and closed.
namespace pantomo {

class ReviewSession;

void askToLogIn(ReviewSession& session, QWidget* parent, const std::function<void()>& onDone = {});
/// A project's first account is the reader's own, and logs them in. Further ones need a consultant to be logged in.
void askToAddAccount(ReviewSession& session, QWidget* parent, const std::function<void()>& onDone = {});
/// A consultant can change any account; a resident only their own passphrase.
void askToEditAccount(ReviewSession& session, QWidget* parent);

} // namespace pantomo
