#pragma once

#include "tests/support/project/sample_case.h"

namespace pantomo::test {

/// Two sample radiographs with work of every kind: imported labels, a report, Ana's signed review, and a study of four
/// cases that Ana has read and Bo has not.
struct UsedProject : SampleProject {
    UsedProject();
};

/// Checks through the stores that a project holds all that work.
void verifyWork(Project& project);

/// Every row of every table, in hexadecimal.
QString contentsOf(const Project& project);

/// The names in a folder, sorted.
QStringList namesIn(const Path& folder);

/// For callbacks that hear of failures, where there must be none.
void failTest(const std::string& cause);

} // namespace pantomo::test
