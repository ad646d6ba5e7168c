#pragma once

#include "core/base/message.h"
#include "core/domain/charting.h"

#include <opencv2/core/types.hpp>

namespace pantomo {

/// A change that makes no sense as it was asked for. Nothing has failed, and nothing has changed.
class EditError : public Error {
public:
    using Error::Error;
};

} // namespace pantomo

/// Changes to a review's teeth, for CaseDocument::edit(). Teeth are named by tooth id, and verdicts,
/// charting and lesion outlines follow their tooth. A change that cannot be made throws EditError with the reason.
namespace pantomo::edits {

/// Adds the tooth if need be; an empty outline deletes it. Teeth may overlap, so the neighbours keep their pixels.
void setOutline(Review& review, int tooth, const Mask& outline);

/// An empty `verdict` removes it. Confirming an implant also confirms its site's tooth as missing, rejecting one
/// deletes its outline, and reporting a condition on an unreviewed implant confirms the implant.
void setVerdict(Review& review, const Finding& finding, std::optional<Verdict> verdict);

/// If another tooth has the new id, the two swap.
void renumber(Review& review, int tooth, int newId);

/// Moves a tooth's number one place to the viewer's left (-1) or right (1), pushing the teeth in its way up to the
/// first gap.
void shiftRun(Review& review, int tooth, int direction);

/// Cuts along the line through two points. The part that lies towards a free neighbouring site gets that number; if
/// both are taken, the smaller part becomes supernumerary. Returns the new tooth's id.
int split(Review& review, int tooth, cv::Point2d from, cv::Point2d to);

/// `tooth` takes in the pixels of `other`, and its findings that are present or unsure.
void merge(Review& review, int tooth, int other);

/// Replaces all teeth by another layer's. Verdicts move to the teeth with the same outlines.
void adoptTeeth(Review& review, const std::vector<Tooth>& teeth);

/// Converts letters such as "dom" to a subsequence of surfaceLetters. I, P, V and F stand for incisal, palatal,
/// vestibular and facial. Throws EditError for any other character.
std::string parseSurfaces(std::string_view letters);

/// Stores `charting` and makes the verdicts agree with it: a surface, depth or bone level that is newly given confirms
/// its condition unless that is marked unsure. A pontic replaces the site's outline, and an implant replaces the
/// natural tooth; either confirms the tooth as missing. Returns the id that holds the charting afterwards.
int chartTooth(Review& review, int tooth, ToothCharting charting);

/// Removes the verdicts and charting that contradict the review's teeth, such as caries on a deleted tooth.
void dropOrphanedEntries(Review& review);

/// The mask with a round-ended stroke added or taken away, within an image of the given size.
Mask stroked(const Mask& mask, cv::Point2d from, cv::Point2d to, double radius, bool add, cv::Size image);

} // namespace pantomo::edits
