#pragma once

#include "core/domain/condition_catalog.h"
#include "core/domain/tooth_id.h"
#include "core/formats/annotations/labelled_set.h"

#include <optional>
#include <set>

/// What the classes of other people's labels mean. Case, accents, spaces and punctuation play no part.
namespace pantomo {

/// Removes case, accents and everything but letters and digits.
std::string foldClassName(std::string_view name);

/// The tooth id in a name such as "36", "tooth-36", "Canine (13)", "16 - 1st Molar" or "36 implant".
std::optional<int> toothOfClass(std::string_view name);

/// Whether `numbers` are FDI tooth numbers, apart from strays such as 91. Other systems share many numbers with FDI,
/// so a set that also has their 1 to 10, 19, 20, 29 or 30 is not.
bool areFdiNumbers(const std::set<int>& numbers);

/// A tooth, a condition, neither, or both, as in "caries 36": a lesion with its tooth's number.
struct ClassMeaning {
    std::optional<int> tooth;
    std::optional<std::string> condition;
    bool isSkipped = false; ///< by the user's choice

    bool operator==(const ClassMeaning&) const = default;
};

/// The user's decisions about a set's classes. The keys are class names or ClassRow::name.
struct ClassMapping {
    Notation numbering = Notation::Fdi; ///< of the numbers in class names: Fdi or Universal
    std::map<std::string, ClassMeaning> meanings;
    std::map<std::string, std::string> newConditions; ///< the name of the condition that the import adds for the class
};

/// One class, or all classes that differ only in their tooth number and do not name a tooth.
struct ClassRow {
    std::string name; ///< for a group, with "NN" in place of the tooth number
    std::size_t count = 0;
    ClassMeaning meaning; ///< for a group, without the tooth
    bool isGroup = false;
};

/// Gives each class of a set its meaning: the user's choice, or else what the name says.
class ClassInterpreter {
public:
    /// Ignores `mapping.newConditions`. Throws Error if a key of `mapping.meanings` matches no class.
    ClassInterpreter(const LabelledSet& set, const ConditionCatalog& catalog, const ClassMapping& mapping = {});

    /// Empty for a name that is not among the set's classes.
    const ClassMeaning& getMeaning(const std::string& name) const;
    /// Sorted by name.
    const std::vector<ClassRow>& getRows() const { return rows_; }
    /// Empty unless the classes number the teeth in another system than `mapping.numbering` and some are not mapped.
    const std::string& getNumberingError() const { return numberingError_; }

private:
    std::map<std::string, ClassMeaning> meanings_;
    std::vector<ClassRow> rows_;
    std::string numberingError_;
};

} // namespace pantomo
