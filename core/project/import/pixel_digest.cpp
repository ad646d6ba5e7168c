#include "core/project/import/pixel_digest.h"

namespace pantomo {

std::string digestInExportName(const std::string& stem) {
    const bool ours = stem.size() > digestDigits &&
                      stem.find_last_not_of("0123456789abcdef") == stem.size() - digestDigits - 1 &&
                      stem[stem.size() - digestDigits - 1] == '-';
    return ours ? stem.substr(stem.size() - digestDigits) : std::string();
}

} // namespace pantomo
