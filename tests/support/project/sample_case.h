#pragma once

#include "core/project/storage/case_store.h"
#include "tests/support/test.h"

namespace pantomo::test {

/// The box of a tooth in the sample image: 40 by 120 pixels, in two rows of 16 with 10 between neighbours.
Box sampleBox(int number);
Mask filled(const Box& box);

/// All permanent teeth but 18 and 46 in an image of 900 by 400. Caries and impaction are assessed; caries is predicted
/// on 36 and impaction on 38.
Analysis sampleAnalysis();

/// A project in a scratch folder with analysed sample images, which are named case1.png and so on.
struct SampleProject {
    explicit SampleProject(int count = 1);

    Scratch scratch;
    Project project;
    CaseStore cases{project};
};

} // namespace pantomo::test
