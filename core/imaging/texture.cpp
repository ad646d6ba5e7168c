#include "core/imaging/texture.h"

#include "core/base/message.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace pantomo {
namespace {

constexpr int directions = 4;
using Count = std::uint32_t;

/// count * ln(count)
double weighedLog(Count count) {
    static const std::vector<double> small = [] {
        std::vector<double> table(4096);
        for (std::size_t value = 1; value < table.size(); ++value)
            table[value] = static_cast<double>(value) * std::log(value);
        return table;
    }();
    return count < small.size() ? small[count] : count * std::log(count);
}

/// One levels x levels matrix for each direction: right, down right, down and down left.
std::vector<Count> countPairs(const cv::Mat& image, int levels, int distance) {
    const std::size_t cells = static_cast<std::size_t>(levels) * levels;
    std::vector<Count> counts(directions * cells);
    for (int y = 0; y < image.rows; ++y) {
        const auto* row = image.ptr<std::uint8_t>(y);
        const auto* below = y + distance < image.rows ? image.ptr<std::uint8_t>(y + distance) : nullptr;
        const auto addAtEdge = [&](int x) {
            Count* line = &counts[row[x] * levels];
            if (x + distance < image.cols)
                ++line[row[x + distance]];
            if (below == nullptr)
                return;
            if (x + distance < image.cols)
                ++line[cells + below[x + distance]];
            ++line[2 * cells + below[x]];
            if (x >= distance)
                ++line[3 * cells + below[x - distance]];
        };
        int x = 0;
        for (; x < distance; ++x)
            addAtEdge(x);
        // Neighbouring pixels often add to one cell. With four matrices in turn, no addition waits for the last.
        for (const int end = below != nullptr ? image.cols - distance : 0; x < end; ++x) {
            Count* line = &counts[row[x] * levels];
            ++line[row[x + distance]];
            ++line[cells + below[x + distance]];
            ++line[2 * cells + below[x]];
            ++line[3 * cells + below[x - distance]];
        }
        for (; x < image.cols; ++x)
            addAtEdge(x);
    }
    return counts;
}

/// All but two of the features follow from how often each sum and each difference of two levels occurs.
TextureFeatures featuresOf(const Count* counts, int levels, int lowest, int highest) {
    std::array<Count, 511> sums{};
    std::array<Count, 256> differences{};
    double cellLogs = 0;
    Count largest = 0;
    for (int i = lowest; i <= highest; ++i) {
        for (int j = i; j <= highest; ++j) {
            const Count both = counts[i * levels + j] + counts[j * levels + i];
            if (both == 0)
                continue;
            const Count copies = i == j ? 1 : 2;
            sums[i + j] += copies * both;
            differences[j - i] += copies * both;
            cellLogs += copies * weighedLog(both);
            largest = std::max(largest, both);
        }
    }
    double total = 0;
    double contrast = 0;
    double dissimilarity = 0;
    double differenceLogs = 0;
    for (int gap = 0; gap <= highest - lowest; ++gap) {
        const double count = differences[gap];
        total += count;
        dissimilarity += count * gap;
        contrast += count * gap * gap;
        differenceLogs += weighedLog(differences[gap]);
    }
    contrast /= total;
    double sumAverage = 0;
    for (int sum = 2 * lowest; sum <= 2 * highest; ++sum)
        sumAverage += (sum + 2.0) * sums[sum];
    sumAverage /= total;
    double sumVariance = 0;
    double shade = 0;
    double prominence = 0;
    double sumLogs = 0;
    for (int sum = 2 * lowest; sum <= 2 * highest; ++sum) {
        const double away = sum + 2 - sumAverage;
        const double square = away * away * sums[sum] / total;
        sumVariance += square;
        shade += square * away;
        prominence += square * away * away;
        sumLogs += weighedLog(sums[sum]);
    }
    const auto entropy = [total](double logs) { return std::max(0.0, std::log(total) - logs / total); };
    const double variance = (sumVariance + contrast) / 4;
    const double covariance = (sumVariance - contrast) / 4;
    return {0,
            entropy(cellLogs),
            covariance + sumAverage * sumAverage / 4,
            contrast,
            variance > 0 ? covariance / variance : 1,
            prominence,
            shade,
            dissimilarity / total,
            largest / total,
            variance,
            sumAverage,
            entropy(sumLogs),
            sumVariance,
            entropy(differenceLogs)};
}

} // namespace

TextureFeatures textureFeatures(const cv::Mat& greys, const TextureSettings& settings) {
    const auto [levels, distance] = settings;
    if (levels < 2 || levels > 256 || distance < 1 || distance > 7)
        throw Error("texture needs 2 to 256 grey levels and a distance of 1 to 7 pixels");
    if (greys.type() != CV_8UC1 || std::min(greys.rows, greys.cols) <= distance)
        throw Error("texture needs an 8-bit grey image of more than %1 x %1 pixels", distance);
    cv::Mat image;
    greys.convertTo(image, CV_8U, levels / 256.0, 1.0 / 512 - 0.5); // the offset makes it round down
    double lowest = 0;
    double highest = 0;
    cv::minMaxIdx(image, &lowest, &highest);
    const std::vector<Count> counts = countPairs(image, levels, distance);
    TextureFeatures mean{cv::sum(greys)[0] / static_cast<double>(greys.total())};
    for (int direction = 0; direction < directions; ++direction) {
        const TextureFeatures one = featuresOf(&counts[direction * levels * levels], levels, static_cast<int>(lowest),
                                               static_cast<int>(highest));
        for (std::size_t index = 1; index < mean.size(); ++index)
            mean[index] += one[index] / directions;
    }
    return mean;
}

} // namespace pantomo
