#include "core/features/caries/sampling.h"

#include "core/base/qt/convert.h"
#include "core/base/random.h"
#include "core/domain/fdi.h"
#include "core/ml/classical/caveats.h"
#include "core/project/labels/label_resolver.h"

#include "core/features/training/data_set.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/labels/held_out.h"
#include <QRegularExpression>
#include <numeric>

namespace pantomo::caries {
namespace {

constexpr const char* condition = "caries";

std::string patientIn(const Path& relative, const QRegularExpression& pattern) {
    if (pattern.pattern().isEmpty())
        return relative.has_parent_path() ? toUtf8(*relative.begin()) : "";
    const QString patient = pattern.match(pathToQt(relative)).captured(pattern.captureCount() > 0 ? 1 : 0);
    if (patient.isEmpty())
        throw Error("%1: the pattern finds no patient in this name", relative);
    return patient.toStdString();
}

std::string patientOf(const RadiographRecord& record) {
    return record.getPatientKey();
}

/// The places of one tooth type's teeth.
struct Type {
    std::vector<int> carious;
    std::vector<int> sound;
    int chosenCarious = 0;
};

} // namespace

Sample folderSample(const Path& carious, const Path& sound, const std::string& patientPattern) {
    const QRegularExpression pattern(toQt(patientPattern));
    if (!pattern.isValid())
        throw Error("'%1' is not a valid regular expression: %2", patientPattern, pattern.errorString().toStdString());
    Sample sample;
    for (const Path* folder : {&carious, &sound}) {
        if (std::error_code error; !is_directory(*folder, error))
            throw Error("%1: there is no such folder of crops", *folder);
        const std::vector<Path> files = findRadiographs({*folder});
        if (files.empty())
            throw Error("%1: there are no images in this folder, and both carious and sound teeth are needed", *folder);
        for (const Path& file : files)
            sample.teeth.push_back(
                {file, {}, folder == &carious, patientIn(file.lexically_relative(*folder), pattern)});
    }
    if (equivalent(carious, sound))
        throw Error("%1: the carious and the sound teeth need a folder each", sound);
    return sample;
}

Sample labelledTeeth(Project& project, Part part, const Progress& progress) {
    const CaseStore cases(project);
    std::vector<RadiographRecord> records = cases.radiographs();
    std::ranges::sort(records, {}, &RadiographRecord::digest); // so that the order of import changes no sample
    if (part == Part::Training)
        records = withoutHeldOutPatients(std::move(records));
    if (part ==
        Part::HeldOut) { // with all their radiographs, by which a predictor knows the patients that it learnt from
        std::set<Id> training;
        for (const RadiographRecord& record : withoutHeldOutPatients(records))
            training.insert(record.id);
        std::erase_if(records, [&](const RadiographRecord& record) { return training.contains(record.id); });
    }

    const LabelResolver resolver(project);
    Sample sample;
    for (std::size_t done = 0; const RadiographRecord& record : records) {
        progress(done++, records.size());
        const Analysis analysis = cases.currentTeeth(record.id).value_or(Analysis());
        const ResolvedLabels labels = resolver.resolve(record, analysis);
        const bool trusted = hasTrustedTeeth(project, record.id);
        for (const Tooth& tooth : analysis.teeth) {
            const std::optional<bool> isCarious = labels.get(tooth.number, condition);
            if (!training::isFitToLearnFrom(tooth, trusted) || !isCarious)
                continue;
            const Prediction* own = tooth.prediction(condition);
            sample.teeth.push_back({record.file, tooth.mask.box(), *isCarious, patientOf(record), record.id,
                                    tooth.number, 1, own != nullptr ? own->probability : -1,
                                    own != nullptr ? own->threshold : 0, record.name});
        }
    }
    if (sample.teeth.empty() && part == Part::HeldOut)
        throw Error("no tooth of the project's validation and test radiographs has a caries label");
    if (sample.teeth.empty())
        throw Error("no tooth of the project's training radiographs has a caries label; import labels or reports, or "
                    "give verdicts in Review");
    if (project.isSynthetic())
        sample.caveats.push_back(makeCaveat("synthetic"));
    return sample;
}

Sample matchedSample(const Sample& all, int carious, int sound, std::uint64_t seed) {
    std::vector<int> order(all.teeth.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    const auto available = static_cast<int>(std::ranges::count(all.teeth, true, &LabelledTooth::carious));
    if (available == 0 || available == std::ssize(all.teeth))
        return all; // nothing can be matched, as the folds will say
    if (carious > available)
        throw Error("%1 carious teeth were requested, but only %2 are available", carious, available);
    carious = carious > 0 ? carious : std::min<int>(available, mostTrainingTeeth * 229 / 533);
    sound = sound > 0 ? sound : carious * 304 / 229;

    std::map<int, Type> types;
    std::map<int, double> weights; // of the chosen teeth, by their places
    for (const int place : order) {
        Type& type = types[toothType(all.teeth[place].number)];
        (all.teeth[place].carious ? type.carious : type.sound).push_back(place);
        if (all.teeth[place].carious && std::ssize(weights) < carious) {
            weights[place] = 1.0 * available / carious;
            ++type.chosenCarious;
        }
    }
    Sample sample{.caveats = all.caveats};
    std::int64_t cariousSoFar = 0;
    std::int64_t dueSoFar = 0;
    std::int64_t lacking = 0;
    for (const auto& [id, type] : types) {
        cariousSoFar += type.chosenCarious;
        const std::int64_t due = cariousSoFar * sound / carious - dueSoFar;
        const std::int64_t taken = std::min<std::int64_t>(due, std::ssize(type.sound));
        dueSoFar += due;
        lacking += due - taken;
        for (std::int64_t index = 0; index < taken; ++index)
            weights[type.sound[index]] = static_cast<double>(type.sound.size()) / static_cast<double>(taken);
        // The type's odds in the project, with half a tooth added to each class, over the odds in the sample.
        sample.offsets[id] =
            std::log((std::ssize(type.carious) + 0.5) / (std::ssize(type.sound) + 0.5) * sound / carious);
    }
    for (const int number : fdi::all()) // a type that the project lacks has the odds of all its teeth
        sample.offsets.try_emplace(toothType(number),
                                   std::log(1.0 * available / (std::ssize(all.teeth) - available) * sound / carious));
    for (const auto& [place, weight] : weights)
        sample.teeth.emplace_back(all.teeth[place]).weight = weight;
    sample.caveats.push_back(makeCaveat("enriched", all.teeth.size(), available));
    if (lacking > 0)
        sample.caveats.push_back(makeCaveat("incomplete_matching", lacking));
    return sample;
}

} // namespace pantomo::caries
