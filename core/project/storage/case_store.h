#pragma once

#include "core/domain/analysis.h"
#include "core/domain/exposure.h"
#include "core/domain/orientation.h"
#include "core/project/storage/project.h"

#include <set>

namespace pantomo {

/// The state of DICOM Burned In Annotation. Stored as numbers.
enum class BurnedInText { NotDeclared, Unchecked, Checked };

struct RadiographRecord {
    Id id = 0;
    std::string digest; ///< of the pixels; recognises a duplicate in any file format
    std::string name;   ///< the source file's name, which may identify the patient
    Path file;          ///< the project's own copy
    int width = 0;
    int height = 0;
    std::string patient; ///< the patient id; empty if unknown. Group by getPatientKey(), not by this.
    std::string split;   ///< "train", "validation", "test" or empty
    std::string patientName;
    std::string date;       ///< of the exposure, as YYYY-MM-DD; empty if unknown
    std::optional<int> age; ///< whole years at the exposure
    std::string issuer;     ///< this and the next six are as in Exposure
    std::string birthDate;
    std::string sex;
    std::string accessionNumber;
    std::string referrer;
    std::string indication;
    std::string dicomName;
    /// The file's orientation tag mirrors the image. Every view and output then shows mirroredWarning().
    bool mirrored = false;
    BurnedInText burnedInText = BurnedInText::NotDeclared;
    std::vector<Box> maskedAreas; ///< blanked in de-identified outputs
    Orientation orientation;      ///< the user's flips and turns, which `file` encodes
    std::string sourcePatient;    ///< the patient id in the header of `file`

    PatientIdentity getIdentity() const { return {patient, issuer, patientName, birthDate}; }
    /// Equal for the radiographs of one patient, and unique for a radiograph without a patient id. Splits, samples
    /// and studies group by it. It may identify the patient.
    std::string getPatientKey() const {
        return patient.empty() ? "image " + std::to_string(id) : "patient " + getIdentity().getKey();
    }
    /// Whether de-identified outputs must leave the image out; see deidentification.h.
    bool isWithheld() const { return burnedInText == BurnedInText::Unchecked; }
    Exposure getExposure() const;
    void setExposure(const Exposure& exposure);
};

inline bool isSamePatient(const RadiographRecord& first, const RadiographRecord& second) {
    return isSamePatient(first.getIdentity(), second.getIdentity());
}

enum class LabelSource { Imported, Report };
enum class LayerKind { Model, OutsideModel, ImportedTeeth, ImportedLabels, ReportLabels, Person };

struct Layer {
    Id id = 0;
    LayerKind kind = LayerKind::Model;
    std::string source;  ///< the model, file or person
    std::string created; ///< in UTC, as ISO 8601
};

/// A project's radiographs and the layers of teeth and labels on them. A new layer never changes an earlier one.
/// People's layers are written through ReviewStore.
class CaseStore {
public:
    explicit CaseStore(Project& project) : project_(project) {}

    /// Records an image whose `file` already lies inside the project's folder.
    Id addRadiograph(const RadiographRecord& record);
    /// Stores the record's split and the fields of its Exposure.
    void updateDetails(const RadiographRecord& record);
    /// Stores the record's name, file, size, mirror caution, burned-in text state, masked areas and source patient.
    void updateImage(const RadiographRecord& record);
    /// The radiographs with this patient id, under any issuer.
    std::vector<RadiographRecord> findByPatientId(std::string_view patientId) const;
    std::optional<Id> findByDigest(std::string_view digest) const;
    /// Those whose source file had this name, or whose digest starts with these digits.
    std::vector<RadiographRecord> findByName(std::string_view name, std::string_view digestStart) const;
    RadiographRecord radiograph(Id id) const;
    /// In the order of import.
    std::vector<RadiographRecord> radiographs() const;
    /// Those for which isSamePatient() holds that were taken before it, the latest first. Where a date is unknown,
    /// the order of import decides.
    std::vector<RadiographRecord> earlierRadiographs(const RadiographRecord& record) const;
    std::vector<Id> unanalysed() const;

    void saveAnalysis(Id radiograph, const Analysis& analysis);
    /// Adds a layer of teeth from Pantomo's model, an outside model or a data set. `analysis.model` names the source.
    void saveTeeth(Id radiograph, LayerKind kind, const Analysis& analysis);
    /// The model's newest output, as it came.
    std::optional<Analysis> modelAnalysis(Id radiograph) const;
    /// The newest output of an outside model and of Pantomo's own, in that order.
    std::vector<Analysis> modelLayers(Id radiograph) const;
    /// The teeth as people have corrected them, each with the model's predictions. Studies and exports use these.
    /// Every number is an FDI number: implants and supernumerary teeth are left out.
    std::optional<Analysis> currentTeeth(Id radiograph) const;
    /// The same with implants and supernumerary teeth. The outlines are those of the person who last changed any, else
    /// imported ones, else an outside model's, else those of Pantomo's model.
    std::optional<Analysis> currentOutlines(Id radiograph) const {
        return currentOutlines(radiograph, modelLayers(radiograph));
    }
    /// For a caller that has modelLayers() at hand.
    std::optional<Analysis> currentOutlines(Id radiograph, const std::vector<Analysis>& models) const;

    /// Lists what is present. Labels that were given to outlines, not to numbers, pass those as `labelled`, and then
    /// follow them when the teeth are renumbered. Imported ones are SourceLabels::complete for the conditions given, by
    /// default for all of the project's.
    void saveLabels(Id radiograph, LabelSource source, std::string_view origin, const std::vector<ToothLabel>& labels,
                    const std::vector<Tooth>& labelled = {}, const std::optional<std::set<std::string>>& complete = {});
    /// The newest labels from that source. With none, the truth is unknown rather than negative.
    std::optional<std::vector<ToothLabel>> labels(Id radiograph, LabelSource source) const;

    /// Oldest first.
    std::vector<Layer> layers(Id radiograph) const;
    /// Of any layer but a person's.
    Analysis layerTeeth(Id layer) const;
    std::vector<ToothLabel> layerLabels(Id layer) const;
    /// Changes whenever the radiograph gets a layer or a revision, or loses a layer.
    std::string contentVersion(Id radiograph) const;

private:
    std::vector<RadiographRecord> readRecords(Statement rows) const;
    std::optional<Id> newestLayer(Id radiograph, LayerKind kind) const;
    Id addLayer(Id radiograph, LayerKind kind, const Analysis& analysis);

    Project& project_;
};

} // namespace pantomo
