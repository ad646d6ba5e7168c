#pragma once

#include <optional>

namespace pantomo::ml {

struct ConvShape {
    int inputs = 0;
    int outputs = 0;
    int kernel = 3;
    int stride = 1;
    int dilation = 1;
    bool relu = true;
    int groups = 1;
    std::optional<int> border; ///< the padding, where it is not the one that keeps the map's size

    int padding() const { return border.value_or(dilation * (kernel / 2)); }
};

} // namespace pantomo::ml
