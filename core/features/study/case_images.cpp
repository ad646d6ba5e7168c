#include "core/features/study/case_images.h"

#include "core/features/study/study_crop.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/deidentification.h"

namespace pantomo {

CaseImages renderCaseImages(Project& project, const Protocol& protocol, const std::vector<Candidate>& cases,
                            const Progress& progress) {
    CaseImages images{std::vector<Crop>(cases.size()), {}};
    std::map<Id, std::vector<std::size_t>> indicesByRadiograph;
    std::size_t doneCount = 0;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        if (const std::optional<Id>& radiograph = cases[index].radiograph) {
            indicesByRadiograph[*radiograph].push_back(index);
        } else {
            progress(doneCount++, cases.size());
            images.crops[index] = cropFromFile(cases[index].cropFile);
        }
    }
    const CaseStore store(project);
    for (const auto& [radiograph, indices] : indicesByRadiograph) {
        const cv::Mat pixels = loadDeidentifiedRadiograph(store.radiograph(radiograph)).pixels;
        for (const std::size_t index : indices) {
            progress(doneCount++, cases.size());
            images.crops[index] = cropForReaders(pixels, cases[index].box);
        }
        if (!protocol.needsWholeImages())
            continue;
        const Analysis analysis = store.currentTeeth(radiograph).value_or(Analysis());
        std::vector<Box> boxes;
        boxes.reserve(analysis.teeth.size());
        for (const Tooth& tooth : analysis.teeth)
            boxes.push_back(tooth.mask.box());
        images.wholeImages[radiograph] = encodeWholeImage(pixels, boxes);
    }
    return images;
}

} // namespace pantomo
