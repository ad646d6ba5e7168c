#include "core/base/language.h"

#include "core/base/installation.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <ranges>
#include <utility>

namespace pantomo {
namespace {

constexpr std::array<Language, 4> spoken = {
    {{"en", "English"}, {"es", "Español"}, {"pt_BR", "Português (Brasil)"}, {"ja", "日本語"}}};

using Loaded = std::pair<const Language* const, Catalogue>;
std::atomic<const Loaded*> ofProgram = nullptr;
thread_local const Loaded* ofThread = nullptr;

/// A catalogue stays for good, since another thread may be reading it.
const Loaded* load(const Language& language) {
    static const Loaded english{spoken.data(), Catalogue()};
    static std::map<const Language*, Catalogue> loaded;
    static std::mutex mutex;
    if (&language == english.first)
        return &english;
    const std::scoped_lock lock(mutex);
    if (!loaded.contains(&language))
        loaded.emplace(&language, readFile(translationsFolder() / (std::string(language.id) + ".po"), 16 * mebibyte));
    return &*loaded.find(&language);
}

const Loaded& current() {
    const Loaded* chosen = ofThread != nullptr ? ofThread : ofProgram.load();
    return chosen != nullptr ? *chosen : *load(spoken.front());
}

} // namespace

std::span<const Language> languages() {
    return spoken;
}

const Language& closestLanguage(const std::vector<std::string>& locales) {
    for (const std::string& locale : locales)
        for (const Language& language : spoken)
            if (locale.substr(0, locale.find_first_of("_-.@")) == std::string_view(language.id, 2))
                return language;
    return spoken.front();
}

const Language& environmentLanguage() {
    std::vector<std::string> locales;
    for (const char* name : {languageVariable, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
            for (const auto locale : std::views::split(std::string_view(value), ':'))
                locales.emplace_back(locale.begin(), locale.end());
            break;
        }
    }
    return closestLanguage(locales);
}

void useLanguage(const Language& language) {
    ofProgram = load(language);
}

const Language& currentLanguage() {
    return *current().first;
}

const Catalogue& currentCatalogue() {
    return current().second;
}

Path translationsFolder() {
    return resourcePath("").parent_path().replace_filename("pantomo-translations");
}

InLanguage::InLanguage(const Language& language) : before_(std::exchange(ofThread, load(language))) {}

InLanguage::~InLanguage() {
    ofThread = before_;
}

} // namespace pantomo
