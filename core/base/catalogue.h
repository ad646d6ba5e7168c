#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pantomo {

/// One language's translations, from the text of a gettext PO file.
class Catalogue {
public:
    /// Translations by their English text.
    using Entries = std::map<std::string, std::string, std::less<>>;

    Catalogue() = default;
    explicit Catalogue(std::string_view po);

    /// Those with one msgctxt; most have none.
    const Entries& entries(std::string_view context = {}) const;
    /// Null if there is no translation.
    const std::string* find(std::string_view english, std::string_view context = {}) const;

private:
    std::map<std::string, Entries, std::less<>> byContext_;
};

} // namespace pantomo
