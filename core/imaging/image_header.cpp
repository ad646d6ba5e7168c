#include "core/imaging/image_header.h"

#include "core/base/message.h"
#include "core/imaging/radiograph.h"

#include <array>
#include <fstream>

namespace pantomo {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void refuseAsCutShort() {
    throw Error("the file is cut short; it may not have been copied completely");
}

/// Unsigned numbers at given places of a file.
class Numbers {
public:
    Numbers(std::string_view bytes, bool bigEndian) : bytes_(bytes), bigEndian_(bigEndian) {}

    std::uint64_t at(std::uint64_t place, std::size_t length) const {
        if (place > bytes_.size() || length > bytes_.size() - place)
            refuseAsCutShort();
        std::uint64_t value = 0;
        for (std::size_t index = 0; index < length; ++index)
            value = value << 8 | static_cast<std::uint8_t>(bytes_[place + (bigEndian_ ? index : length - 1 - index)]);
        return value;
    }

private:
    std::string_view bytes_;
    bool bigEndian_;
};

/// The first directory of a TIFF or BigTIFF file. EXIF data has the same form.
ImageHeader readTiff(std::string_view bytes) {
    enum Tag { Width = 256, Height = 257, Compression = 259, Photometric = 262, OrientationTag = 274, Planar = 284 };
    constexpr std::array orientationCodes = {0, 1, 3, 2, 4, 5, 7, 6}; // for the tag values 1 to 8
    enum Type { Short = 3, Long8 = 16 };
    const Numbers numbers(bytes, bytes.starts_with('M'));
    const bool big = numbers.at(2, 2) == 43;
    const std::size_t word = big ? 8 : 4;
    const std::size_t countLength = big ? 8 : 2;
    const std::uint64_t directory = numbers.at(word, word);
    ImageHeader header;
    for (std::uint64_t index = 0, count = numbers.at(directory, countLength); index < count; ++index) {
        const std::uint64_t entry = directory + countLength + index * (4 + 2 * word);
        const std::uint64_t tag = numbers.at(entry, 2);
        const std::uint64_t type = numbers.at(entry + 2, 2);
        const auto value =
            static_cast<std::int64_t>(numbers.at(entry + 4 + word, type == Short ? 2 : (type == Long8 ? word : 4)));
        if (tag == Width)
            header.width = value;
        else if (tag == Height)
            header.height = value;
        else if (tag == Photometric)
            header.whiteIsZero = value == 0;
        else if (tag == OrientationTag && value >= 1 && value <= 8)
            header.orientation = Orientation::fromCode(orientationCodes.at(value - 1));
        else if (tag == Planar)
            header.isPlanar = value == 2;
        else if (tag == Compression)
            header.isLossy = value == 6 || value == 7; // both JPEG schemes
    }
    return header;
}

Orientation readExifOrientation(std::string_view exif) {
    try {
        return readTiff(exif).orientation;
    } catch (const Error&) {
        return {}; // the decoder too passes over damaged EXIF data
    }
}

ImageHeader readPng(std::string_view bytes) {
    const Numbers numbers(bytes, true);
    ImageHeader header{static_cast<std::int64_t>(numbers.at(16, 4)), static_cast<std::int64_t>(numbers.at(20, 4))};
    for (std::uint64_t chunk = 8;;) {
        const std::uint64_t length = numbers.at(chunk, 4);
        numbers.at(chunk + 8 + length, 4); // its checksum must be there
        const std::string_view name = bytes.substr(chunk + 4, 4);
        if (name == "IEND")
            return header;
        if (name == "eXIf")
            header.orientation = readExifOrientation(bytes.substr(chunk + 8, length));
        chunk += 12 + length;
    }
}

ImageHeader readJpeg(std::string_view bytes) {
    enum Marker { HuffmanTables = 0xC4, Conditioning = 0xCC, Scan = 0xDA, Exif = 0xE1, Padding = 0xFF };
    const Numbers numbers(bytes, true);
    ImageHeader header;
    for (std::size_t place = 2;;) {
        place = bytes.find('\xFF', place);
        const std::uint64_t marker = numbers.at(place, 2) & 0xFF;
        if (marker == Padding || marker == 0) {
            ++place;
            continue;
        }
        if (marker == Scan) {
            if (bytes.find("\xFF\xD9", place) == std::string_view::npos)
                refuseAsCutShort();
            return header;
        }
        const std::uint64_t length = numbers.at(place + 2, 2);
        if (marker >> 4 == 0xC && marker != HuffmanTables && marker != Conditioning) {
            header.isLossy = (marker & 3) != 3;
            header.height = static_cast<std::int64_t>(numbers.at(place + 5, 2));
            header.width = static_cast<std::int64_t>(numbers.at(place + 7, 2));
        } else if (marker == Exif && bytes.substr(place + 4).starts_with("Exif\0\0"sv)) {
            header.orientation = readExifOrientation(bytes.substr(place + 10, length));
        }
        place += 2 + length;
    }
}

ImageHeader readBmp(std::string_view bytes) {
    constexpr std::uint64_t oldestHeader = 12;
    const Numbers numbers(bytes, false);
    const bool old = numbers.at(14, 4) == oldestHeader;
    const auto side = [&](std::uint64_t place) { // a negative height puts the rows top down
        return std::abs(std::int64_t{static_cast<std::int32_t>(numbers.at(place, old ? 2 : 4))});
    };
    return {side(18), side(old ? 20 : 22)};
}

} // namespace

std::optional<ImageFormat> imageFormatOf(std::string_view bytes) {
    // DICOM comes first, since its preamble may imitate another format.
    if (bytes.size() >= imageSignatureLength && bytes.substr(128, 4) == "DICM")
        return ImageFormat::Dicom;
    if (bytes.starts_with("\x89PNG"))
        return ImageFormat::Png;
    if (bytes.starts_with("\xFF\xD8\xFF"))
        return ImageFormat::Jpeg;
    for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})
        if (bytes.starts_with(start))
            return ImageFormat::Tiff;
    if (bytes.starts_with("BM") && bytes.size() > 18 && bytes[14] != 0 && bytes.substr(15, 3) == "\0\0\0"sv)
        return ImageFormat::Bmp;
    // Old DICOM files have no preamble and start with one of the first elements of group 2 or 8.
    if ((bytes.starts_with("\2\0"sv) || bytes.starts_with("\10\0"sv)) && bytes.size() > 3 && bytes[3] == 0)
        return ImageFormat::Dicom;
    return std::nullopt;
}

ImageHeader readImageHeader(std::string_view bytes, ImageFormat format) {
    switch (format) {
    case ImageFormat::Png:
        return readPng(bytes);
    case ImageFormat::Jpeg:
        return readJpeg(bytes);
    case ImageFormat::Tiff:
        return readTiff(bytes);
    case ImageFormat::Bmp:
        return readBmp(bytes);
    case ImageFormat::Dicom:
        break;
    }
    throw std::invalid_argument("DICOM has no simple header");
}

void checkImageSize(std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0)
        throw Error("the file is damaged: it gives no image size");
    if (std::max(width, height) > longestImageSide || width * height > mostImagePixels)
        throw Error("the image has %1 x %2 pixels, and the limit is %3 million, with at most %4 to a side", width,
                    height, mostImagePixels / 1'000'000, longestImageSide);
}

std::optional<ImageFormat> imageFormatOfFile(const Path& file) {
    std::string start(imageSignatureLength, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), imageSignatureLength);
    return imageFormatOf(start);
}

} // namespace pantomo
