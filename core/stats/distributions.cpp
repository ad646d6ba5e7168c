#include "core/stats/distributions.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace pantomo {
namespace {

/// Above this, t and the normal distribution differ by less than 1e-7.
constexpr double maxDegreesOfFreedom = 1e7;

/// The logarithm of the gamma function by Stirling's series. std::lgamma writes a global variable.
double getLogGamma(double x) {
    double product = 1;
    while (x < 20)
        product *= x++;
    const double inverseSquare = 1 / (x * x);
    const double series =
        (1.0 / 12 - inverseSquare * (1.0 / 360 - inverseSquare * (1.0 / 1260 - inverseSquare / 1680))) / x;
    return (x - 0.5) * std::log(x) - x + 0.5 * std::log(2 * std::numbers::pi) + series - std::log(product);
}

/// I_x(a, b) by its continued fraction (DLMF 8.17.22), evaluated with Lentz's method.
double getRegularisedBeta(double x, double a, double b) {
    if (x <= 0 || x >= 1)
        return x <= 0 ? 0 : 1;
    if (x > (a + 1) / (a + b + 2))
        return 1 - getRegularisedBeta(1 - x, b, a);
    const auto avoidZero = [](double value) { return std::abs(value) < 1e-300 ? 1e-300 : value; };
    double fraction = 1;
    double numeratorRatio = 1;
    double denominatorRatio = 0;
    for (int index = 1; index < 20000; ++index) {
        const double m = std::floor(index / 2.0);
        const double term = index % 2 == 0 ? m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
                                           : -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
        denominatorRatio = 1 / avoidZero(1 + term * denominatorRatio);
        numeratorRatio = avoidZero(1 + term / numeratorRatio);
        fraction *= numeratorRatio * denominatorRatio;
        if (std::abs(numeratorRatio * denominatorRatio - 1) < 1e-15)
            break;
    }
    const double logBeta = getLogGamma(a) + getLogGamma(b) - getLogGamma(a + b);
    return std::exp(a * std::log(x) + b * std::log1p(-x) - logBeta) / (a * fraction);
}

} // namespace

double getUpperTailProbability(double t, double degreesOfFreedom) {
    if (degreesOfFreedom > maxDegreesOfFreedom)
        return 0.5 * std::erfc(t / std::numbers::sqrt2);
    const double tail =
        0.5 * getRegularisedBeta(degreesOfFreedom / (degreesOfFreedom + t * t), degreesOfFreedom / 2, 0.5);
    return t > 0 ? tail : 1 - tail;
}

double getStudentQuantile(double probability, double degreesOfFreedom) {
    if (probability < 0.5)
        return -getStudentQuantile(1 - probability, degreesOfFreedom);
    const auto isBelow = [&](double t) { return getUpperTailProbability(t, degreesOfFreedom) > 1 - probability; };
    double low = 0;
    double high = 2;
    while (isBelow(high))
        high *= 2;
    while (high - low > 1e-12 * (1 + high)) {
        const double middle = (low + high) / 2;
        (isBelow(middle) ? low : high) = middle;
    }
    return (low + high) / 2;
}

double getNormalQuantile(double probability) {
    return getStudentQuantile(probability, std::numeric_limits<double>::infinity());
}

} // namespace pantomo
