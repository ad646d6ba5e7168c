#pragma once

#include <array>
#include <span>
#include <vector>

namespace pantomo::ml {

/// The probability of each slot, in the order of fdi::permanent().
using SlotProbabilities = std::array<double, 32>;

/// A detected tooth or implant that has no number yet.
struct ArchCandidate {
    double x = 0;          ///< the centroid's column, in any unit
    double confidence = 1; ///< the probability that the detection is real
    SlotProbabilities probabilities{};
    /// Keeps the candidate in the order of the arch however badly its spacing fits, as for an implant.
    bool isAlwaysInOrder = false;
};

/// Returns each candidate's slot, or -1 if no free slot is probable enough. No slot is assigned twice. Maximises the
/// likelihood of the slots without regard to position.
std::vector<int> assignSlotsIndependently(std::span<const ArchCandidate> candidates);

/// The same, but the slots of each jaw follow the candidates' order from left to right, and the distances between
/// neighbours match the slots between them. A displaced tooth that breaks the order gets its best remaining slot.
std::vector<int> assignSlotsAlongArch(std::span<const ArchCandidate> candidates);

/// Spreads each slot's probability to its neighbours in the arch, so that a candidate always finds a free slot. An
/// implant has no anatomy that identifies its site.
SlotProbabilities smoothAlongArch(const SlotProbabilities& probabilities);

/// Moves the probability of each first molar to the second deciduous molar, and removes that of all permanent molars.
SlotProbabilities restrictToDeciduous(SlotProbabilities probabilities);

} // namespace pantomo::ml
