#pragma once

#include "core/features/reports/extractor.h"
#include "core/features/reports/language_model.h"
#include "core/features/reports/phrases.h"

namespace pantomo {
class Project;
}

namespace pantomo::reports {

/// Parses "fdi" and "universal". Any other id, such as "auto", gives nullopt.
std::optional<Numbering> parseNumbering(std::string_view id);

/// How reports are read. A project keeps them, but for the agreed host: whoever opens it must agree for themselves.
struct Settings {
    std::optional<Numbering> numbering; ///< nullopt decides from the reports
    Linking linking = Linking::Clauses;
    int threshold = paperThreshold;
    bool useModel = false;
    Endpoint endpoint;

    static Settings of(const Project& project);
    void save(Project& project) const;
};

} // namespace pantomo::reports
