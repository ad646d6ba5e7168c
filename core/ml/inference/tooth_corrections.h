#pragma once

#include "core/domain/analysis.h"

/// Corrections of an analysis that need both the teeth and their predicted conditions.
namespace pantomo::ml {

/// Removes each tooth whose mask is nearly all prosthetic crown. It has no root, so it is a pontic or an implant's
/// crown.
void removePontics(Analysis& analysis);

/// Removes the predictions of prolonged retention from a mixed dentition, because a classifier recognises deciduous
/// teeth but not whether they are overdue.
void removeRetentionInChildren(Analysis& analysis);

} // namespace pantomo::ml
