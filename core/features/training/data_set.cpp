#include "core/features/training/data_set.h"

#include "core/base/output.h"
#include "core/domain/stored_text.h"
#include "core/features/training/patient_split.h"
#include "core/imaging/network_crop.h"
#include "core/imaging/picture_area.h"
#include "core/imaging/radiograph.h"
#include "core/project/analysis/batch_analysis.h"
#include "core/project/storage/deidentification.h"
#include "core/project/storage/output_log.h"

#include <algorithm>

namespace pantomo::training {
namespace {

constexpr const char* seedSetting = "split_seed";

class Builder {
public:
    Builder(Project& project, const DataSetOptions& options, const Progress& progress)
        : project_(project), options_(options), resolver_(project, options.layers), patients_(patientsOf(project)),
          progress_(progress), total_(2 * CaseStore(project).radiographs().size()) {}

    void survey() {
        for (Patient& patient : patients_) {
            for (const RadiographRecord& record : patient.radiographs) {
                progress_(done_++, total_);
                bool labelled = false;
                for (const auto& [tooth, known] : teethOf(record)) {
                    labelled = labelled || !known.empty();
                    for (const auto& [condition, present] : known)
                        if (present)
                            patient.present.insert(condition);
                }
                patient.labelled += labelled ? 1 : 0;
            }
        }
        for (const Condition& condition : project_.conditions())
            if (std::ranges::any_of(patients_, [&](const Patient& one) { return one.present.contains(condition.id); }))
                conditions_.push_back(storedCondition(condition));
    }

    std::string write(const Path& folder, const Failed& failed) {
        const std::uint64_t seed = options_.seed.value_or(std::stoull(project_.setting(seedSetting).value_or("1")));
        const LabelLayers& layers = options_.layers;
        CropSetWriter writer(
            folder, options_.side, conditions_,
            {{"seed", seed},
             {"synthetic", project_.isSynthetic()},
             {"labels", {{"reviewed", layers.reviewed}, {"imported", layers.imported}, {"report", layers.report}}}});
        dealSplits(patients_, seed, !project_.setting(seedSetting));
        Transaction transaction(project_.database());
        storeSplits(project_, patients_);
        project_.setSetting(seedSetting, std::to_string(seed));
        transaction.commit();

        for (std::uint32_t patient = 0; patient < patients_.size(); ++patient) {
            for (const RadiographRecord& record : patients_[patient].radiographs) {
                progress_(done_++, total_);
                std::optional<NetworkCrops> crops;
                try {
                    const cv::Mat pixels = loadDeidentifiedRadiograph(record).pixels;
                    crops.emplace(pixels, pictureArea(pixels), options_.side);
                } catch (const Error& error) {
                    failed(record.name + ": " + error.what());
                    continue;
                }
                addTeeth(writer, patient, record, *crops);
            }
        }
        if (counts_ == decltype(counts_){})
            throw Error("there is nothing to train on: no radiograph of the project has teeth");
        writer.finish();
        return message("Teeth for training: %1. For validation: %2. For the test: %3. Without labels, for pretraining "
                       "only: %4. Conditions: %5.",
                       counts_[0], counts_[1], counts_[2], counts_[3], conditions_.size());
    }

private:
    std::vector<std::pair<Tooth, ResolvedLabels::ToothLabels>> teethOf(const RadiographRecord& record) const {
        Analysis analysis = CaseStore(project_).currentTeeth(record.id).value_or(Analysis());
        const ResolvedLabels labels = resolver_.resolve(record, analysis);
        const bool trusted = hasTrustedTeeth(project_, record.id);
        std::vector<std::pair<Tooth, ResolvedLabels::ToothLabels>> teeth;
        for (Tooth& tooth : analysis.teeth)
            if (const int number = tooth.number; isFitToLearnFrom(tooth, trusted))
                teeth.emplace_back(std::move(tooth), labels.getTooth(number));
        return teeth;
    }

    void addTeeth(CropSetWriter& writer, std::uint32_t patient, const RadiographRecord& record,
                  const NetworkCrops& crops) {
        for (const auto& [tooth, known] : teethOf(record)) {
            if (known.empty() && patients_[patient].heldOut())
                continue; // it must not reach pretraining
            CropLabels labels{patient, static_cast<std::uint32_t>(record.id), tooth.number};
            for (const Condition& condition : conditions_)
                labels.answers.push_back(known.contains(condition.id) ? static_cast<std::int8_t>(known.at(condition.id))
                                                                      : CropLabels::unknown);
            const Split split = known.empty() ? Split::Unlabelled : patients_[patient].split;
            writer.add(split, labels, crops.around(tooth.mask.box(), CropContext::Less),
                       crops.around(tooth.mask.box(), CropContext::More));
            ++counts_.at(static_cast<std::size_t>(split));
        }
    }

    Project& project_;
    const DataSetOptions& options_;
    LabelResolver resolver_;
    std::vector<Patient> patients_;
    std::vector<Condition> conditions_;
    std::array<std::int64_t, splitIds.size()> counts_{};
    const Progress& progress_;
    std::size_t done_ = 0;
    std::size_t total_;
};

} // namespace

std::string writeDataSet(Project& project, const Path& folder, const DataSetOptions& options, const Progress& progress,
                         const Failed& failed) {
    OutputDirectory output(folder, {"data-set", project.getUuid(), Privacy::DeIdentified});
    output.requireReplaceable({"dataset.json"});
    recordOutput(project, "data-set", folder);
    analyseRadiographs(project, Which::WithoutTeeth, progress, failed);
    Builder builder(project, options, progress);
    builder.survey();
    std::string summary = builder.write(output.getStagingDirectory(), failed);
    output.commit();
    return summary;
}

} // namespace pantomo::training
