#include "core/imaging/dicom/read/jpeg2000.h"

#include "core/base/message.h"

#include <algorithm>
#include <memory>
#include <openjpeg.h>
#include <span>

namespace pantomo {
namespace {

struct Source {
    std::string_view bytes;
    std::size_t place = 0;
};

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<opj_stream_t> streamOver(Source& source) {
    Owned<opj_stream_t> stream(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &source, nullptr);
    opj_stream_set_user_data_length(stream.get(), source.bytes.size());
    opj_stream_set_read_function(stream.get(), [](void* buffer, OPJ_SIZE_T wanted, void* user) -> OPJ_SIZE_T {
        auto& from = *static_cast<Source*>(user);
        if (from.place >= from.bytes.size())
            return static_cast<OPJ_SIZE_T>(-1);
        const std::size_t count = from.bytes.copy(static_cast<char*>(buffer), wanted, from.place);
        from.place += count;
        return count;
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T distance, void* user) {
        static_cast<Source*>(user)->place += distance;
        return distance;
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T place, void* user) -> OPJ_BOOL {
        static_cast<Source*>(user)->place = place;
        return OPJ_TRUE;
    });
    return stream;
}

} // namespace

cv::Mat decodeJpeg2000(std::string_view bytes, cv::Size expected) {
    Source source{bytes};
    const Owned<opj_stream_t> stream = streamOver(source);
    const Owned<opj_codec_t> codec(opj_create_decompress(bytes.starts_with("\xFF\x4F") ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
                                   opj_destroy_codec);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_setup_decoder(codec.get(), &parameters);
    opj_codec_set_threads(codec.get(), opj_get_num_cpus());
    opj_image_t* header = nullptr;
    const bool readable = opj_read_header(stream.get(), codec.get(), &header) != 0;
    const Owned<opj_image_t> image(header, opj_image_destroy);
    const auto planes = [&] { return std::span(image->comps, image->numcomps); };
    const auto fits = [&](const opj_image_comp_t& plane) {
        return cv::Size(static_cast<int>(plane.w), static_cast<int>(plane.h)) == expected;
    };
    if (!readable || planes().empty() || !std::ranges::all_of(planes(), fits) ||
        opj_decode(codec.get(), stream.get(), image.get()) == 0)
        throw Error("the JPEG 2000 data is damaged or cut short");

    // The middle plane of a colour image is green, which in a grey picture is as good as any.
    cv::Mat words(expected, CV_16U);
    const OPJ_INT32* values = planes()[planes().size() < 3 ? 0 : 1].data;
    std::transform(values, values + words.total(), words.ptr<std::uint16_t>(),
                   [](OPJ_INT32 value) { return static_cast<std::uint16_t>(value); });
    return words;
}

} // namespace pantomo
