#pragma once

#include "core/base/catalogue.h"
#include "core/base/files.h"

#include <span>
#include <vector>

/// The language of message(), Error and tr(). It is English until a program chooses another.
namespace pantomo {

struct Language {
    const char* id;   ///< names its catalogue
    const char* name; ///< in the language itself
};

/// English first.
std::span<const Language> languages();
/// The first of these locale names, such as "pt-BR" or "es_MX.UTF-8", that Pantomo speaks; otherwise English.
const Language& closestLanguage(const std::vector<std::string>& locales);

/// Overrides the system's language. The desktop sets it for the programs that it starts.
inline constexpr const char* languageVariable = "PANTOMO_LANGUAGE";
/// By that variable, or else by the locale's.
const Language& environmentLanguage();

/// For every thread. Throws Error if the catalogue cannot be read.
void useLanguage(const Language& language);
const Language& currentLanguage();
const Catalogue& currentCatalogue();
Path translationsFolder();

/// While it lives, this thread speaks another language. Output for programs is written in English.
class InLanguage {
public:
    explicit InLanguage(const Language& language = languages().front());
    ~InLanguage();
    InLanguage(const InLanguage&) = delete;
    InLanguage& operator=(const InLanguage&) = delete;

private:
    const std::pair<const Language* const, Catalogue>* before_;
};

} // namespace pantomo
