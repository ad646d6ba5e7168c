#pragma once

#include "core/domain/review.h"

namespace pantomo {

/// The ids of the conditions that charting qualifies.
namespace charted {
inline constexpr const char* caries = "caries";
inline constexpr const char* filling = "filling";
inline constexpr const char* crown = "crown";
inline constexpr const char* boneLoss = "bone_loss";
} // namespace charted

/// Mesial, occlusal (or incisal), distal, buccal and lingual, in the conventional order.
inline constexpr std::string_view surfaceLetters = "MODBL";

// The enumerators below are stored as numbers, so new ones go at the end.
enum class LesionDepth { Unspecified, Enamel, OuterDentine, InnerDentine, Pulp };
/// The third of the root that the alveolar crest has receded to.
enum class BoneLevel { Unspecified, CoronalThird, MiddleThird, ApicalThird };
/// An abutment is a natural tooth or an outlined implant; a pontic and an implant occupy a site without an outline.
enum class Prosthesis { None, BridgeAbutment, Pontic, Implant };
/// Winter's classification.
enum class Angulation { Unspecified, Vertical, Mesioangular, Horizontal, Distoangular, Buccolingual, Inverted };
enum class CanalRelation { Unspecified, Separate, Contact, Superimposed, RiskSigns };

struct SurfaceLesion {
    std::string surfaces; ///< a subsequence of surfaceLetters
    LesionDepth depth = LesionDepth::Unspecified;

    bool operator==(const SurfaceLesion&) const = default;
};

/// The details that a reader records for one tooth id. Whether a condition is present is its verdict.
struct ToothCharting {
    SurfaceLesion caries;
    SurfaceLesion filling;
    Prosthesis prosthesis = Prosthesis::None;
    BoneLevel mesialBone = BoneLevel::Unspecified;
    BoneLevel distalBone = BoneLevel::Unspecified;
    Angulation angulation = Angulation::Unspecified;
    CanalRelation canal = CanalRelation::Unspecified;
    std::string note;

    bool operator==(const ToothCharting&) const = default;
};

/// The charting of every tooth id that has any.
std::map<int, ToothCharting> readCharting(const Review& review);
ToothCharting readCharting(const Review& review, int tooth);
void writeCharting(Review& review, int tooth, const ToothCharting& charting);

/// The tooth id in a charting key of Review::fields; empty for any other key.
std::optional<int> getChartedTooth(std::string_view key);
/// A charting key with its tooth id replaced by `tooth`.
std::string replaceChartedTooth(std::string_view key, int tooth);

/// The bridges of a review, each as its permanent sites from the viewer's left to right.
std::vector<std::vector<int>> findBridges(const Review& review);

/// Lower-case clinical wording; empty for the unspecified value.
std::string describe(LesionDepth depth);
std::string describe(BoneLevel level);
std::string describe(Prosthesis prosthesis);
std::string describe(Angulation angulation);
std::string describe(CanalRelation relation);
/// The name of the surface with this letter on `tooth`, such as "incisal" for 'O' on an incisor.
std::string describeSurface(char letter, int tooth);

} // namespace pantomo
