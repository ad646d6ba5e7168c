#pragma once

#include <stdexcept>

namespace pantomo::reports {

/// One report cannot be read, so its labels are unknown. The text is from storedText().
class Unreadable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace pantomo::reports
