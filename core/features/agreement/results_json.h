#pragma once

#include <string>

namespace pantomo {

struct Results;

/// Every figure in full precision. One that is undefined is null, with the reason beside it.
std::string resultsJson(const Results& results);

} // namespace pantomo
