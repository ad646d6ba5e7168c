#pragma once

#include "core/base/language.h"
#include "core/base/message.h"
#include "core/domain/condition.h"

/// Projects and exports hold English, whoever wrote them, and each person sees that in their own language.
namespace pantomo {

/// Like message(), but always in English: for a stored term, or a pattern of an EventCatalog.
template <class... Arguments>
std::string storedText(const char* pattern, const Arguments&... arguments) {
    const InLanguage english;
    return message(pattern, arguments...);
}

/// Translates a fixed text from storedText() by exact lookup. Any other text is returned unchanged.
std::string translateTerm(std::string_view english);

/// These two change only a built-in condition's own name and definition.
Condition shownCondition(Condition stored);
Condition storedCondition(Condition shown);

} // namespace pantomo
