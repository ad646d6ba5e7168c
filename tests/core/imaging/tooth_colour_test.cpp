#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/imaging/tooth_colour.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

using namespace pantomo;

namespace {

/// CIE76 distance as seen through a matrix on linear RGB. About 2.3 is just noticeable.
double distance(int first, int second, const cv::Matx33f& vision) {
    cv::Mat3f seen(1, 2);
    for (int index = 0; index < 2; ++index) {
        const std::uint32_t colour = toothColour(index == 0 ? first : second);
        cv::Vec3f linear;
        for (int channel = 0; channel < 3; ++channel) {
            const float value = static_cast<float>(colour >> (16 - 8 * channel) & 0xFF) / 255;
            linear[channel] = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
        }
        seen(0, index) = vision * linear;
    }
    for (float& value : cv::Mat1f(seen.reshape(1)))
        value = std::clamp(value, 0.0F, 1.0F);
    cv::cvtColor(seen, seen, cv::COLOR_LRGB2Lab);
    return cv::norm(seen(0, 0) - seen(0, 1));
}

/// Neighbours in a row touch most; then teeth that bite on each other or replace each other; then those a step away.
double demanded(int first, int second) {
    const auto place = [](int number) { return fdi::archPlace(number) - (fdi::isPatientRight(number) ? 0 : 1); };
    const int steps = std::abs(place(first) - place(second));
    const bool sameJaw = fdi::isUpper(first) == fdi::isUpper(second);
    const bool sameDentition = fdi::isPermanent(first) == fdi::isPermanent(second);
    if (sameJaw && sameDentition)
        return steps == 1 ? 39 : (steps == 2 ? 17 : 0);
    return steps == 0 ? 24 : (steps == 1 && (sameJaw || sameDentition) ? 17 : 0);
}

} // namespace

class ToothColourTest : public QObject {
    Q_OBJECT

private slots:
    void allDiffer() {
        for (const int first : fdi::all())
            for (const int second : fdi::all())
                QVERIFY(first == second || distance(first, second, cv::Matx33f::eye()) > 15);
    }

    void neighboursDifferForColourBlindReaders() {
        // Normal vision, then protanopia, deuteranopia and tritanopia after Machado, Oliveira and Fernandes (2009).
        const std::vector<cv::Matx33f> visions = {
            cv::Matx33f::eye(),
            {0.152286F, 1.052583F, -0.204868F, 0.114503F, 0.786281F, 0.099216F, -0.003882F, -0.048116F, 1.051998F},
            {0.367322F, 0.860646F, -0.227968F, 0.280085F, 0.672501F, 0.047413F, -0.011820F, 0.042940F, 0.968881F},
            {1.255528F, -0.076749F, -0.178779F, -0.078411F, 0.930809F, 0.147602F, 0.004733F, 0.691367F, 0.303900F}};
        for (const cv::Matx33f& vision : visions)
            for (const int first : fdi::all())
                for (const int second : fdi::all())
                    QVERIFY2(distance(first, second, vision) >= demanded(first, second),
                             (toothLabel(first) + " and " + toothLabel(second)).c_str());
    }
};

PANTOMO_TEST(ToothColourTest)
#include "tooth_colour_test.moc"
