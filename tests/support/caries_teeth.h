#pragma once

#include "core/base/random.h"
#include "tests/support/test.h"

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo::test {

/// What Python's libraries give, from tests/benchmarks/caries/expected.py.
inline nlohmann::json expected(const char* key) {
    return nlohmann::json::parse(readFile(sourcePath("tests/core/features/caries/data/expected.json"), mebibyte))
        .at(key);
}

/// The image that those figures are of.
inline cv::Mat pattern(int rows, int columns) {
    cv::Mat_<std::uint8_t> image(rows, columns);
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x)
            image(y, x) = (x * x / 7 + 3 * y + x * y / 5) % 200 + (x * 31 + y * 17) % 23;
    return image;
}

/// A noisy bright oval of some size, with a dark hole if it is carious.
inline cv::Mat drawnTooth(bool carious, int seed) {
    Random random(seed, carious ? 1 : 0);
    cv::Mat_<std::uint8_t> image(80 + static_cast<int>(random.below(30)), 50 + static_cast<int>(random.below(20)), 50);
    cv::ellipse(image, {image.cols / 2, image.rows / 2}, {image.cols / 3, image.rows * 2 / 5}, 0, 0, 360, 190,
                cv::FILLED);
    if (carious)
        cv::circle(image, {image.cols / 2, image.rows / 3}, 11, 70, cv::FILLED);
    for (std::uint8_t& grey : image)
        grey += random.below(20);
    return image;
}

/// Two teeth for each patient, named like "p3_1.png".
inline QString drawFolder(const Path& folder, bool carious, int count, int seed = 0) {
    create_directories(folder);
    for (int index = 0; index < count; ++index)
        cv::imwrite(toUtf8(folder) + cv::format("/p%d_%d.png", index / 2, index % 2),
                    drawnTooth(carious, seed + index));
    return pathToQt(folder);
}

} // namespace pantomo::test

#define PANTOMO_VERIFY_NEAR(value, wanted, tolerance)                                                                  \
    QVERIFY2(std::abs((value) - (wanted)) <= (tolerance), qPrintable(QString("%1 is not %2").arg(value).arg(wanted)))
