#pragma once

#include "core/domain/review.h"

/// The keys of Review::fields for the report and its sign-off. charting.h and annotation.h own the remaining keys.
namespace pantomo::field {

inline constexpr const char* impression = "impression";
inline constexpr const char* recommendations = "recommendations";
/// Set while a resident's draft waits for a countersignature.
inline constexpr const char* submitted = "submitted";
/// The resident whose draft a consultant has taken over.
inline constexpr const char* draftedBy = "drafted_by";
/// Set during an amendment, to the id of the revision that holds the signature being amended.
inline constexpr const char* amending = "amending";
inline constexpr const char* amendmentReason = "amendment_reason";
/// Set when the image was flipped or rotated during an amendment, which then cannot be discarded.
inline constexpr const char* reoriented = "reoriented";

} // namespace pantomo::field
