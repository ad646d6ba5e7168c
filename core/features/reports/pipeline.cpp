#include "core/features/reports/pipeline.h"

namespace pantomo::reports {

Pipeline::Pipeline(const Settings& settings, const Path& extraLexicon, const Path& replyCache,
                   PhraseDecisions decisions, std::function<void()> heartbeat)
    : lexicon_(extraLexicon),
      model_(settings.useModel ? std::make_unique<LanguageModel>(settings.endpoint, replyCache, std::move(heartbeat))
                               : nullptr),
      extractor_(lexicon_,
                 {settings.numbering, settings.linking, std::move(decisions),
                  model_ ? PhraseLister(std::bind_front(&LanguageModel::phrasesOf, model_.get())) : nullptr}) {}

} // namespace pantomo::reports
