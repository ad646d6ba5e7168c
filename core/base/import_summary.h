#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace pantomo {

/// The account of an import: every input file, row and shape is counted once, as imported or with the reason why it
/// was not. Not thread-safe.
class ImportSummary {
public:
    enum class Unit { File, Radiograph, Report, Row, Column, Shape, Tooth, Finding };
    /// Skipped input needs no action, as with a duplicate. Failed input gives exit status 1. A warning is about input
    /// that is also counted as imported.
    enum class Outcome { Imported, Warning, Skipped, Failed };

    struct Entry {
        Unit unit = Unit::File;
        Outcome outcome = Outcome::Imported;
        std::string reason; ///< translated, and without the item's name, so that equal reasons share an entry
        std::size_t count = 0;
        std::vector<std::string> items; ///< file names or line numbers; at most maxItemCount
    };
    static constexpr std::size_t maxItemCount = 1000;

    void add(Unit unit, Outcome outcome, const std::string& reason = {}, std::string item = {}, std::size_t count = 1);
    void addImported(Unit unit, std::size_t count = 1) { add(unit, Outcome::Imported, {}, {}, count); }
    void merge(const ImportSummary& other);

    /// Sorted by outcome, then by unit, then in the order of their first occurrence.
    const std::vector<Entry>& getEntries() const { return entries_; }
    std::size_t getCount(Unit unit, Outcome outcome) const;
    bool has(Outcome outcome) const;
    /// Whether everything was imported without a warning.
    bool isClean() const { return !has(Outcome::Warning) && !has(Outcome::Skipped) && !has(Outcome::Failed); }

    /// One line for each entry, with its first items.
    std::string formatText() const;

    static std::string getName(Unit unit);
    static std::string getName(Outcome outcome);

private:
    Entry& getEntry(Unit unit, Outcome outcome, const std::string& reason);

    std::vector<Entry> entries_;
};

} // namespace pantomo
