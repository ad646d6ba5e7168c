#pragma once

#include <map>
#include <string>

namespace pantomo {

/// The reading page's texts in the current language, by the keys that resources/web uses. The page replaces %1 and %2.
std::map<std::string, std::string> getPageTexts();

} // namespace pantomo
