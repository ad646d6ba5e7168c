#pragma once

namespace pantomo {

/// P(T > t) for Student's t. Infinite `degreesOfFreedom` gives the standard normal distribution.
double getUpperTailProbability(double t, double degreesOfFreedom);

/// The t with P(T <= t) = `probability`, which must lie strictly between 0 and 1.
double getStudentQuantile(double probability, double degreesOfFreedom);

double getNormalQuantile(double probability);

} // namespace pantomo
