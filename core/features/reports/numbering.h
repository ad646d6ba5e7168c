#pragma once

#include "core/features/reports/teeth.h"

#include <optional>
#include <set>

namespace pantomo::reports {

/// What the tooth numbers of one report say about its numbering system.
class NumberingEvidence {
public:
    /// Notes whether any item of the report names its system, as in "Universal numbering".
    void addDeclaration(const Tokens& tokens);
    /// `tokens` is an item with findings, before markTeeth().
    void addItem(const Tokens& tokens, bool isEnglish);

    /// Has a number that only FDI has, such as 36 or 2.6.
    bool indicatesFdi() const { return hasFdiOnlyNumber_; }
    /// Has a number that only the Universal system has, such as 3 or 30. One such number may be a typing error, so it
    /// needs a number sign or a second one.
    bool indicatesUniversal() const {
        return isDeclaredUniversal_ || (hasUniversalToothKind_ && !hasFdiOnlyNumber_) ||
               universalOnlyTeeth_.size() >= (hasNumberSign_ ? 1U : 2U);
    }

    /// `configured` is the user's setting and `batch` is NumberingSurvey::getNumbering(). Throws Unreadable if the
    /// numbers contradict the setting or each other, or could be of either system. Returns nullopt for an English
    /// report without evidence of either system, such as "Caries in tooth 14".
    std::optional<Numbering> decide(std::optional<Numbering> configured, std::optional<Numbering> batch,
                                    bool isBatchMixed) const;

private:
    std::set<int> universalOnlyTeeth_;
    bool hasFdiOnlyNumber_ = false;
    bool hasSharedNumber_ = false;    ///< 11 to 18, 21 to 28, 31 or 32
    bool hasAmbiguousNumber_ = false; ///< a shared number in an English item
    bool hasNumberSign_ = false;
    bool hasUniversalToothKind_ = false; ///< such as "molar 14"
    bool isDeclaredUniversal_ = false;
};

/// The stored text of an Unreadable report whose numbers could be of either system.
std::string getAmbiguousNumberingProblem();

/// The numbering system of a batch of reports.
class NumberingSurvey {
public:
    void addReport(const NumberingEvidence& evidence);

    /// nullopt if no report indicates a system, or if the batch is mixed.
    std::optional<Numbering> getNumbering() const;
    /// More than 5% of the reports that indicate a system disagree with the rest.
    bool isMixed() const { return 20 * std::min(fdiCount_, universalCount_) > fdiCount_ + universalCount_; }

private:
    int fdiCount_ = 0;
    int universalCount_ = 0;
};

} // namespace pantomo::reports
