#pragma once

#include "core/project/storage/project.h"

/// While a project is in blind outlining, each person sees only their own outlines and numbers.
namespace pantomo {

/// What an annotator starts from.
enum class BlindStart { Empty, Model };

namespace field {
/// "empty" or "model": the person's teeth began in blind outlining with that start.
inline constexpr const char* outlinedBlind = "outlined_blind";
inline constexpr const char* outlinesFinished = "outlines_finished";
/// The method, in a layer that holds a consensus and not a person's work.
inline constexpr const char* consensus = "consensus";
} // namespace field

inline const char* getBlindStartId(BlindStart start) {
    return start == BlindStart::Model ? "model" : "empty";
}

/// nullopt unless the project is in blind outlining.
std::optional<BlindStart> getBlindStart(const Project& project);
/// nullopt ends blind outlining.
void setBlindStart(Project& project, std::optional<BlindStart> start);
/// The last revision before blind outlining ended; nullopt while it lasts or if it never began.
std::optional<Id> getLastBlindRevision(const Project& project);

} // namespace pantomo
