#include "core/base/text/text_decoding.h"

#include "core/base/message.h"

#include <algorithm>
#include <gst/tag/tag.h>
#include <memory>

namespace pantomo {
namespace {

constexpr std::string_view utf8ByteOrderMark = "\xEF\xBB\xBF";

std::ptrdiff_t countPrintableBytes(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return byte > ' '; });
}

} // namespace

std::optional<std::string> decodeText(std::string bytes) {
    bytes += '\n'; // the library strips trailing zero bytes, which would split the last UTF-16 code unit
    const std::unique_ptr<char, decltype(&g_free)> decoded(
        gst_tag_freeform_string_to_utf8(bytes.data(), static_cast<gint>(bytes.size()), nullptr), g_free);
    std::string_view text = decoded ? decoded.get() : "";
    // The result is a C string, which a NUL character truncates. Only a two-byte byte order mark may be lost.
    if (countPrintableBytes(text) + (decoded ? 2 : 0) < countPrintableBytes(bytes))
        return std::nullopt;
    if (text.starts_with(utf8ByteOrderMark))
        text.remove_prefix(utf8ByteOrderMark.size());
    return std::string(text);
}

std::string decodeName(const std::string& bytes) {
    const std::unique_ptr<char, decltype(&g_free)> escaped(g_utf8_make_valid(bytes.data(), std::ssize(bytes)), g_free);
    return decodeText(bytes).value_or(escaped.get());
}

std::string readTextFile(const Path& file, std::uintmax_t maxSize) {
    std::optional<std::string> text = decodeText(readFile(file, maxSize));
    if (!text)
        throw Error("%1: the file contains binary data or has an unsupported encoding; save it as UTF-8 text", file);
    return std::move(*text);
}

} // namespace pantomo
