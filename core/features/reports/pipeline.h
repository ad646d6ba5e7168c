#pragma once

#include "core/features/reports/settings.h"

namespace pantomo::reports {

/// The lexicon, the language model if the settings ask for one, and the extractor that uses them.
class Pipeline {
public:
    /// `heartbeat` is called while a language model is awaited, and may throw Cancelled.
    Pipeline(const Settings& settings, const Path& extraLexicon, const Path& replyCache, PhraseDecisions decisions,
             std::function<void()> heartbeat);

    Extractor& extractor() { return extractor_; }
    /// Says where labels came from: "lexicon", or the language model's name.
    std::string method() const { return model_ ? model_->name() : "lexicon"; }

private:
    Lexicon lexicon_;
    std::unique_ptr<LanguageModel> model_;
    Extractor extractor_;
};

} // namespace pantomo::reports
