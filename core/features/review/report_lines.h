#pragma once

#include "core/domain/condition.h"
#include "core/domain/review.h"
#include "core/domain/tooth_id.h"

namespace pantomo {

/// What a review confirms, one sentence for each condition, worded like the reports of the conditions paper.
/// Predictions and unsure findings never appear.
std::vector<std::string> reportLines(const Review& review, const std::vector<Condition>& conditions, Notation notation);

/// "01: ", "02: " and so on in front.
std::vector<std::string> numbered(std::vector<std::string> lines);

/// The lines of a review's notes.
std::vector<std::string> notesOf(const Review& review);

/// The grades of image quality, best first: the id in field::quality, and its name.
std::vector<std::pair<std::string, std::string>> qualityGrades();
std::optional<std::string> qualityLine(const Review& review);

/// "18, 28 and 48".
std::string listTeeth(const std::vector<int>& teeth, Notation notation);
/// The tooth ids whose verdict for `condition` is `verdict`, in ascending order.
std::vector<int> findTeethWithVerdict(const Review& review, std::string_view condition, Verdict verdict);
/// The sentences on missing teeth, implants, bridges and supernumerary teeth.
std::vector<std::string> describeDentition(const Review& review, Notation notation);
/// A condition's name for the middle of a sentence. An abbreviation keeps its capitals.
std::string toLowerInitial(std::string name);

/// Replaces the notes of a review.
void writeNotes(Review& review, const std::vector<std::string>& notes);

} // namespace pantomo
