#pragma once

#include "core/domain/log_event.h"

namespace pantomo::caries {

/// A caveat on an experiment, encoded as a language-independent event. The ids are listed in caveats.cpp.
template <class... Arguments>
std::string makeCaveat(std::string id, const Arguments&... arguments) {
    return encodeEvent(makeEvent(std::move(id), arguments...));
}

/// In the current language. Results of format 1 hold English sentences, which are returned unchanged.
std::vector<std::string> describeCaveats(const std::vector<std::string>& caveats);

} // namespace pantomo::caries
