#pragma once

#include "core/base/files.h"
#include "core/features/reports/tokens.h"

#include <unordered_map>

namespace pantomo::reports {

/// The wordings of conditions and the grammar words of several languages, read from text files that users can edit.
/// docs/reports.md describes the format. It does not change once loaded, so threads may share it.
class Lexicon {
public:
    /// A choice of words for one place in a rule.
    using Slot = int;

    struct Rule {
        Role role = Role::None;
        std::string condition;
        int language = 0;
        std::vector<Slot> words;   ///< in a row, but for fillers between them
        std::vector<Slot> context; ///< must stand nearby too, and may be part of another match
        bool anywhere = false;     ///< the context may be in another clause of the item
    };

    /// What the lexicon knows of one word.
    struct Entry {
        std::vector<Slot> fits; ///< sorted
        std::vector<const Rule*> starts;
        std::uint32_t languages = 0; ///< one bit for each
        bool filler = false;
        bool abbreviation = false;
        bool isIdentity = false;
        bool isForeign = false; ///< listed in a [foreign] section
    };

    /// The shipped files, then the *.txt in `extraFolder` if it exists. Files of one name are one language.
    /// Throws Error with the file, the line and the cause.
    explicit Lexicon(const Path& extraFolder = {});
    Lexicon(const Lexicon&) = delete;
    Lexicon& operator=(const Lexicon&) = delete;

    /// `word` is folded.
    Entry lookUp(const std::string& word) const;

private:
    class Parser;

    std::vector<Rule> rules_;
    std::vector<std::uint32_t> slotLanguages_; ///< as in Entry::languages
    std::vector<std::vector<std::size_t>> rulesByFirstSlot_;
    /// A key that ends in * stands for all words that begin with the rest.
    std::unordered_map<std::string, std::vector<Slot>> slotsByWord_;
};

} // namespace pantomo::reports
