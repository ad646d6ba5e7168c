#pragma once

#include "core/base/files.h"
#include "core/domain/exposure.h"
#include "core/domain/orientation.h"
#include "core/imaging/display.h"

#include <optional>
#include <vector>

namespace pantomo {

/// Larger files and images are refused before they are decoded.
inline constexpr std::uintmax_t largestImageFile = 256 * mebibyte;
inline constexpr std::int64_t mostImagePixels = 50'000'000;
inline constexpr int longestImageSide = 16384;

/// The size of a pixel in millimetres.
struct Spacing {
    enum class Plane {
        Detector,   ///< so lengths include the machine's magnification
        Calibrated, ///< the file says that magnification was corrected for
        Unstated,
    };
    double vertical = 0;
    double horizontal = 0;
    Plane plane = Plane::Unstated;
};

/// A decoded image, upright, as it is shown, analysed, cropped and exported.
struct Radiograph {
    /// CV_8UC1 or CV_16UC1 at the file's full depth. Dense tissue is bright.
    cv::Mat pixels;
    /// The window that the file asks for, in the values of `pixels`.
    std::optional<Window> window;
    std::optional<Spacing> spacing;
    Exposure exposure;
    /// The file's orientation tag mirrors the image. It was obeyed, so a wrong tag has swapped left and right.
    bool mirrored = false;
    /// The transformation from the file's stored pixels to `pixels`.
    Orientation orientation;
    /// DICOM Burned In Annotation is YES, so the pixels may identify the patient.
    bool hasBurnedInText = false;
    bool isLossy = false;
    /// The DICOM modality, such as "CT", if it rules out a panoramic radiograph; otherwise empty.
    std::string otherModality;
};

/// The content decides the format. Throws Error with the file's name and the cause. Any thread may call it.
Radiograph loadRadiograph(const Path& file);
/// The same for a file's bytes; `file` only names it in errors.
Radiograph decodeRadiograph(std::string_view bytes, const Path& file);

/// Throws Error, naming `file`, if `radiograph` is marked as another modality.
void requirePanoramicModality(const Radiograph& radiograph, const Path& file);

/// The window to show first: the file's own if it suits the pixels, else their real range.
Window firstWindow(const Radiograph& radiograph);

/// The sentence to show with an image that is `mirrored`.
std::string mirroredWarning();

} // namespace pantomo
