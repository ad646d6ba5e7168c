#include "core/base/message.h"
#include "core/imaging/decoders.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <jpeglib.h>

namespace pantomo {
namespace {

/// libjpeg reports errors through callbacks that must not return, so they jump back to readJpegPixels().
struct JpegSession {
    jpeg_decompress_struct decoder{};
    jpeg_error_mgr errors{};
    std::jmp_buf failurePoint{};
    std::array<char, JMSG_LENGTH_MAX> lastMessage{};
    cv::Mat pixels;

    ~JpegSession() { jpeg_destroy_decompress(&decoder); }
};

void handleJpegMessage(j_common_ptr decoder, bool isFatal) {
    auto& session = *static_cast<JpegSession*>(decoder->client_data);
    decoder->err->format_message(decoder, session.lastMessage.data());
    if (isFatal || isCorruptionWarning(session.lastMessage.data()))
        std::longjmp(session.failurePoint, 1);
}

/// Returns false on failure. No local variable may have a destructor, because of the jump.
bool readJpegPixels(JpegSession& session, std::string_view bytes) {
    jpeg_decompress_struct& decoder = session.decoder;
    decoder.err = jpeg_std_error(&session.errors);
    decoder.client_data = &session;
    session.errors.error_exit = [](j_common_ptr common) { handleJpegMessage(common, true); };
    session.errors.emit_message = [](j_common_ptr common, int level) {
        if (level < 0)
            handleJpegMessage(common, false);
    };
    if (setjmp(session.failurePoint) != 0)
        return false;
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&decoder, TRUE);
    if (decoder.num_components == 3)
        decoder.out_color_space = JCS_EXT_BGR;
    jpeg_start_decompress(&decoder);
    session.pixels.create(static_cast<int>(decoder.output_height), static_cast<int>(decoder.output_width),
                          CV_MAKETYPE(decoder.data_precision > 8 ? CV_16U : CV_8U, decoder.output_components));
    while (decoder.output_scanline < decoder.output_height) {
        JSAMPROW row = session.pixels.ptr(static_cast<int>(decoder.output_scanline));
        auto* row12 = reinterpret_cast<J12SAMPROW>(row);
        auto* row16 = reinterpret_cast<J16SAMPROW>(row);
        if (decoder.data_precision > 12)
            jpeg16_read_scanlines(&decoder, &row16, 1);
        else if (decoder.data_precision > 8)
            jpeg12_read_scanlines(&decoder, &row12, 1);
        else
            jpeg_read_scanlines(&decoder, &row, 1);
    }
    jpeg_finish_decompress(&decoder);
    return true;
}

} // namespace

bool isCorruptionWarning(std::string_view text) {
    constexpr std::array<std::string_view, 4> phrases = {"Corrupt JPEG data", "Premature end of JPEG",
                                                         "Inconsistent progression", "insufficient data"};
    return std::ranges::any_of(phrases, [text](std::string_view phrase) { return text.contains(phrase); });
}

cv::Mat decodeJpeg(std::string_view bytes) {
    JpegSession session;
    if (!readJpegPixels(session, bytes))
        throw Error("the JPEG data is damaged or cut short; export or copy the image again");
    const bool isGreyOrBgr = session.pixels.channels() == 1 || session.pixels.channels() == 3;
    return isGreyOrBgr ? session.pixels : cv::Mat();
}

} // namespace pantomo
