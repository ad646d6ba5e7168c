#pragma once

#include "core/features/study/web/page_content.h"

namespace pantomo {

struct AnswersFile {
    static constexpr std::uintmax_t maxSize = 16 * mebibyte;

    std::vector<std::string> conditionIds;
    std::vector<PageResponse> responses; ///< oldest first; not empty
};

/// These two check the syntax and the value ranges, but not the protocol. They throw Error with the cause.
AnswersFile parseAnswersFile(std::string_view text);
std::vector<PageResponse> parseAnswersRequest(std::string_view text);

} // namespace pantomo
