#include "core/imaging/pyramid.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <opencv2/core/simd_intrinsics.hpp>
#include <opencv2/imgproc.hpp>
#include <thread>
#include <utility>

namespace pantomo {
namespace {

/// The two source pixels between whose centres a shown pixel's centre lies, and the share of the second.
struct Tap {
    int first = 0;
    int second = 0;
    float share = 0;
};

std::vector<Tap> tapsFor(int shown, int source, double corner, double scale) {
    std::vector<Tap> taps(shown);
    for (int index = 0; index < shown; ++index) {
        const double place = std::clamp((index + 0.5 - corner) / scale - 0.5, 0.0, source - 1.0);
        const auto first = static_cast<int>(place);
        taps[index] = {first, std::min(first + 1, source - 1), static_cast<float>(place - first)};
    }
    return taps;
}

/// Writes `above * aboveGain + below * belowGain + offset`, saturated to 8 bits, as opaque grey pixels.
void blendRows(const float* above, const float* below, float aboveGain, float belowGain, float offset,
               std::uint32_t* output, int width) {
    int x = 0;
#if CV_SIMD128
    const cv::v_float32x4 aboveGains = cv::v_setall_f32(aboveGain);
    const cv::v_float32x4 belowGains = cv::v_setall_f32(belowGain);
    const cv::v_float32x4 offsets = cv::v_setall_f32(offset);
    const auto blendFour = [&](int column) {
        return cv::v_round(cv::v_muladd(cv::v_load(above + column), aboveGains,
                                        cv::v_muladd(cv::v_load(below + column), belowGains, offsets)));
    };
    for (; x + 16 <= width; x += 16) {
        const cv::v_uint8x16 grey =
            cv::v_pack_u(cv::v_pack(blendFour(x), blendFour(x + 4)), cv::v_pack(blendFour(x + 8), blendFour(x + 12)));
        cv::v_store_interleave(reinterpret_cast<std::uint8_t*>(output + x), grey, grey, grey, cv::v_setall_u8(255));
    }
#endif
    for (; x < width; ++x) {
        const std::uint32_t grey =
            cv::saturate_cast<std::uint8_t>(above[x] * aboveGain + below[x] * belowGain + offset);
        output[x] = 0xFF000000 | grey << 16 | grey << 8 | grey;
    }
}

/// Calls `renderBand(firstRow, endRow)` for every band of `screen`. A large screen uses up to four threads, which take
/// bands from one counter, so that a thread that shares its core with the models holds up at most one band.
void forEachBand(const cv::Mat& screen, const std::function<void(int, int)>& renderBand) {
    constexpr int bandHeight = 64;
    constexpr std::size_t pixelsPerThread = 750'000;
    std::atomic<int> nextRow = 0;
    const auto renderBands = [&] {
        for (int row = nextRow.fetch_add(bandHeight); row < screen.rows; row = nextRow.fetch_add(bandHeight))
            renderBand(row, std::min(row + bandHeight, screen.rows));
    };
    const auto threadCount =
        std::min<std::size_t>({screen.total() / pixelsPerThread, std::thread::hardware_concurrency(), 4});
    std::vector<std::jthread> workers;
    for (std::size_t index = 1; index < threadCount; ++index)
        workers.emplace_back(renderBands);
    renderBands();
}

/// Bilinear sampling, window and packing in one pass, which is several times less work than OpenCV's general warp.
/// Each source row is resampled horizontally once for each band; the vertical step is vectorised.
void drawResampled(const cv::Mat& source, cv::Mat& screen, cv::Point2d corner, double scale, float black, float white) {
    const std::vector<Tap> columns = tapsFor(screen.cols, source.cols, corner.x, scale);
    const std::vector<Tap> rows = tapsFor(screen.rows, source.rows, corner.y, scale);
    const float gain = 255 / (white - black);
    const int firstColumn = columns.front().first;
    const int endColumn = columns.back().second + 1;
    forEachBand(screen, [&](int firstRow, int endRow) {
        std::array<std::vector<float>, 2> lines; // the last even and odd source rows, at the screen's width
        std::array<int, 2> cachedRows = {-1, -1};
        cv::Mat sourceLine(1, source.cols, CV_32F);
        cv::Mat visiblePart = sourceLine.colRange(firstColumn, endColumn);
        const auto getLine = [&](int row) {
            std::vector<float>& line = lines.at(row % 2);
            if (std::exchange(cachedRows.at(row % 2), row) != row) {
                line.resize(columns.size());
                source.row(row).colRange(firstColumn, endColumn).convertTo(visiblePart, CV_32F);
                const float* values = sourceLine.ptr<float>();
                float* output = line.data();
                for (const Tap *tap = columns.data(), *end = tap + columns.size(); tap != end; ++tap)
                    *output++ = values[tap->first] + (values[tap->second] - values[tap->first]) * tap->share;
            }
            return line.data();
        };
        for (int y = firstRow; y < endRow; ++y) {
            const float belowGain = gain * rows[y].share;
            blendRows(getLine(rows[y].first), getLine(rows[y].second), gain - belowGain, belowGain, -gain * black,
                      screen.ptr<std::uint32_t>(y), screen.cols);
        }
    });
}

} // namespace

const cv::Mat& Pyramid::render(cv::Size size, cv::Point2d corner, double scale, const Window& window, bool inverted) {
    if (const std::tuple request(size, corner, scale, window, inverted);
        std::exchange(renderedFor_, request) == request)
        return rendered_;
    constexpr double smallestUnfiltered = 0.6;
    std::size_t level = 0;
    while (scale < smallestUnfiltered && std::min(levels_[level].cols, levels_[level].rows) > 1) {
        scale *= 2;
        if (++level < levels_.size())
            continue;
        const cv::Mat& last = levels_.back();
        cv::Mat half;
        cv::resize(last(cv::Rect(0, 0, last.cols & ~1, last.rows & ~1)), half, {}, 0.5, 0.5, cv::INTER_AREA);
        levels_.push_back(half);
    }
    rendered_.create(size, CV_32S);
    drawResampled(levels_[level], rendered_, corner, scale, static_cast<float>(inverted ? window.high : window.low),
                  static_cast<float>(inverted ? window.low : window.high));
    return rendered_;
}

} // namespace pantomo
