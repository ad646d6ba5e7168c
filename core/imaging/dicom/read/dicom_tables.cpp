#include "core/imaging/dicom/read/dicom_tables.h"

#include "core/imaging/dicom/read/dicom_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <dcmtk/dcmdata/dcdatset.h>
#include <opencv2/core.hpp>

namespace pantomo::dicom {
namespace {

struct Table {
    int first = 0; ///< the input that the first entry stands for
    int highest = 0;
    std::vector<std::uint16_t> entries;
};

/// Files without explicit types do not say whether the descriptor is signed, so its bits are taken as they are.
std::optional<Table> readTable(DcmItem& data, const DcmTagKey& sequence, bool signedInput) {
    DcmItem* item = nullptr;
    const Uint16* words = nullptr;
    unsigned long count = 0;
    if (data.findAndGetSequenceItem(sequence, item).bad() ||
        item->findAndGetUint16Array(DCM_LUTData, words, &count).bad() || count == 0)
        return std::nullopt;
    const auto described = [item](unsigned long index) {
        return cv::saturate_cast<int>(number(*item, DCM_LUTDescriptor, index).value_or(-1)) & UINT16_MAX;
    };
    const std::size_t length = described(0) == 0 ? 1 << 16 : described(0);
    const int bits = described(2);
    Table table{signedInput ? static_cast<std::int16_t>(described(1)) : described(1)};
    if (bits < 8 || bits > 16)
        return std::nullopt;
    if (const auto* bytes = reinterpret_cast<const Uint8*>(words); bits == 8 && count == (length + 1) / 2)
        table.entries.assign(bytes, bytes + length);
    else if (count >= length)
        table.entries.assign(words, words + length);
    else
        return std::nullopt;
    // Some machines state fewer bits than their entries have.
    table.highest = (1 << std::max<int>(bits, std::bit_width(std::ranges::max(table.entries)))) - 1;
    return table;
}

std::optional<GreyValues> lookUp(const GreyValues& input, const std::optional<Table>& table) {
    if (!table)
        return std::nullopt;
    std::vector<std::uint16_t> byValue(input.highest + 1);
    const auto last = static_cast<double>(table->entries.size() - 1);
    for (int value = 0; value <= input.highest; ++value) {
        const double place = (value - input.offset) * input.slope + input.intercept - table->first;
        byValue[value] = table->entries[std::lround(std::clamp(place, 0.0, last))];
    }
    cv::Mat words;
    input.values.convertTo(words, CV_16U);
    std::uint16_t* const begin = words.ptr<std::uint16_t>();
    std::transform(begin, begin + words.total(), begin, [&](std::uint16_t value) { return byValue[value]; });
    if (std::all_of(begin, begin + words.total(), [begin](std::uint16_t value) { return value == *begin; }))
        return std::nullopt;
    return GreyValues{{words, 0, table->highest}};
}

} // namespace

GreyValues applyTables(DcmDataset& data, const StoredPixels& stored) {
    GreyValues grey{stored};
    if (const auto mapped = lookUp(grey, readTable(data, DCM_ModalityLUTSequence, stored.offset != 0))) {
        grey = *mapped;
    } else {
        grey.slope = number(data, DCM_RescaleSlope).value_or(1);
        grey.intercept = number(data, DCM_RescaleIntercept).value_or(0);
    }
    const double lowest = std::min(-grey.offset * grey.slope, (grey.highest - grey.offset) * grey.slope);
    if (const auto mapped = lookUp(grey, readTable(data, DCM_VOILUTSequence, lowest + grey.intercept < 0))) {
        grey = *mapped;
        grey.windowed = true;
    }
    return grey;
}

} // namespace pantomo::dicom
