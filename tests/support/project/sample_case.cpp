#include "tests/support/project/sample_case.h"

#include "core/domain/fdi.h"
#include "core/imaging/mask_image.h"
#include "core/project/import/import_radiograph.h"

#include <opencv2/imgcodecs.hpp>

namespace pantomo::test {

Box sampleBox(int number) {
    const int column = 8 + fdi::archPlace(number) - (fdi::isPatientRight(number) ? 0 : 1);
    return {55 + 50 * column, fdi::isUpper(number) ? 70 : 210, 40, 120};
}

Mask filled(const Box& box) {
    return {box, std::vector<std::uint8_t>(static_cast<std::size_t>(box.width) * box.height, 1)};
}

Analysis sampleAnalysis() {
    Analysis analysis{900, 400, "sample-1"};
    for (const int number : fdi::permanent()) {
        const HeatMap heat{sampleBox(number), 2, 2, {0, 255, 40, 0}};
        if (number != 18 && number != 46)
            analysis.teeth.push_back({number,
                                      filled(sampleBox(number)),
                                      0.99,
                                      {{"included_impacted", number == 38 ? 0.91 : 0.01, 0.5, heat},
                                       {"caries", number == 36 ? 0.82 : 0.02, 0.4, heat}}});
    }
    return analysis;
}

SampleProject::SampleProject(int count) : project(Project::openOrCreate(scratch / "João 歯")) {
    for (int index = 1; index <= count; ++index) {
        cv::Mat pixels(400, 900, CV_16U, cv::Scalar(300 + index));
        for (const Tooth& tooth : sampleAnalysis().teeth)
            pixels(toRect(tooth.mask.box())) = 3000;
        const Path file = scratch / ("case" + std::to_string(index) + ".png");
        cv::imwrite(toUtf8(file), pixels);
        cases.saveAnalysis(importRadiograph(project, file).id, sampleAnalysis());
    }
}

} // namespace pantomo::test
