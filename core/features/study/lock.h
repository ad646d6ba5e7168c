#pragma once

#include "core/features/study/study.h"

/// The lock on the reading mode keeps a reader from wandering into the results. It does not encrypt the project.
namespace pantomo {

/// Salted PBKDF2; empty for an empty passphrase.
std::string hashPassphrase(std::string_view passphrase);

bool isLocked(const Study& study);
bool acceptsPassphrase(const Study& study, std::string_view passphrase);
/// Logged. An empty passphrase takes the lock off.
void replacePassphrase(Study& study, std::string_view passphrase);

/// Who is in the reading mode on this project, if anyone. It outlasts the program, so a crash or a restart leads back
/// to that reader's case instead of to the results.
std::optional<Id> activeReader(const Project& project);
void setActiveReader(Project& project, std::optional<Id> reader);

/// Marks the project as locked for an adjudication in `study`, or with std::nullopt removes the mark.
void setActiveAdjudication(Project& project, std::optional<Id> study);
/// The study whose reader or adjudicator holds the lock. Every other window on the project must then show nothing.
std::optional<Id> getLockingStudy(const Project& project);
/// Removes both kinds of lock.
void releaseProjectLock(Project& project);

} // namespace pantomo
