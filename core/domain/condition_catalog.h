#pragma once

#include "core/base/loose_text.h"
#include "core/domain/condition.h"

namespace pantomo {

/// An ordered list of conditions, and the owner of their ids, names, aliases, definitions, keys, colours and grades.
/// Immutable, so any thread may read it. ConditionStore loads a project's catalog.
class ConditionCatalog {
public:
    using NameNormalizer = std::string (*)(std::string_view);

    /// Assigns each condition its key by index, and a colour if it has none.
    explicit ConditionCatalog(std::vector<Condition> conditions = {});

    /// The conditions of a new project, in English: builtInConditions(), then crown, filling and bone_loss.
    static const ConditionCatalog& getBuiltIn();

    const std::vector<Condition>& getConditions() const { return conditions_; }
    /// The conditions that a new study asks about, with the keys that they have in the whole catalog.
    std::vector<Condition> getStudyDefaults() const;

    /// Null if no condition has this id.
    const Condition* findById(std::string_view id) const;
    /// Matches ids and names first, then aliases, after `normalize` is applied to both sides. Null without a match.
    const Condition* findByName(std::string_view name, NameNormalizer normalize = plainName) const;
    /// Returns `id` itself if no condition has it.
    std::string getName(std::string_view id) const;
    /// 0xRRGGBB; grey if no condition has this id.
    std::uint32_t getColour(std::string_view id) const;

    /// Converts "Root resorption" to "root_resorption". Empty if `name` is not ASCII or has no letter or digit.
    static std::string makeId(std::string_view name);
    static bool isValidId(std::string_view id);

private:
    std::vector<Condition> conditions_;
};

} // namespace pantomo
