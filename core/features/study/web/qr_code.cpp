#include "core/features/study/web/qr_code.h"

#include "core/base/message.h"

#include <array>
#include <format>
#include <qrcodegen.h>

namespace pantomo {

cv::Mat encodeQrCode(const std::string& text) {
    constexpr int quietZone = 4;
    std::array<std::uint8_t, qrcodegen_BUFFER_LEN_MAX> code{};
    std::array<std::uint8_t, qrcodegen_BUFFER_LEN_MAX> buffer{};
    if (!qrcodegen_encodeText(text.c_str(), buffer.data(), code.data(), qrcodegen_Ecc_MEDIUM, qrcodegen_VERSION_MIN,
                              qrcodegen_VERSION_MAX, qrcodegen_Mask_AUTO, true))
        throw Error("the link is too long for a QR code");
    const int size = qrcodegen_getSize(code.data()) + 2 * quietZone;
    cv::Mat modules(size, size, CV_8U);
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x)
            modules.at<std::uint8_t>(y, x) = qrcodegen_getModule(code.data(), x - quietZone, y - quietZone) ? 0 : 255;
    return modules;
}

std::string encodeQrCodeSvg(const std::string& text) {
    const cv::Mat modules = encodeQrCode(text);
    std::string path;
    for (int y = 0; y < modules.rows; ++y)
        for (int x = 0; x < modules.cols; ++x)
            if (modules.at<std::uint8_t>(y, x) == 0)
                path += std::format("M{} {}h1v1h-1z", x, y);
    return std::format(R"(<svg class="qr" aria-hidden="true" viewBox="0 0 {0} {0}" shape-rendering="crispEdges">)"
                       R"(<rect width="{0}" height="{0}" fill="white"/><path d="{1}"/></svg>)",
                       modules.cols, path);
}

} // namespace pantomo
