#pragma once

#include "core/domain/analysis.h"
#include "core/features/reports/numbering.h"
#include "core/features/reports/tagger.h"
#include "core/features/reports/unreadable.h"
#include "core/project/storage/report_records.h"

#include <functional>
#include <optional>

namespace pantomo::reports {

enum class Linking {
    Clauses, ///< follows clauses, negation and lists
    Paper,   ///< every tooth of an item gets every condition of it
};

using PhraseLister = std::function<std::vector<std::string>(const std::string& item)>;

struct ExtractionOptions {
    /// nullopt decides from the numbers in each report and in its batch.
    std::optional<Numbering> numbering;
    Linking linking = Linking::Clauses;
    PhraseDecisions decisions;
    /// Lists the noun phrases of an item; only they can then be conditions. Without it the lexicon finds them.
    PhraseLister listPhrases;
};

/// Turns reports into tooth labels, and counts their phrases on the way. One thread uses one object.
class Extractor {
public:
    Extractor(const Lexicon& lexicon, ExtractionOptions options) : tagger_(lexicon), options_(std::move(options)) {}

    /// Samples the batch for evidence of its numbering system. Call it before extract(). `heartbeat` may throw.
    void surveyNumbering(const std::vector<std::string_view>& reports, const std::function<void()>& heartbeat = [] {});

    /// Each tooth and condition once, with its sentence, in the order of the text. Tooth 0 stands for a condition whose
    /// tooth is not named or not certain. Throws Unreadable, and whatever `listPhrases` throws.
    std::vector<ToothLabel> extract(std::string_view report);

    /// Whether the last extract() read the numbers as FDI without evidence. Such labels must not be stored.
    bool isNumberingAssumed() const { return isNumberingAssumed_; }

    /// Of all reports so far.
    std::vector<PhraseCount> phrases() const;

private:
    struct Item {
        std::string text;
        Tokens tokens;
        WordCoverage coverage;
    };

    std::vector<Item> tagItems(std::string_view report, NumberingEvidence& evidence);
    /// Returns nullopt if the language model lists none of a sentence's phrases.
    std::optional<std::vector<Span>> listPhrases(Item& item) const;
    void notePhrase(std::string_view item, Tokens& tokens, Span span);

    Tagger tagger_;
    ExtractionOptions options_;
    NumberingSurvey survey_;
    bool isNumberingAssumed_ = false;
    std::unordered_map<std::string, PhraseCount> counts_;
};

} // namespace pantomo::reports
