#pragma once

#include "core/domain/charting.h"
#include "core/domain/condition.h"

namespace pantomo {

/// A condition as a report to a referrer names it, for the middle of a sentence.
std::string getClinicalTerm(std::string_view condition, const std::vector<Condition>& conditions);

/// Whether `condition` is an implant, a restoration or a root canal treatment.
bool isTreatment(std::string_view condition);
/// False for a treatment and for a condition that concerns the position of a whole tooth.
bool isLesion(std::string_view condition);

/// The clinical term with its charted surfaces, depth or bone levels, such as "caries (mesial, into outer dentine)".
std::string describeFinding(const Finding& finding, const ToothCharting& charting,
                            const std::vector<Condition>& conditions);

/// The present and unsure findings of one tooth id with its charting and note, as sentences. Unsure findings are worded
/// as "possible". Empty if there is nothing to report but that the tooth is missing.
std::string describeToothFindings(const Review& review, int tooth, const std::vector<Condition>& conditions);

/// With the first letter in upper case.
std::string toUpperInitial(std::string_view text);

} // namespace pantomo
