#include "core/features/reports/training_set.h"

#include "core/base/output.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/tables/csv.h"
#include "core/project/labels/held_out.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/output_log.h"

#include <algorithm>
#include <set>

namespace pantomo::reports {
namespace {

/// The trainer knows a tooth by a pixel that no other tooth covers.
std::optional<std::pair<int, int>> ownPixel(const Tooth& tooth, const std::vector<Tooth>& teeth) {
    const Box& box = tooth.mask.box();
    for (int step = 0; step < box.height; ++step) {
        const int y = box.y + (box.height / 2 + step) % box.height;
        for (int x = box.x; x < box.right(); ++x)
            if (tooth.mask.contains(x, y) &&
                std::ranges::count_if(teeth, [&](const Tooth& other) { return other.mask.contains(x, y); }) == 1)
                return std::pair(x, y);
    }
    return std::nullopt;
}

struct ToothRow {
    std::string image;
    std::pair<int, int> pixel;
    ResolvedLabels::ToothLabels labels;
};

/// An unknown label is an empty cell.
std::string formatLabelTable(const std::vector<ToothRow>& rows) {
    std::set<std::string> conditions;
    for (const ToothRow& row : rows)
        for (const auto& [condition, isPresent] : row.labels)
            if (isPresent)
                conditions.insert(condition);
    std::vector<std::string> header = {"image", "x", "y"};
    header.insert(header.end(), conditions.begin(), conditions.end());
    CsvWriter table(header);
    for (const ToothRow& row : rows) {
        table.add(row.image).add(row.pixel.first).add(row.pixel.second);
        for (const std::string& condition : conditions)
            table.add(row.labels.contains(condition) ? std::optional<int>(row.labels.at(condition)) : std::nullopt);
        table.endRow();
    }
    return table.text();
}

} // namespace

std::string writeTrainingSet(Project& project, const Path& directory, const Progress& progress) {
    const CaseStore cases(project);
    const LabelResolver resolver(project, {.reviewed = false, .imported = false});
    OutputDirectory output(directory, {"report-labels", project.getUuid(), Privacy::DeIdentified});
    CocoWriter coco(output.stage("teeth.json"),
                    project.isSynthetic() ? "Teeth of synthetic radiographs" : "Teeth with labels from reports");
    const std::vector<RadiographRecord> records = withoutHeldOutPatients(cases.radiographs());
    std::vector<ToothRow> rows;
    int radiographCount = 0;
    for (std::size_t index = 0; const RadiographRecord& record : records) {
        progress(index++, records.size());
        const std::optional<Analysis> analysis =
            cases.labels(record.id, LabelSource::Report) ? cases.currentTeeth(record.id) : std::nullopt;
        const ResolvedLabels labels = analysis ? resolver.resolve(record, *analysis) : ResolvedLabels();
        if (!analysis || labels.isEmpty())
            continue;
        // The writer stores paths relative to the staged file; they must be valid from `directory`.
        coco.add(output.getStagingDirectory() / relative(record.file, absolute(directory)), *analysis);
        for (const Tooth& tooth : analysis->teeth)
            if (const auto pixel = ownPixel(tooth, analysis->teeth))
                rows.push_back({toUtf8(record.file.stem()), *pixel, labels.getTooth(tooth.number)});
        ++radiographCount;
    }
    if (radiographCount == 0)
        throw Error("there is nothing to train on: no analysed radiograph outside the validation and test splits has "
                    "report labels");
    coco.save();
    output.write("labels.csv", formatLabelTable(rows));
    recordOutput(project, "report-labels", directory);
    output.commit();
    return message("Radiographs written to %1 for training: %2.", directory, radiographCount);
}

} // namespace pantomo::reports
