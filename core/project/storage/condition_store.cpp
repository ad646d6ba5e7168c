#include "core/project/storage/condition_store.h"

#include "core/base/ids.h"
#include "core/domain/stored_text.h"

#include <ranges>

namespace pantomo {
namespace {

std::vector<std::string> splitStoredList(const std::string& text) {
    return text | std::views::split('\n') | std::ranges::to<std::vector<std::string>>();
}

void validateCondition(const Condition& condition, const ConditionCatalog& catalog) {
    static constexpr std::size_t maxNameLength = 200;
    constexpr std::size_t maxDefinitionLength = 4000;
    constexpr std::size_t maxGradeCount = 9;
    const auto validateName = [](const std::string& name) {
        if (plainName(name).empty() || name.size() > maxNameLength || name.contains('\n'))
            throw Error("a condition's name, alias or grade must be one line of 1 to %1 bytes with a letter or digit",
                        maxNameLength);
    };
    std::vector<std::string> names = condition.aliases;
    names.push_back(condition.name);
    const Condition* stored = catalog.findById(condition.id);
    for (const std::string& name : names) {
        if (stored != nullptr && (name == stored->name || std::ranges::contains(stored->aliases, name)))
            continue;
        validateName(name);
        // A name takes precedence over another condition's alias, so only equal names and ids are ambiguous.
        const Condition* owner = catalog.findByName(name);
        if (owner != nullptr && owner->id != condition.id &&
            (name != condition.name || plainName(name) == plainName(owner->name) ||
             plainName(name) == plainName(owner->id)))
            throw Error("'%1' already names the condition '%2'", name, owner->id);
    }
    std::ranges::for_each(condition.grades, validateName);
    if (condition.grades.size() == 1 || condition.grades.size() > maxGradeCount)
        throw Error("a condition has either no grades or 2 to %1", maxGradeCount);
    if (condition.definition.size() > maxDefinitionLength)
        throw Error("a condition's definition exceeds the maximum of %1 bytes", maxDefinitionLength);
}

/// Stores NULL for a value that equals the built-in one, so that later releases can revise those.
void writeCondition(Database& database, const Condition& shown) {
    const Condition condition = storedCondition(shown);
    const Condition* builtIn = ConditionCatalog::getBuiltIn().findById(condition.id);
    const Condition defaults = builtIn != nullptr ? *builtIn : Condition();
    const auto ifChanged = [](bool isChanged, auto value) { return isChanged ? std::optional(value) : std::nullopt; };
    database.run("INSERT INTO conditions (id, name, definition, aliases, colour, grades, study_default) "
                 "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id) DO UPDATE SET name = ?2, definition = ?3, "
                 "aliases = ?4, colour = ?5, grades = ?6, study_default = ?7",
                 condition.id, std::string(trimmed(condition.name)), condition.definition,
                 ifChanged(condition.aliases != defaults.aliases, joined(condition.aliases, "\n")),
                 ifChanged(condition.colour != defaults.colour && condition.colour != 0, condition.colour),
                 ifChanged(condition.grades != defaults.grades, joined(condition.grades, "\n")),
                 ifChanged(condition.isStudyDefault != defaults.isStudyDefault, condition.isStudyDefault));
}

} // namespace

ConditionCatalog loadConditionCatalog(const Project& project) {
    std::vector<Condition> conditions;
    for (auto row = project.database().query(
             "SELECT id, name, definition, aliases, colour, grades, study_default FROM conditions ORDER BY position");
         row.next();) {
        const Condition* builtIn = ConditionCatalog::getBuiltIn().findById(row.text(0));
        Condition condition = builtIn != nullptr ? *builtIn : Condition{row.text(0)};
        condition.name = row.text(1);
        condition.definition = row.text(2);
        if (!row.isNull(3))
            condition.aliases = splitStoredList(row.text(3));
        if (!row.isNull(4))
            condition.colour = static_cast<std::uint32_t>(row.integer(4));
        if (!row.isNull(5))
            condition.grades = splitStoredList(row.text(5));
        if (!row.isNull(6))
            condition.isStudyDefault = row.integer(6) != 0;
        conditions.push_back(shownCondition(std::move(condition)));
    }
    return ConditionCatalog(std::move(conditions));
}

std::string ConditionStore::add(Condition condition) {
    Transaction transaction(project_.database());
    const ConditionCatalog catalog = load();
    if (condition.id.empty())
        condition.id = ConditionCatalog::makeId(condition.name);
    for (std::size_t number = catalog.getConditions().size() + 1; condition.id.empty(); ++number)
        if (std::string id = "condition_" + std::to_string(number); catalog.findById(id) == nullptr)
            condition.id = std::move(id);
    if (!ConditionCatalog::isValidId(condition.id))
        throw Error("'%1' cannot be a condition's id: use lower-case letters, digits and underscores", condition.id);
    if (catalog.findById(condition.id) != nullptr)
        throw Error("the project already has a condition '%1'", condition.id);
    validateCondition(condition, catalog);
    writeCondition(project_.database(), condition);
    transaction.commit();
    return condition.id;
}

void ConditionStore::update(const Condition& condition) {
    Transaction transaction(project_.database());
    const ConditionCatalog catalog = load();
    if (catalog.findById(condition.id) == nullptr)
        throw Error("the project has no condition '%1'", condition.id);
    validateCondition(condition, catalog);
    writeCondition(project_.database(), condition);
    transaction.commit();
}

void ConditionStore::addBuiltIn() {
    for (const Condition& condition : ConditionCatalog::getBuiltIn().getConditions())
        project_.database().run("INSERT OR IGNORE INTO conditions (id, name, definition) VALUES (?, ?, ?)",
                                condition.id, condition.name, condition.definition);
}

} // namespace pantomo
