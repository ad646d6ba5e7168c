#include "core/imaging/pixel_digest.h"

#include "core/base/message.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/reorient.h"

#include <array>
#include <format>
#include <memory>
#include <openssl/evp.h>

namespace pantomo {
namespace {

std::string hashParts(std::initializer_list<std::string_view> parts) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool isValid = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
    for (const std::string_view part : parts)
        isValid = isValid && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
    std::array<unsigned char, 32> digest{};
    if (!isValid || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1)
        throw std::runtime_error("OpenSSL failed to compute SHA-256");
    std::string text;
    for (const unsigned char byte : digest)
        text += std::format("{:02x}", byte);
    return text;
}

} // namespace

std::string computeSha256(std::string_view bytes) {
    return hashParts({bytes});
}

std::string pixelDigest(const cv::Mat& pixels) {
    const cv::Mat packed = pixels.isContinuous() ? pixels : pixels.clone();
    return hashParts(
        {std::format("{}x{}:", packed.cols, packed.rows), {packed.ptr<char>(), packed.total() * packed.elemSize()}});
}

bool holdsPixels(const Path& file, std::string_view digest) {
    try {
        const cv::Mat pixels = loadRadiograph(file).pixels;
        const Orientation orientation = getPathOrientation(file);
        return pixelDigest(reorientPixels(pixels, orientation.getInverse())) == digest ||
               (!orientation.isIdentity() && pixelDigest(pixels) == digest);
    } catch (const Error&) {
        return false;
    }
}

} // namespace pantomo
