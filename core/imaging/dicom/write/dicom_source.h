#pragma once

#include "core/domain/analysis.h"
#include "core/imaging/radiograph.h"

#include <memory>

class DcmDataset;
class DcmFileFormat;
class DcmItem;

namespace pantomo {

/// Who drew a radiograph's outlines.
struct OutlineSource {
    std::string algorithm; ///< empty if no model is known to have had a part
    bool byPeople = false; ///< drawn or reviewed
};

/// The state of a report that an object shows. Objects of the same image, identity and `key` get the same UIDs. With
/// an empty `key`, as for a draft, every object gets new ones.
struct ObjectRevision {
    std::string key;
    std::string time; ///< in UTC, as ISO 8601; empty for the current time
};

/// The content of a structured report.
struct StructuredReport {
    struct Item {
        int tooth = 0; ///< a tooth id, or 0 if the item concerns no single tooth
        std::string text;
    };
    struct Signature {
        std::string person;
        std::string time; ///< in UTC, as ISO 8601
    };
    std::vector<std::string> comments;
    std::vector<Item> findings;
    std::string impression;
    std::string recommendations;
    std::vector<std::string> addenda;
    std::vector<Signature> signatures; ///< empty for an unverified report
    std::string organization;
};

/// The image that DICOM objects for the archive refer to. They join its study and carry one identity, `exposure`'s.
/// Each function returns a whole file's bytes, and throws Error with the cause.
class DicomSource {
public:
    /// If `image` is not DICOM, or its header has another identity than `exposure`, the objects refer to a Secondary
    /// Capture in a study of its own, whose UIDs derive from `digest` and the identity. `comment`, such as
    /// "synthetic", goes into every object.
    DicomSource(const Path& image, const Exposure& exposure, const std::string& digest, std::string comment);
    ~DicomSource();

    /// That Secondary Capture, which the archive needs too; empty if the objects refer to `image` itself.
    std::string capture() const;

    /// A binary segmentation with one frame for each tooth, in the orientation in which the image is stored. A
    /// projection has no frame of reference, so each frame refers to the image and has no position.
    std::string segmentation(const Analysis& uprightTeeth, const OutlineSource& source,
                             const ObjectRevision& revision = {}) const;

    std::string encapsulatedPdf(std::string_view pdf, bool verified, const ObjectRevision& revision = {}) const;

    /// A Basic Text SR with the sections of TID 2000, in which each tooth is coded as a finding site.
    std::string createStructuredReport(const StructuredReport& report, const ObjectRevision& revision = {}) const;

private:
    struct ObjectKind {
        const char* sopClass;
        const char* modality;
        const char* description;
        const char* seriesNumber;
    };
    void createCapture(const Path& image, const Exposure& exposure, const std::string& digest);
    std::unique_ptr<DcmFileFormat> createObject(const ObjectKind& kind, const ObjectRevision& revision) const;
    void refer(DcmItem& item) const;

    std::unique_ptr<DcmFileFormat> image_;
    std::string comment_;
    Orientation storedToUpright_;
    bool isMirrored_ = false;
    bool isLossy_ = false;
    bool captured_ = false;
};

} // namespace pantomo
